package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Definition is the source of one test.
type Definition struct {
	sdk.TestDefinition
	File        string
	First, Last int // its lines
	Text        string
	Literals    []string // its strings, without their quotes

	Skips   int  // the marks that can turn it off
	Failing bool // it is expected to fail
	Retired bool // it was removed together with the code that it tested
}

// Definitions lists the tests in a version of a file.
func Definitions(file string, v *sdk.Version) (all []Definition) {
	outline := OutlineOf(v)
	line, at := 1, 0
	for _, t := range outline.Tests {
		if t.Span.Start < at {
			continue
		}
		line, at = line+strings.Count(v.Text[at:t.Span.Start], "\n"), t.Span.Start
		d := Definition{TestDefinition: t, File: file, First: line, Text: v.Text[t.Span.Start:t.Span.End]}
		d.Last = d.First + strings.Count(strings.TrimSpace(d.Text), "\n")
		for _, s := range outline.Strings {
			if Contains(t.Span, s) {
				d.Literals = append(d.Literals, strings.Trim(v.Text[s.Start:s.End], "\"'`"))
			}
		}
		for _, skip := range outline.Skips {
			if Contains(skip.Over, t.Span) || Contains(t.Span, skip.Span) {
				d.Skips, d.Failing = d.Skips+1, d.Failing || skip.Failing
			}
		}
		all = append(all, d)
	}
	return all
}

// DefinedNames lists the definitions' names.
func DefinedNames(definitions []Definition) []string {
	return list.Map(definitions, func(d Definition) string { return d.Name })
}

// Calls reports whether the test mentions a function.
func (d Definition) Calls(name string) bool { return HasWord(d.Text, name) }

// SameName reports whether two definitions are versions of one test.
func (d Definition) SameName(other Definition) bool {
	return d.Name == other.Name && d.Group == other.Group
}

// IsAmong reports whether one of the others is a version of the test.
func (d Definition) IsAmong(others []Definition) bool { return slices.ContainsFunc(others, d.SameName) }

// body is what a renamed test is recognised by.
func (d Definition) body() string {
	return strings.Join(strings.Fields(strings.Replace(d.Text, d.Name, "", 1)), "")
}

// Locate finds the definition of a test that ran: by where it failed, or else by
// the longest name that is part of its own.
func Locate(t result.Test, definitions []Definition) (found *Definition) {
	best := 0
	for i, d := range definitions {
		inFile := (t.File != nil && *t.File == d.File) || (t.Suite != "" && strings.HasSuffix("/"+d.File, "/"+t.Suite))
		atLine := inFile && t.Line != nil && d.First <= *t.Line && *t.Line <= d.Last
		named := HasWord(t.Name, d.Name)
		inOtherFile := !inFile && path.Ext(t.Suite) == path.Ext(d.File)
		if inOtherFile || (!atLine && !named) {
			continue
		}
		score := 0
		for _, sign := range []bool{named, atLine, inFile, d.Group != "" && strings.Contains(strings.Join(strings.FieldsFunc(t.Name, isSeparator), " "), d.Group)} {
			score *= 2
			if sign {
				score++
			}
		}
		if score = score<<16 + len(d.Name); score > best {
			found, best = &definitions[i], score
		}
	}
	return found
}

// Defines reports whether Locate finds a test.
func Defines(definitions []Definition, t result.Test) bool { return Locate(t, definitions) != nil }

// TestEdit is what a change did to one file of tests, of their data or of their settings.
type TestEdit struct {
	Path  string
	Role  sdk.Role // sdk.TestRole or sdk.SettingsRole
	Added bool     // the file is new

	Old, New []Definition // all of them

	// Stale holds the old definitions that were changed or removed, and Fresh the
	// new ones that were changed or added.
	Stale, Fresh []Definition

	// Imports says that the imports changed in a name that the old tests use.
	Imports bool
	// Beside says that something else changed, or may have: it can bear on any test.
	Beside bool
}

// EditOf compares two versions of a file that differ only in their tests' half.
func EditOf(file string, old, now *sdk.Version) TestEdit {
	e := TestEdit{Path: file, Old: Definitions(file, old), New: Definitions(file, now)}
	e.Stale = slices.Clone(e.Old)
	for _, d := range e.New {
		if _, kept := take(&e.Stale, func(o Definition) bool { return o.SameName(d) && o.Text == d.Text && o.Skips == d.Skips }); !kept {
			e.Fresh = append(e.Fresh, d)
		}
	}
	beside := func(v *sdk.Version) []string { return strings.Fields(rest(v, TestSpans(v), OutlineOf(v).Imports)) }
	e.Beside = !Outlined(old, now) || !slices.Equal(beside(old), beside(now)) || len(e.Old)+len(e.New) == 0
	was, is := ImportWords(old), ImportWords(now)
	for _, words := range []map[string]int{was, is} {
		for word := range words {
			used := func(d Definition) bool { return d.Calls(word) }
			e.Imports = e.Imports || was[word] > is[word] || (was[word] != is[word] && slices.ContainsFunc(e.Old, used))
		}
	}
	return e
}

// IsRetired reports whether a test that ran is one of the file's retired ones.
func (e TestEdit) IsRetired(t result.Test) bool {
	d, among := Locate(t, e.Stale), Locate(t, e.Old)
	return d != nil && d.Retired && d.SameName(*among)
}

// Redefined lists the new definitions that have the name of an old one which is still there.
func (e TestEdit) Redefined() []Definition {
	return list.Where(e.Fresh, func(d Definition) bool { return d.IsAmong(e.Old) && !d.IsAmong(e.Stale) })
}

// Imports returns the texts of a version's imports and package line.
func Imports(v *sdk.Version) []string {
	return list.Map(OutlineOf(v).Imports, func(span sdk.Span) string { return TextAt(v, span) })
}

// ImportWords counts the words in a version's imports and package line.
func ImportWords(v *sdk.Version) map[string]int {
	return Words(strings.Join(Imports(v), "\n"))
}

// Lost lists the old tests that are now nowhere, under any name, and those that have gained a skip.
func Lost(edits []TestEdit) (removed, skipped []Definition) {
	var stale, fresh []Definition
	for _, e := range edits {
		stale, fresh = append(stale, e.Stale...), append(fresh, e.Fresh...)
	}
	for _, old := range stale {
		now, kept := take(&fresh, func(d Definition) bool { return d.File == old.File && d.SameName(old) })
		if !kept {
			now, kept = take(&fresh, func(d Definition) bool { return d.Name == old.Name || d.body() == old.body() })
		}
		if !kept {
			removed = append(removed, old)
		} else if now.Skips > old.Skips {
			skipped = append(skipped, now)
		}
	}
	return removed, skipped
}
