package slips

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

func neverCalled(c *sdk.Change, files []*source) (notes []sdk.Note) {
	for _, f := range files {
		for _, function := range change.OutlineOf(f.New).Functions {
			name := function.Name[strings.LastIndexByte(function.Name, '.')+1:]
			if f.isNewAndPrivate(function, name) && isCalledByTests(c, name) && !isInSource(c, f, function, name) {
				notes = append(notes, match{f, function.Span}.note("never_called", fmt.Sprintf("only tests call `%s`, so no user can reach it", function.Name),
					"call it where the task needs it, or remove it with its tests"))
			}
		}
	}
	return notes
}

// isNewAndPrivate leaves out a function with a decorator or an attribute, which may register it,
// the method of a Rust trait, and a function that is named as a help to tests.
func (f *source) isNewAndPrivate(function sdk.Function, name string) bool {
	signature := strings.TrimSpace(f.now[function.Span.Start:function.Body.Start])
	if !change.Touches(f.added, function.Span) || !expression(f.private).MatchString(signature) || strings.Contains(function.Name, " as ") {
		return false
	}
	isSpecial := expression(`(?i)^(?:main|init|constructor)$|test|mock|fake|^_?(?:reset|clear)`).MatchString(name)
	helpsTests := expression(`test(?:ing)?/|(?:^|[/_])test_`).MatchString(f.Path)
	return !isSpecial && !helpsTests && !hasWord(f.old, name)
}

// isInSource reports whether anything but tests and docs names a function, or may.
func isInSource(c *sdk.Change, home *source, function sdk.Function, name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Files, c.Callers), func(f sdk.ChangedFile) bool {
		switch {
		case f.New == nil || f.Role == sdk.TestRole || f.Role == sdk.DocsRole:
			return false
		case f.New.Opaque:
			return f.Role == sdk.SourceRole
		case !hasWord(f.New.Text, name):
			return false
		case f.Hunks == nil && f.Old != nil: // one caller stands for all the others
			return true
		}
		// A string counts, since a function can be looked up by its name.
		ignored := slices.Concat(change.OutlineOf(f.New).Comments, change.InlineTests(f.New))
		if f.Path == home.Path {
			ignored = append(ignored, function.Span)
		}
		return hasWord(change.Blanked(f.New.Text, ignored), name)
	})
}

func isCalledByTests(c *sdk.Change, name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Files, c.Related), func(f sdk.ChangedFile) bool {
		if f.New == nil {
			return false
		}
		tests := change.TestSpans(f.New)
		if f.Role == sdk.TestRole {
			tests = []sdk.Span{{End: len(f.New.Text)}}
		}
		return slices.ContainsFunc(tests, func(s sdk.Span) bool { return hasWord(f.New.Text[s.Start:s.End], name+"(") })
	})
}

// hasWord finds a name, or a name and a bracket, where it is not part of a longer name.
func hasWord(text, word string) bool {
	isPart := func(i int) bool { return i >= 0 && i < len(text) && isNameByte(text[i]) }
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i
		if end := from + len(word); !isPart(from-1) && (!isPart(end-1) || !isPart(end)) {
			return true
		}
	}
	return false
}

func isNameByte(c byte) bool { return c == '_' || ascii.IsLetter(c) || ascii.IsDigit(c) }
