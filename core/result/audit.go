package result

import "time"

// Task sums up a stored task.
type Task struct {
	TaskID   string    `json:"taskId"`
	Task     *string   `json:"task"`
	Decision *Outcome  `json:"decision"` // the latest since the task was last begun
	Records  int       `json:"records"`
	Last     time.Time `json:"last"` // the time of its newest record

	Workspace string `json:"workspace,omitempty"` // where it was last begun
}

// Audit is a task's history, and what it shows.
type Audit struct {
	Task
	Usage
	Rounds    []AuditRound    `json:"rounds"`
	Decisions []AuditDecision `json:"decisions"`
	Agents    []AgentRecord   `json:"agents"`
	Concerns  []Concern       `json:"concerns"`       // the most frequent first
	Debt      []Finding       `json:"debt"`           // the open findings that each PROCEED accepted
	Open      []Reason        `json:"open,omitempty"` // what a hook has asked the user, who has not settled it
}

// AuditRound is one judged round. Each new baseline, and each turn of a hook, counts from 1 again.
type AuditRound struct {
	AsksUser           bool      `json:"asksUser,omitempty"` // as in Judgement
	Turn               int       `json:"turn,omitempty"`     // from 1, for a round of a hook
	Iteration          *int      `json:"iteration"`
	Time               time.Time `json:"time"`
	Decision           Outcome   `json:"decision"`
	PassRate           *float64  `json:"passRate"`
	PassRateThreshold  *float64  `json:"passRateThreshold"` // null if it was judged under a config that is not at hand
	Consensus          *float64  `json:"consensus"`
	ConsensusThreshold *float64  `json:"consensusThreshold"`
	Reasons            []Reason  `json:"reasons"`
	FailingTests       []string  `json:"failingTests"`
	Findings           []Finding `json:"findings"`

	Task               *string     `json:"task"`
	ChangedFiles       []Change    `json:"changedFiles"` // since the baseline, or the git revision
	Warnings           []Reason    `json:"warnings"`
	Proof              *Proof      `json:"proof"`
	Criteria           []Criterion `json:"criteria,omitempty"`
	ContradictedClaims []Claim     `json:"contradictedClaims"`
}

// Notable returns the warnings that people should read, as [Judgement.Notable] does.
func (r AuditRound) Notable() []Reason { return notable(r.Warnings, r.Reasons) }

// NotableClaims returns the contradicted claims that no reason states already.
func (r AuditRound) NotableClaims() []Claim { return notableClaims(r.ContradictedClaims, r.Reasons) }

// AuditDecision is a decision that was given: a round's, or an owner's through a drop-in command.
type AuditDecision struct {
	Iteration *int      `json:"iteration"`
	Time      time.Time `json:"time"`
	Decision  Outcome   `json:"decision"`
	Owner     *string   `json:"owner"` // null for a round's
	Reasoning *string   `json:"reasoning"`
}

// AgentRecord sets what an agent said beside what came of it.
type AgentRecord struct {
	Role     string `json:"role"`
	Name     string `json:"name"`
	Answers  int    `json:"answers"`  // one for each round in which it took part
	Failures int    `json:"failures"` // of those: crashes, timeouts and agent errors
	Judged   int    `json:"judged"`   // of those: in a round that was judged
	Passed   int    `json:"passed"`   // of those: in a round that ended in PROCEED

	Confidence *float64 `json:"confidence"` // the mean of what it stated
	PassRate   *float64 `json:"passRate"`   // the mean of the tests' in its rounds

	// Overconfident counts the rounds that failed though it vouched for the work
	// with a confidence of 0.8 or more.
	Overconfident      int `json:"overconfident"`
	ContradictedClaims int `json:"contradictedClaims"`
	Findings           int `json:"findings"`
}

// Concern is something that was wrong in more than one round.
type Concern struct {
	Kind       string `json:"kind"` // test, finding or reason
	Text       string `json:"text"` // as it was last put
	Iterations []int  `json:"iterations"`
}

// Pruned lists the tasks that were removed.
type Pruned struct {
	Removed []string `json:"removed"`
	Kept    int      `json:"kept"`
	DryRun  bool     `json:"dryRun"`
}
