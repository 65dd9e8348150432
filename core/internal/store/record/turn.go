package record

import (
	"strings"
	"time"

	"github.com/verdict/verdict/core/result"
)

// Turn is the state of a conversation with an agent. It is stored anew, under
// the conversation's task, at each prompt and each stop.
type Turn struct {
	Prompt string    `json:"prompt,omitempty"`
	Began  time.Time `json:"began,omitzero"`   // when the prompt was given
	Blocks int       `json:"blocks,omitempty"` // the ITERATEs in a row since then
	Heard  int       `json:"heard,omitempty"`  // the length of the last message
	Said   string    `json:"said,omitempty"`   // its digest

	Criteria []Criterion `json:"criteria,omitempty"` // those that the agent was asked to cite
	Carried  []Criterion `json:"carried,omitempty"`  // those of the prompt before, whose turn was not judged and asked nothing; they only warn

	// Where the agent works. A conversation can move from one worktree to another.
	Task      string   `json:"task,omitempty"` // holds this workspace's baseline and rounds
	Root      string   `json:"root,omitempty"`
	Head      string   `json:"head,omitempty"`      // the commit that is checked out
	Base      string   `json:"base,omitempty"`      // the commit to compare with, if Task has no baseline
	Tree      string   `json:"tree,omitempty"`      // as it was at the prompt
	Worktrees []string `json:"worktrees,omitempty"` // those that the repository had at the prompt

	Idle     bool `json:"idle,omitempty"`     // it ended with the tree as at the baseline
	Approved bool `json:"approved,omitempty"` // it ended in PROCEED
	Accepted bool `json:"accepted,omitempty"` // a person made the agent's work the baseline
	Inquired bool `json:"inquired,omitempty"` // it ended with a question: the agent's, after no change, or verdict's about a criterion

	Owed      bool   `json:"owed,omitempty"`      // the prompt came before the agent got the feedback on earlier work
	Aborted   bool   `json:"aborted,omitempty"`   // its last judgement was ABORT
	Resumed   bool   `json:"resumed,omitempty"`   // the agent has gone on since the last stop, with no new prompt
	EndTree   string `json:"endTree,omitempty"`   // the tree, if a judgement ended the turn
	EndConfig string `json:"endConfig,omitempty"` // the config's digest at that time

	Untested    bool `json:"untested,omitempty"`    // the user has been told that the tests cannot run, and they have not run since
	AwaitsTests bool `json:"awaitsTests,omitempty"` // it ended by telling them, and the agent has done nothing since

	Open []Question `json:"open,omitempty"` // what the user has been asked in this workspace, and has not settled
}

// Kind implements Value.
func (Turn) Kind() string { return "turn" }

// Question is a reason that holds only if the user did not want what was done.
type Question struct {
	Reason result.Reason `json:"reason"`
	Tests  []result.Test `json:"tests,omitempty"`
	Edits  []Edit        `json:"edits,omitempty"` // it is mended once none of these stands
	Head   string        `json:"head,omitempty"`  // the commit that was checked out when the user was asked
}

// Edit is a text in a file, before and after. Either may be empty.
type Edit struct {
	File string `json:"file"`
	Was  string `json:"was,omitempty"`
	Now  string `json:"now,omitempty"`
}

// Is reports whether two questions are about the same thing.
func (q Question) Is(other Question) bool {
	line, _, _ := strings.Cut(q.Reason.Message, "\n")
	otherLine, _, _ := strings.Cut(other.Reason.Message, "\n")
	return q.Reason.Code == other.Reason.Code && line == otherLine
}
