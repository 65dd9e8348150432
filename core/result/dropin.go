package result

// The types in this file are the answers of the drop-in commands. Their leading
// fields, the order of those and their defaults are CFN Loop's. What verdict
// adds comes last, and is left out when it has no value.

// Loop3 is the answer of process-loop3: what an implementer claims.
type Loop3 struct {
	AgentID          string   `json:"agentId"`
	Confidence       float64  `json:"confidence"`       // two decimals
	ConfidenceSource string   `json:"confidenceSource"` // explicit, qualitative or calculated
	FilesChanged     int      `json:"filesChanged"`
	Deliverables     []string `json:"deliverables"`
	TestsPassedCount *int     `json:"testsPassedCount,omitempty"`
	TestsFailed      *int     `json:"testsFailed,omitempty"`
	PassRate         *float64 `json:"passRate,omitempty"`
	Output           string   `json:"output"`
	Iteration        int      `json:"iteration"`
	Timestamp        string   `json:"timestamp"`

	TestsSource string `json:"testsSource,omitempty"` // "claimed": the counts are the agent's word
	Provenance
}

// Loop2 is the answer of process-loop2 for one reviewer.
type Loop2 struct {
	ValidatorID     string       `json:"validatorId"`
	Score           float64      `json:"score"`       // two decimals
	ScoreSource     string       `json:"scoreSource"` // explicit, qualitative or none
	Issues          []Loop2Issue `json:"issues"`
	CriticalCount   int          `json:"criticalCount"`
	WarningCount    int          `json:"warningCount"`
	SuggestionCount int          `json:"suggestionCount"`
	Recommendations []string     `json:"recommendations"`
	Output          string       `json:"output"`
	Iteration       int          `json:"iteration"`
	Timestamp       string       `json:"timestamp"`

	// Stance is nil if the review states none. A request for changes fails a consensus.
	Stance *Stance `json:"stance"`

	// LowestScore is set when the review states less than Score, in a rival
	// score or before rounding. A consensus counts it in place of Score.
	LowestScore *float64 `json:"lowestScore,omitempty"`
	Provenance
}

// Loop2Issue is a [Finding] in CFN Loop's shape.
type Loop2Issue struct {
	Severity Severity `json:"severity"`
	Text     string   `json:"text"`

	File     *string `json:"file,omitempty"`
	FileLine *int    `json:"fileLine,omitempty"`
	Unlisted bool    `json:"unlisted,omitempty"`
}

// Provenance says where the main value of a drop-in answer came from.
type Provenance struct {
	Plugin     string      `json:"plugin,omitempty"`
	Line       int         `json:"line,omitempty"`
	Weak       bool        `json:"weak,omitempty"`
	AgentError *AgentError `json:"agentError,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
}

// Loop2Consensus is the answer of process-loop2 --consensus.
type Loop2Consensus struct {
	AverageScore   float64 `json:"averageScore"` // two decimals
	Threshold      float64 `json:"threshold"`
	Passed         bool    `json:"passed"`
	ValidatorCount int     `json:"validatorCount"`
	ScoredCount    int     `json:"scoredCount"`
	MinScore       float64 `json:"minScore"`
	MaxScore       float64 `json:"maxScore"`
	Summary        string  `json:"summary"`
	Details        struct {
		CriticalIssuesTotal int `json:"criticalIssuesTotal"`
		WarningIssuesTotal  int `json:"warningIssuesTotal"`
		SuggestionsTotal    int `json:"suggestionsTotal"`
	} `json:"details"`

	Reasons []string `json:"reasons,omitempty"` // why it did not pass
}

// ParsedDecision is the answer of parse-decision.
type ParsedDecision struct {
	Success                      bool     `json:"success"`
	Decision                     Outcome  `json:"decision"`
	Reasoning                    string   `json:"reasoning"`
	Confidence                   float64  `json:"confidence"`
	Deliverables                 []string `json:"deliverables"`
	ValidationErrors             []string `json:"validationErrors"`
	AuditAnalysis                string   `json:"auditAnalysis,omitempty"`
	AgentPerformanceObservations string   `json:"agentPerformanceObservations,omitempty"`

	Raw struct {
		DecisionLine string `json:"decisionLine"` // the line that states the decision
	} `json:"raw"`
	ConfidenceSource string     `json:"confidenceSource"` // explicit, qualitative, clamped or default
	Condition        *string    `json:"condition,omitempty"`
	Objection        *Objection `json:"objection,omitempty"`
	Provenance

	// Output is the input, as text.
	Output string `json:"-"`
}

// ParsedTests is the answer of parse-test-results.
type ParsedTests struct {
	Framework string `json:"framework"`
	Total     int    `json:"total"`
	Passed    int    `json:"passed"`
	Failed    int    `json:"failed"`
	Skipped   int    `json:"skipped"`

	// PassRate is Passed over Total, to four decimals. It is 0 after any error,
	// and 1 for a green log with no counts.
	PassRate        float64  `json:"passRate"`
	DurationMs      int64    `json:"durationMs"`
	FailedTestNames []string `json:"failedTestNames"`
	Raw             string   `json:"raw"`

	Green    bool       `json:"green"`
	Errors   []RunError `json:"errors"`
	Coverage *Coverage  `json:"coverage,omitempty"`
}

// GateCheck is the answer of gate-check.
type GateCheck struct {
	Passed    bool    `json:"passed"`
	PassRate  float64 `json:"passRate"`
	Threshold float64 `json:"threshold"`
	Mode      string  `json:"mode"`
	Gap       float64 `json:"gap"` // Threshold minus PassRate
	Reason    string  `json:"reason"`
}
