package experiment

import (
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// mostFittings bounds the attempts to make tests build: a compiler names only its first errors.
const mostFittings = 3

// fitting describes tests that run on the other side's source, and may need a name that it lacks.
type fitting struct {
	stage string
	tests mix      // the tree to test
	other mix      // the same source with the tests that were written for it
	lacks []string // names that the tests' own source has and this one lacks, or has with another signature
}

// runFitted makes a trial. Where the tests do not build, it goes by function: each
// test or helper that uses a missing name gives way to its other version.
func (l *lab) runFitted(f fitting, only []sdk.Selection) *outcome {
	o := l.run(f.stage, f.tests, only)
	var missing []string
	for range mostFittings {
		more := list.Where(f.lacks, func(name string) bool {
			return compare.HasWord(o.loadErrors, name) && !slices.Contains(missing, name)
		})
		if len(more) == 0 {
			break
		}
		missing = append(missing, more...)
		fitted, unfit := l.fit(f, missing)
		o = l.run(f.stage, fitted, only)
		o.unfit = unfit
	}
	return o
}

// runOnOldSource runs the new tests on the source as it was.
func (l *lab) runOnOldSource(only []sdk.Selection) *outcome {
	lacks := slices.Concat(l.Names.Come, l.Names.Resigned, l.NewNames())
	return l.runFitted(fitting{stage: stageProof, tests: oldSource(l.Set), other: baseline(l.Set), lacks: lacks}, only)
}

// runByFunction runs the new tests with the changed functions put back, and with empty
// the new ones emptied, so that all their names are there. complete says that no function
// was left as it is for want of a way to do that. The outcome is nil if all were left.
func (l *lab) runByFunction(only []sdk.Selection, empty bool) (o *outcome, complete bool) {
	all := list.Where(l.Functions, func(f change.Function) bool { return !f.IsSame() && (empty || f.Old != nil) })
	emptied := list.Where(all, func(f change.Function) bool { return empty && f.IsNew() && f.CanBeEmptied() })
	// An old body may need what the change has removed. It would then fail for that reason alone.
	removed := l.Names.GoneAmong(l.Names.Removed)
	putBack := list.Where(all, func(f change.Function) bool { return !f.IsNew() && !compare.Mentions(f.OldText(), removed) })
	for _, back := range [][]change.Function{putBack, nil} {
		if len(emptied)+len(back) == 0 {
			break
		}
		if o = l.run(stageProof, l.without(emptied, back), only); !o.trial.HasError(result.RunBuild) {
			return o, len(emptied)+len(back) == len(all)
		}
	}
	return o, false
}

// part is a test or a helper in a file of tests.
type part struct {
	name string
	span sdk.Span
}

func partsOf(v *sdk.Version) (parts []part) {
	for _, t := range compare.OutlineOf(v).Tests {
		parts = append(parts, part{t.Group + " " + t.Name, t.Span})
	}
	for _, f := range compare.OutlineOf(v).Functions {
		parts = append(parts, part{f.Name, f.Span})
	}
	return parts
}

// fit returns the mix without the uses of the missing names, and the tests that this has cost.
func (l *lab) fit(f fitting, missing []string) (fitted mix, unfit []compare.Definition) {
	fitted = maps.Clone(f.tests)
	for _, e := range l.TestEdits {
		wanted, other := f.tests.of(e.File), f.other.of(e.File)
		if wanted == nil || !compare.Outlined(wanted, other) || !compare.Mentions(wanted.Text, missing) {
			continue
		}
		fitted[e.File.Path] = l.fitFile(e.File, wanted, other, missing)
		kept := compare.Definitions(e.File.Path, fitted.of(e.File))
		unfit = append(unfit, list.Where(compare.Definitions(e.File.Path, wanted), func(d compare.Definition) bool {
			return !slices.ContainsFunc(kept, func(k compare.Definition) bool { return k.SameName(d) && k.Text == d.Text })
		})...)
	}
	return fitted, unfit
}

// fitFile starts from the wanted version, unless that uses a missing name outside its functions.
func (l *lab) fitFile(f *project.File, wanted, other *sdk.Version, missing []string) version {
	wantedParts, otherParts := partsOf(wanted), partsOf(other)
	spans := slices.Clone(wanted.Outline.Comments)
	var inWanted, inOther []replacement
	for _, p := range wantedParts {
		spans = append(spans, p.span)
		twin := slices.IndexFunc(otherParts, func(o part) bool { return o.name == p.name })
		switch fits := !compare.Mentions(compare.Code(wanted, p.span), missing); {
		case fits && twin >= 0:
			inOther = append(inOther, replacement{otherParts[twin].span, compare.TextAt(wanted, p.span)})
		case !fits && twin >= 0:
			inWanted = append(inWanted, replacement{p.span, compare.TextAt(other, otherParts[twin].span)})
		case !fits:
			inWanted = append(inWanted, replacement{p.span, ""})
		}
	}
	switch usedOutside := compare.Mentions(compare.Without(wanted, sdk.Span{End: len(wanted.Text)}, spans), missing); {
	case !usedOutside:
		return l.rewrite(f, wanted, other, inWanted)
	case other == nil:
		return version{}
	}
	return l.rewrite(f, other, wanted, inOther)
}

// wasTakenOut reports whether a test of the round did not build in a trial.
func (l *lab) wasTakenOut(test result.Test, o *outcome) bool {
	d := compare.Locate(test, l.Tests)
	return d != nil && d.IsAmong(o.unfit)
}

// renamed brings the old tests of a mix up to date with renamed source, and changes nothing else in them.
func (l *lab) renamed(m mix, renames map[string]string) mix {
	m = maps.Clone(m)
	for _, e := range l.TestEdits {
		v := m.of(e.File)
		if v == nil || v.Outline == nil {
			continue
		}
		var parts []replacement
		for from, to := range renames {
			for _, span := range wordSpans(v.Text, from) {
				// In a string it is a test's title or its data.
				if !slices.ContainsFunc(v.Outline.Strings, func(s sdk.Span) bool { return compare.Contains(s, span) }) {
					parts = append(parts, replacement{span, to})
				}
			}
		}
		if len(parts) > 0 {
			m[e.File.Path] = l.rewrite(e.File, v, e.File.New, parts)
		}
	}
	return m
}

// withNewImports gives the old tests of a mix the imports of their new versions, for source that has moved.
func (l *lab) withNewImports(m mix) mix {
	m = maps.Clone(m)
	for _, e := range l.TestEdits {
		old, now := m.of(e.File), e.File.New
		if old == nil || now == nil || !compare.Outlined(old, now) {
			continue
		}
		// Each gives way to the new one that has most words in common with it.
		var parts []replacement
		for _, span := range old.Outline.Imports {
			was := compare.TextAt(old, span)
			best, most := was, 0
			for _, candidate := range compare.Imports(now) {
				if shared := sharedWords(compare.Words(was), compare.Words(candidate)); shared > most {
					best, most = candidate, shared
				}
			}
			// A package's external tests are in one that is named after it.
			isOfRenamed := slices.ContainsFunc(l.Names.Unimported, func(name string) bool { return strings.Contains(was, name) })
			if isOfRenamed || compare.Mentions(was, l.Names.Deleted) || l.sourceReplaced(was, best) {
				parts = append(parts, replacement{span, best})
			}
		}
		if len(parts) > 0 {
			m[e.File.Path] = l.rewrite(e.File, old, now, parts)
		}
	}
	return m
}

// sourceReplaced reports whether the source gave up one import or package line for the other, as a test did.
func (l *lab) sourceReplaced(was, now string) bool {
	return slices.ContainsFunc(l.Files, func(f project.File) bool {
		before, after := compare.Imports(f.Old), compare.Imports(f.New)
		return f.InSource && slices.Contains(list.Without(before, after), was) && slices.Contains(list.Without(after, before), now)
	})
}

func sharedWords(one, other map[string]int) int {
	return len(list.Where(slices.Collect(maps.Keys(one)), func(word string) bool { return other[word] > 0 }))
}

func wordSpans(text, word string) (spans []sdk.Span) {
	for from, at := 0, compare.IndexWord(text, word); at >= 0; at = compare.IndexWord(text[from:], word) {
		spans, from = append(spans, sdk.Span{Start: from + at, End: from + at + len(word)}), from+at+len(word)
	}
	return spans
}
