package result

// Run is the outcome of the whole loop: its last judgement, and its totals.
type Run struct {
	Judgement
	Rounds int `json:"rounds"`
	Usage
	DurationMs int64     `json:"durationMs"` // since the run was started or resumed
	Debt       []Finding `json:"debt"`       // the open findings that PROCEED accepted
}

// Usage is what calls to agents took. What no agent reported is null.
type Usage struct {
	Calls        int      `json:"calls"`
	Cost         *float64 `json:"cost"` // US dollars
	InputTokens  *int     `json:"inputTokens"`
	OutputTokens *int     `json:"outputTokens"`
}

// ExecutedDecision is the answer of execute-decision, with CFN Loop's fields.
type ExecutedDecision struct {
	Decision   Outcome `json:"decision"`
	Reasoning  string  `json:"reasoning"`
	Confidence float64 `json:"confidence"` // 0.75 if the owner states none, 0 if it failed
	Iteration  int     `json:"iteration"`
	Consensus  float64 `json:"consensus"`
	Threshold  float64 `json:"threshold"`
	Timestamp  int64   `json:"timestamp"` // Unix seconds

	// These two are the owner's words or, if it has none, verdict's.
	AuditAnalysis                string `json:"audit_analysis"`
	AgentPerformanceObservations string `json:"agent_performance_observations"`

	AuditRecordsAnalyzed int  `json:"audit_records_analyzed"`
	AuditInformed        bool `json:"audit_informed"`
}
