package experiment

import (
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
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
		more := where(f.lacks, func(name string) bool {
			return compare.IndexWord(o.loadErrors, name) >= 0 && !slices.Contains(missing, name)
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
	all := where(l.Functions, func(f change.Function) bool { return !f.IsSame() && (empty || f.Old != nil) })
	emptied := where(all, func(f change.Function) bool { return empty && f.IsNew() && f.CanBeEmptied() })
	// An old body may need what the change has removed. It would then fail for that reason alone.
	removed := l.Names.GoneAmong(l.Names.Removed)
	putBack := where(all, func(f change.Function) bool { return !f.IsNew() && !compare.Mentions(f.OldText(), removed) })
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
	if v == nil || v.Outline == nil {
		return nil
	}
	for _, t := range v.Outline.Tests {
		parts = append(parts, part{t.Group + " " + t.Name, t.Span})
	}
	for _, f := range v.Outline.Functions {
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
		unfit = append(unfit, where(compare.Definitions(e.File.Path, wanted), func(d compare.Definition) bool {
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
