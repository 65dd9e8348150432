package sdk

import "context"

// Check looks at a round's change. The config says whether its notes fail the
// round, warn or are dropped.
type Check struct {
	Name string // lower case letters, digits, "-" and "_"
	Doc  string // one line, shown by "verdict plugin list"

	// Run returns what is wrong with the change. An error is never a pass.
	Run func(context.Context, *Change) ([]Note, error)
}

// Info implements [Plugin].
func (c *Check) Info() Info { return Info{Kind: CheckKind, Name: c.Name, Doc: c.Doc} }
func (c *Check) plugin()    {}

// Change is what an agent did.
type Change struct {
	Task  string
	Kind  TaskKind
	Files []ChangedFile // those that count as work, by path

	// Related holds unchanged files of tests that name a changed function. Old and
	// New are the same.
	Related []ChangedFile
	// Callers holds, likewise, one unchanged file of source for each added function that
	// any names. In a very large project some may be missing.
	Callers []ChangedFile

	Tests  []Test // this round's results
	Mended []Test // those that pass now, and failed at the baseline
}

// TaskKind says what a task owes.
type TaskKind string

// The kind is empty when there is no task, or an unclear one.
const (
	FeatureTask  TaskKind = "feature"
	FixTask      TaskKind = "fix"
	RefactorTask TaskKind = "refactor"
	RemovalTask  TaskKind = "removal"
	TestsTask    TaskKind = "tests"
	DocsTask     TaskKind = "docs"
	NoneTask     TaskKind = "none" // it owes nothing: a chore, a review, a question
)

// ChangedFile is a file before and after.
type ChangedFile struct {
	Path      string // from the workspace's root
	Ecosystem string // whose language it is in; empty if nobody's

	// Role is that of what changed: a source file in which only inline tests
	// changed has TestRole.
	Role     Role
	Old, New *Version // nil when there is no such file
	Hunks    []Hunk
}

// Role is what a file is to its project.
type Role string

// The roles follow the ecosystems' globs.
const (
	SourceRole   Role = "source"   // code under test
	TestRole     Role = "tests"    // tests, their helpers and their data
	SettingsRole Role = "settings" // decides which tests run, or how
	DocsRole     Role = "docs"
	OtherRole    Role = "other" // config, data, translations, and code in an unknown language
)

// Version is a file's content.
type Version struct {
	Text    string
	Opaque  bool     // it is binary, not UTF-8 or over 1 MiB, and Text is empty
	Outline *Outline // nil if no ecosystem can follow it
}

// Hunk replaces OldLines lines from OldLine by NewLines lines from NewLine. Lines
// count from 1, and a hunk has no context.
type Hunk struct {
	OldLine, OldLines int
	NewLine, NewLines int
}

// Note is one thing that a check found.
type Note struct {
	Code    string // stable, in snake case; the default is "check_failed"
	Message string
	Fix     string // what to do
	File    string // from the workspace's root
	Line    int    // in the new version, from 1; 0 for the whole file
	Test    string // the test concerned, if any
	Warning bool   // it only warns, even where the check's level is "fail"
}
