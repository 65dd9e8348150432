package result

import (
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/internal/ascii"
)

// Judgement is the decision on one round, with its evidence.
type Judgement struct {
	Decision Outcome  `json:"decision"`
	Reasons  []Reason `json:"reasons"` // why it is not PROCEED
	Warnings []Reason `json:"warnings"`
	Checks   []Check  `json:"checks"`
	// AsksUser says that a hook's turn ends although the round failed: the reasons hold
	// only if the user did not want what was done, and the agent stands by it.
	AsksUser bool `json:"asksUser,omitempty"`

	TaskID        string    `json:"taskId"`
	Task          *string   `json:"task"`
	Kind          *TaskKind `json:"kind"` // null with no task, or an unclear one
	Deliverables  []string  `json:"deliverables"`
	Mode          string    `json:"mode"`
	Iteration     *int      `json:"iteration"` // null with no baseline, unless it was given
	MaxIterations int       `json:"maxIterations"`
	ConfigSHA256  *string   `json:"configSha256"`
	WorkspaceDir  string    `json:"workspaceDir,omitempty"` // the workspace's root, from the repository's top, if it is below that

	Tests       []Suite      `json:"tests"`
	Changes     *Changes     `json:"changes"`
	Proof       *Proof       `json:"proof"`       // null if nothing was run
	Confinement *Confinement `json:"confinement"` // of the runs in the copy; null if there were none
	Criteria    []Criterion  `json:"criteria,omitempty"`
	Claims      []Claim      `json:"claims"`
	Consensus   *Consensus   `json:"consensus"`
	Agents      []Agent      `json:"agents"`
	Feedback    Feedback     `json:"feedback"`

	Diff []FileDiff `json:"-"` // of the work; it is not stored
}

// Reason is one thing that is wrong, or worth a warning. Its code is stable; its words are not.
type Reason struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"` // what to do

	Check string `json:"check,omitempty"` // the name of the check that found it
	File  string `json:"file,omitempty"`  // from the workspace's root
	Line  int    `json:"line,omitempty"`
	Test  string `json:"test,omitempty"`
}

// Located returns the message with its place before it, unless it names that itself.
// A line break in the name of its file or test is escaped.
func (r Reason) Located() string {
	r.Message = ascii.OneLineIn(r.Message, r.File, r.Test)
	place := ascii.OneLine(r.File)
	if r.Line > 0 {
		place += ":" + strconv.Itoa(r.Line)
	}
	if r.File == "" || strings.Contains(r.Message, place) {
		return r.Message
	}
	return place + ": " + r.Message
}

// Check is one of the conditions for PROCEED.
type Check struct {
	Name   string      `json:"name"` // such as tests, tampering or proof, or a check plugin's
	Status CheckStatus `json:"status"`
	Detail string      `json:"detail"`
}

// CheckStatus says whether a check holds.
type CheckStatus string

// A check that is unchecked lacked the evidence; a skipped one did not apply.
const (
	CheckPassed    CheckStatus = "passed"
	CheckFailed    CheckStatus = "failed"
	CheckUnchecked CheckStatus = "unchecked"
	CheckSkipped   CheckStatus = "skipped"
)

// Suite is the run of one test command.
type Suite struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
	TestRun
	Flaky []string `json:"flaky"` // tests that passed only on a retry
}

// Changes is how the tree differs from the baseline.
type Changes struct {
	Base  string   `json:"base"`  // "baseline", or the git revision
	Files []Change `json:"files"` // what counts as work
	// Discounted lists changed files that do not: ignored ones, the tests' own
	// output, and the agents' answers.
	Discounted []string `json:"discounted"`
}

// Change is one changed file.
type Change struct {
	Path   string `json:"path"`   // from the workspace's root
	Status string `json:"status"` // added, modified or deleted
}

// Claim is something that an implementer said, beside the evidence.
type Claim struct {
	Agent        string `json:"agent"`
	Line         int    `json:"line"`
	Text         string `json:"text"`
	Evidence     string `json:"evidence"`
	Contradicted bool   `json:"contradicted"`
	Unchecked    bool   `json:"unchecked,omitempty"` // the evidence neither bears it out nor contradicts it
}

// Consensus is the reviewers' mean score.
type Consensus struct {
	Average   *float64 `json:"average"` // null when no review has a strong score
	Threshold float64  `json:"threshold"`
	Passed    bool     `json:"passed"` // the whole reviews check, vetoes included
	Reviews   int      `json:"reviews"`
	Scored    int      `json:"scored"`
}

// Agent is one agent's part in a round.
type Agent struct {
	Role    string   `json:"role"` // implementer, reviewer or owner
	Name    string   `json:"name"`
	SHA256  *string  `json:"sha256"`  // of its output
	Failure *string  `json:"failure"` // why there is no answer to read
	Reading *Reading `json:"reading"`
}

// Feedback is what the next round's agent must be told.
type Feedback struct {
	GatePassRate     *float64  `json:"gatePassRate"` // the lowest among the suites
	ConsensusAverage *float64  `json:"consensusAverage"`
	PreviousFailures []string  `json:"previousFailures"` // the names in FailingTests
	Reasons          []string  `json:"reasons"`
	Timestamp        time.Time `json:"timestamp"`
	FailingTests     []Test    `json:"failingTests"`
	Findings         []Finding `json:"findings"`
}

// Baseline is what begin recorded.
type Baseline struct {
	TaskID       string    `json:"taskId"`
	Workspace    string    `json:"workspace"`
	Kind         *TaskKind `json:"kind"` // null with no task, or an unclear one
	Tree         string    `json:"tree"` // the snapshot's id
	ConfigSHA256 *string   `json:"configSha256"`
	Tests        []Suite   `json:"tests"`
	Warnings     []Reason  `json:"warnings"`
	Criteria     []string  `json:"criteria,omitempty"` // the first is criterion 1
	Accepted     []Reason  `json:"accepted,omitempty"` // from Accept: what that has settled
}
