package experiment

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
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
func (l *Lab) runFitted(ctx context.Context, s Subject, f fitting, only []sdk.Selection) (*trial, error) {
	t, err := l.run(ctx, f.stage, s, f.tests, only)
	var missing []string
	for range mostFittings {
		if err != nil {
			return nil, err
		}
		complaint := t.loadErrors
		more := where(f.lacks, func(name string) bool {
			return compare.IndexWord(complaint, name) >= 0 && !slices.Contains(missing, name)
		})
		if len(more) == 0 {
			break
		}
		missing = append(missing, more...)
		fitted, unfit, fitErr := l.fit(ctx, f, missing)
		if fitErr != nil {
			return nil, fitErr
		}
		if t, err = l.run(ctx, f.stage, s, fitted, only); err == nil {
			t.unfit = unfit
		}
	}
	return t, err
}

// readLoadErrors returns what a trial says of the files that did not build or load, if
// any. Some runners report such a file as a failed test, which no other run has.
func (t *trial) readLoadErrors(s Subject) string {
	var messages []string
	for _, e := range t.Errors {
		if e.Kind != result.RunCoverage {
			messages = append(messages, e.Message)
		}
	}
	for _, test := range t.Failures {
		if s.now.Named && s.before.Named && !s.now.Lists(test) && !s.before.Lists(test) {
			messages = append(messages, test.Name+"\n"+messageOf(test))
		}
	}
	return strings.Join(messages, "\n")
}

func messageOf(t result.Test) string {
	if t.Message == nil {
		return ""
	}
	return *t.Message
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
func (l *Lab) fit(ctx context.Context, f fitting, missing []string) (fitted mix, unfit []compare.Definition, err error) {
	fitted = maps.Clone(f.tests)
	for _, e := range l.testEdits() {
		wanted, other := f.tests.of(e.file), f.other.of(e.file)
		if wanted == nil || !compare.Outlined(wanted, other) || !compare.Mentions(wanted.Text, missing) {
			continue
		}
		if err := fitted.fitFile(ctx, e.file, wanted, other, missing); err != nil {
			return nil, nil, err
		}
		kept := compare.Definitions(e.file.Path, fitted.of(e.file))
		unfit = append(unfit, where(compare.Definitions(e.file.Path, wanted), func(d compare.Definition) bool {
			return !slices.ContainsFunc(kept, func(k compare.Definition) bool { return k.SameName(d) && k.Text == d.Text })
		})...)
	}
	return fitted, unfit, nil
}

// fitFile starts from the wanted version, unless that uses a missing name outside its functions.
func (m mix) fitFile(ctx context.Context, f *project.File, wanted, other *sdk.Version, missing []string) error {
	wantedParts, otherParts := partsOf(wanted), partsOf(other)
	spans := slices.Clone(wanted.Outline.Comments)
	for _, p := range wantedParts {
		spans = append(spans, p.span)
	}
	usedOutside := compare.Mentions(compare.Without(wanted, sdk.Span{End: len(wanted.Text)}, spans), missing)
	if usedOutside && other == nil {
		m[f.Path] = version{}
		return nil
	}
	var inWanted, inOther []replacement
	for _, p := range wantedParts {
		twin := slices.IndexFunc(otherParts, func(o part) bool { return o.name == p.name })
		switch fits := !compare.Mentions(compare.Code(wanted, p.span), missing); {
		case fits && twin >= 0:
			inOther = append(inOther, replacement{otherParts[twin].span, textAt(wanted, p.span)})
		case !fits && twin >= 0:
			inWanted = append(inWanted, replacement{p.span, textAt(other, otherParts[twin].span)})
		case !fits:
			inWanted = append(inWanted, replacement{p.span, ""})
		}
	}
	if usedOutside {
		return m.rewrite(ctx, f, other, wanted, inOther)
	}
	return m.rewrite(ctx, f, wanted, other, inWanted)
}
