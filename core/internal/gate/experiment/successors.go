package experiment

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
)

// successors lists the new and changed tests that can have taken an old one's place:
// its own new version, and those that have taken over what it was about.
func (l *lab) successors(old *compare.Definition) (successors []compare.Definition) {
	if old == nil {
		return nil
	}
	successors = where(l.Tests, func(d compare.Definition) bool { return d.SameName(*old) && d.File == old.File })
	isGone, lost := len(successors) == 0, old.Literals
	if !isGone {
		lost = lessAll(old.Literals, successors[0].Literals)
	}
	subjects := l.subjects(old)
	for _, e := range l.TestEdits {
		for _, d := range e.Fresh {
			gained := d.Literals
			if i := slices.IndexFunc(e.Stale, d.SameName); i >= 0 {
				gained = lessAll(gained, e.Stale[i].Literals)
			}
			tookInput := slices.ContainsFunc(gained, func(literal string) bool { return literal != "" && slices.Contains(lost, literal) })
			sameSubject := compare.Mentions(d.Text, subjects)
			standsIn := isGone && (d.Name == old.Name || sameSubject || (len(subjects) == 0 && alike(d, *old)))
			if standsIn || (tookInput && (sameSubject || len(subjects) == 0)) {
				successors = append(successors, d)
			}
		}
	}
	return successors
}

// subjects lists the functions that a test calls, under their new names: those that
// changed or, if it calls none of them, the others in the files that changed.
func (l *lab) subjects(test *compare.Definition) []string {
	var changed, beside []string
	for _, f := range l.Functions {
		changed = append(changed, f.Name())
	}
	for _, file := range l.Code() {
		if file.New != nil && file.New.Outline != nil {
			for _, f := range file.New.Outline.Functions {
				beside = append(beside, compare.ShortName(&f))
			}
		}
	}
	if called := where(changed, test.Calls); len(called) > 0 {
		return called
	}
	return where(beside, test.Calls)
}

func lessAll(items, others []string) []string {
	return where(items, func(item string) bool { return !slices.Contains(others, item) })
}

// alike reports whether two tests have most of their words in common, their names aside.
func alike(a, b compare.Definition) bool {
	one, other := compare.Words(strings.Replace(a.Text, a.Name, "", 1)), compare.Words(strings.Replace(b.Text, b.Name, "", 1))
	shared := sharedWords(one, other)
	return 3*shared >= 2*(len(one)+len(other)-shared)
}
