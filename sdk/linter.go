package sdk

import "context"

// Linter reads a linter's or a type checker's output. The host runs the command.
type Linter struct {
	Name string // lower case letters, digits, "-" and "_"
	Doc  string // one line, shown by "verdict plugin list"

	// Parse returns nil when the output is not in this format.
	Parse func(context.Context, *Output) (*Diagnostics, error)
}

// Info implements [Plugin].
func (l *Linter) Info() Info { return Info{Kind: LintKind, Name: l.Name, Doc: l.Doc} }
func (l *Linter) plugin()    {}

// Diagnostics is what a [Linter] read. A note's Code is the linter's name for the
// rule, and its File is the path as the linter printed it.
type Diagnostics struct {
	Notes []Note
}
