package result

// TaskKind says what a task owes.
type TaskKind struct {
	Value   string `json:"value"`   // feature, fix, refactor, removal, tests, docs or none
	Assumed bool   `json:"assumed"` // it was read from the task, not stated
}

// Proof says whether any test notices the change.
type Proof struct {
	Status    ProofStatus `json:"status"`
	Detail    string      `json:"detail"`
	Tests     []string    `json:"tests"`     // those that fail without the change
	Functions []Function  `json:"functions"` // the added and changed ones
	Lines     []Lines     `json:"lines"`     // the changed statements, by file and line; empty if none was looked at
}

// Lines is a range of changed lines that the tests check equally well.
type Lines struct {
	File    string     `json:"file"`
	Line    int        `json:"line"`
	EndLine int        `json:"endLine"`
	Status  LineStatus `json:"status"`
	Test    string     `json:"test,omitempty"`   // one that fails when they are altered
	Detail  string     `json:"detail,omitempty"` // the alteration that went unnoticed, or why they are unchecked
}

// LineStatus says how well the tests check a changed line.
type LineStatus string

// A line that was not tried is unchecked.
const (
	LineNoticed   LineStatus = "noticed"   // a test fails when it is altered
	LineUnnoticed LineStatus = "unnoticed" // tests run it, and pass when it is altered
	LineNotRun    LineStatus = "not_run"   // no test runs it
	LineUnchecked LineStatus = "unchecked" // it was not found out
)

// Confinement says what kept the runs in the copy from doing harm.
type Confinement struct {
	Guards []string `json:"guards"` // those in force: namespaces, landlock, seccomp or seatbelt
	Open   []string `json:"open"`   // what they left open: writes, network, sockets, signals or metadata
}

// ProofStatus is the outcome of the search for a proof.
type ProofStatus string

// A failure to build or import proves nothing.
const (
	Proven         ProofStatus = "proven"     // a test fails without the change, and passes with it
	Unproven       ProofStatus = "unproven"   // no test notices the change
	ProofNotNeeded ProofStatus = "not_needed" // the task's kind owes none
	ProofUnchecked ProofStatus = "unchecked"  // it could not be found out
)

// Function is an added or changed function.
type Function struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Noticed *bool  `json:"noticed"` // whether a test fails without it; null if that was not found out
}
