package rules

import (
	"cmp"
	"time"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Evidence is all that a decision rests on.
type Evidence struct {
	Task       string
	Kind       sdk.TaskKind // empty if it is not known
	KindStated bool         // and not read from the task
	Terms      record.Terms
	Gate       config.Gate
	Linters    []*config.Lint
	Thresholds config.Mode
	Time       time.Time

	// Hook says that the agent reads the fixes in a conversation, where it has no flags to pass.
	// The failures that the baseline had are then excused, as if they were known.
	Hook bool

	Iteration  int               // 0 when rounds are not counted
	Earlier    []record.Mark     // the failed rounds since the last that passed, oldest first
	Open       []record.Question // what the user has been asked, and has not settled
	ToldSlips  []string          // the keys of those that the agent has been sent back for, in any turn
	OverBudget string            // says so if the task's money is spent

	// Altered lists changes to the config, the test command or plugins. With any,
	// no test was run, and there is no other evidence.
	Altered []result.Reason

	Suites       []Suite
	SuitesAside  int      // suites that do not count, since the change does not touch them
	Dropped      []string // suites whose whole project was removed
	Untested     []string // changed source that no suite covers
	ProjectMoved bool     // a project is now in another folder
	Moved        []string // files that changed while the tests ran

	Changes          *result.Changes     // nil when there is nothing to compare with
	Digest           string              // of the changes' content
	Roles            map[string]sdk.Role // of the work's files, by path
	Returned         string              // the commit or earlier tree that the work has gone back to, if any
	Edits            []compare.TestEdit
	UnreadSubmodules []string
	Confinement      *result.Confinement
	Protected        []string // the protected paths that changed
	Missing          []string // the deliverables that do not exist
	Lints            []Lint
	Types            []TypeCheck
	Notes            []Notes
	Proof            *Proof      // nil if none was sought
	Criteria         []Criterion // those of Terms, then the boxes that the change ticks
	Witnesses        Witnesses
	Scope            Scope
	Answers          []Answer
	Warnings         []result.Reason

	EditedDependencies []string // files of installed packages
	IgnoredSource      []string // files that the tests need, and that a commit would leave out
}

// Runs are those of one test command.
type Runs struct {
	Now      result.Suite
	Before   *result.Suite // at the baseline; nil if unknown
	NoBefore string        // why it is unknown
	// BeforeInDoubt says that Before was run in the copy, which may be why a test failed there.
	BeforeInDoubt bool
}

// Suite is what is known of one test command.
type Suite struct {
	Suite record.Suite
	Runs
	Memory int64 // that the round's run needed

	Old             *OldTests     // nil if the edits to tests can hide nothing
	SkippedBySource []result.Test // they did not load at the baseline, and the new source skips them
}

// OldTests is how the tests fare on the new source as they were written.
type OldTests struct {
	Run     *result.Suite
	Partial bool // only the edited tests were run

	// These do not pass there, though they do not fail in the round.
	Bent     []result.Test // they had not passed at the baseline
	Weakened []result.Test // they had, and what took their place passes on the old source too
	Changed  []result.Test // they had, and what took their place fails on the old source
	Flaky    []string      // they pass there at times

	// Traded holds the weakened tests whose new version does fail on the old source, but for another cause.
	// They pass as they were written without the changes at Unneeded, and so do all the new tests.
	Traded   []result.Test
	Unneeded []string

	OnlyValues bool // the edits keep the tests' code, and alter only values and data

	Floor     string // how the round misses the coverage that the old settings asked for
	Broken    string // why they do not run at all, where that is no excuse
	Unchecked string // what could not be established
	Blocked   bool   // the copy is why, and the edits could be what makes the tests pass
}

// allPass reports whether every test that passes in the round is known to pass as it was written.
func (o *OldTests) allPass() bool {
	return o == nil || (len(o.Bent)+len(o.Weakened)+len(o.Changed) == 0 && o.Broken+o.Unchecked == "")
}

// Notes is the answer of one check plugin.
type Notes struct {
	Check string
	Fails bool // its level is "fail"
	Notes []sdk.Note
}

// Answer is one agent's output.
type Answer struct {
	Role, Name          string
	Reading             *result.Reading // nil if there was nothing to read
	Failure             string          // why not: a crash, a timeout, no output
	SHA256              string
	ChangedDuringReview []string // files that a reviewer or owner changed
}

func (e *Evidence) answersOf(role string) []Answer {
	return list.Where(e.Answers, func(a Answer) bool { return a.Role == role })
}

// Reports lists the implementers' answers that could be read.
func (e *Evidence) Reports() []Answer {
	return list.Where(e.answersOf(config.Implementer), func(a Answer) bool { return a.Reading != nil })
}

// oldTestsPass reports whether the edits to tests are known to hide nothing in any suite.
func (e *Evidence) oldTestsPass() bool {
	return list.All(e.Suites, func(s Suite) bool { return s.Old.allPass() })
}

func (e *Evidence) changedPaths() []string {
	return list.Map(cmp.Or(e.Changes, new(result.Changes)).Files, func(c result.Change) string { return c.Path })
}
