// Package codes is the catalogue of the codes of reasons, warnings and annotations.
// The tables in docs/judging.md and SARIF's rules are made from it.
package codes

import "slices"

// Code stands for an entry. It is a number so that no string can be given in its
// place. Only its name is stable, so the number must not be stored or shown.
type Code int

// Entry describes a code. Its meanings are sentences in Markdown, whose links
// start from docs/. The first sentence of each must make sense alone.
type Entry struct {
	Name  string
	Check string // gives it as a reason; empty if any check plugin may

	Reason     string // its meaning where it fails a round
	Warning    string // its meaning as a warning, unless that is only a reason that was allowed
	Annotation string // its meaning if only the formats for CI give it

	TestEdit bool // --allow-test-edits makes the reason a warning
	Slip     bool // a warning of it is probably a slip, so a hook tells the agent once
	Aborts   bool // another round would not help
}

var catalogue []Entry

func define(e Entry) Code {
	catalogue = append(catalogue, e)
	return Code(len(catalogue) - 1)
}

// Entry returns the code's description.
func (c Code) Entry() Entry { return catalogue[c] }

// String returns the code's name, which is what a judgement holds.
func (c Code) String() string { return catalogue[c].Name }

// All lists the entries. Those of reasons are in the order of their checks.
func All() []Entry { return slices.Clone(catalogue) }

// Lookup finds an entry by its name. A check plugin may give a code that has none.
func Lookup(name string) (entry Entry, found bool) {
	i := slices.IndexFunc(catalogue, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return catalogue[i], true
}
