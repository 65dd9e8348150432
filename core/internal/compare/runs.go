// Package compare sets two test runs, or two versions of a file, side by side. It does no I/O.
package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
)

// ID is what a test is known by from run to run. Several tests may share one.
type ID struct{ Suite, Name string }

// IDOf returns a test's id.
func IDOf(t result.Test) ID { return ID{t.Suite, t.Name} }

// Names lists the tests' names.
func Names(tests []result.Test) []string {
	return list.Map(tests, func(t result.Test) string { return t.Name })
}

// Has reports whether one of the tests has t's id.
func Has(tests []result.Test, t result.Test) bool {
	return slices.ContainsFunc(tests, func(other result.Test) bool { return IDOf(other) == IDOf(t) })
}

// Tally counts the tests of one id.
type Tally struct{ Passed, Failed, Skipped int }

// Ran leaves out the skips.
func (t Tally) Ran() int { return t.Passed + t.Failed }

// Run is a test run, indexed for comparing it with another.
type Run struct {
	Tests map[ID]Tally
	Whole bool // it went through to its end
	Named bool // and it names every test that ran, not only the failures
}

// Index takes nil for a run that there was not.
func Index(run *result.Suite) Run {
	r := Run{Tests: map[ID]Tally{}}
	if run == nil {
		return r
	}
	listed := len(run.Failures)
	for _, t := range run.Tests {
		n := r.Of(t)
		switch t.Status {
		case result.Passed:
			n.Passed++
			listed++
		case result.Skipped:
			n.Skipped++
		}
		r.Tests[IDOf(t)] = n
	}
	for _, t := range run.Failures {
		n := r.Of(t)
		n.Failed++
		r.Tests[IDOf(t)] = n
	}
	r.Whole = !slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind != result.RunCoverage })
	r.Named = r.Whole && run.Counted && listed >= run.Passed+run.Failed
	return r
}

// HasError reports whether a run ended in one of these kinds of error.
func HasError(run *result.Suite, kinds ...string) bool {
	return slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return slices.Contains(kinds, e.Kind) })
}

// Of counts the tests of t's id.
func (r Run) Of(t result.Test) Tally { return r.Tests[IDOf(t)] }

// Lists reports whether the run names a test of t's id.
func (r Run) Lists(t result.Test) bool {
	_, listed := r.Tests[IDOf(t)]
	return listed
}

// Passed reports whether a test of t's id passed. It goes by its absence from
// the failures where a run names only those.
func (r Run) Passed(t result.Test) bool {
	return r.Of(t).Passed > 0 || (!r.Lists(t) && r.Whole && !r.Named)
}

// OnlyPasses reports whether the run names a test of t's id that passed, and none that failed.
func (r Run) OnlyPasses(t result.Test) bool { return r.Of(t).Passed > 0 && r.Of(t).Failed == 0 }

// Mended lists the failures of an earlier run that are gone from this one.
func Mended(earlier, now *result.Suite) []result.Test {
	if earlier = Follow(earlier, now); earlier == nil {
		return nil
	}
	was, is := Index(earlier), Index(now)
	return list.Where(earlier.Failures, func(t result.Test) bool { return is.Of(t).Failed < was.Of(t).Failed })
}

// Swapped lists the tests that have begun to fail while a namesake was mended, which no tally shows. Namesakes
// are paired in their order if they are as many as before. That may have changed, so the message or its line must be new too.
func Swapped(earlier, now *result.Suite) (broken []result.Test) {
	if earlier == nil || len(now.Failures) == 0 {
		return nil
	}
	was, is := byID(earlier.Tests), byID(now.Tests)
	for _, failure := range now.Failures {
		old, same := was[IDOf(failure)], is[IDOf(failure)]
		saysTheSame := func(t result.Test) bool {
			isOnSameLine := *cmp.Or(t.Line, new(0)) == *cmp.Or(failure.Line, new(0))
			return t.Status == result.Failed && isOnSameLine && *cmp.Or(t.Message, new("")) == *cmp.Or(failure.Message, new(""))
		}
		at := slices.IndexFunc(same, saysTheSame)
		arePaired := len(old) > 1 && len(old) == len(same) && at >= 0
		if arePaired && old[at].Status == result.Passed && !slices.ContainsFunc(old, saysTheSame) {
			broken = append(broken, failure)
		}
	}
	return broken
}

func byID(tests []result.Test) map[ID][]result.Test {
	grouped := map[ID][]result.Test{}
	for _, t := range tests {
		grouped[IDOf(t)] = append(grouped[IDOf(t)], t)
	}
	return grouped
}

// Follow returns earlier, with each test under the id that it has in now. A test
// may have moved to another file or package, or have a time or a random number in its name.
func Follow(earlier, now *result.Suite) *result.Suite {
	if earlier == nil || !Index(now).Named {
		return earlier
	}
	earlier = follow(earlier, now, func(id ID) ID { return ID{Name: id.Name} })
	return follow(earlier, now, func(id ID) ID { return ID{id.Suite, caseShape(id.Name)} })
}

// follow pairs each test that has gone with one that has come and has the same key.
func follow(earlier, now *result.Suite, key func(ID) ID) *result.Suite {
	was, is := Index(earlier), Index(now)
	arrived := map[ID][]ID{}
	for _, t := range now.Tests {
		if !was.Lists(t) {
			id := IDOf(t)
			arrived[key(id)], was.Tests[id] = append(arrived[key(id)], id), Tally{}
		}
	}
	if len(arrived) == 0 {
		return earlier
	}
	moved, moves := *earlier, map[ID]ID{}
	withNewID := func(t result.Test) result.Test {
		id := IDOf(t)
		_, isPaired := moves[id]
		if candidates := arrived[key(id)]; len(candidates) > 0 && !isPaired && !is.Lists(t) {
			moves[id], arrived[key(id)] = candidates[0], candidates[1:]
		}
		if to, hasMoved := moves[id]; hasMoved {
			t.Suite, t.Name = to.Suite, to.Name
		}
		return t
	}
	moved.Tests, moved.Failures = list.Map(earlier.Tests, withNewID), list.Map(earlier.Failures, withNewID)
	return &moved
}

// caseShape is the Shape of a name that may be made anew on each run: one with a
// long number in it. "test_1" and "test_2" are simply two tests.
func caseShape(name string) string {
	const longNumber = 4
	if len(list.Where([]rune(name), unicode.IsDigit)) < longNumber {
		return name
	}
	return Shape(name)
}

// Shape replaces each word that holds a digit, such as a time or an id.
func Shape(name string) string {
	var shape strings.Builder
	for name != "" {
		end := strings.IndexFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		if end < 0 {
			end = len(name)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(name)
		}
		if word := name[:end]; strings.ContainsFunc(word, unicode.IsDigit) {
			shape.WriteByte(0)
		} else {
			shape.WriteString(word)
		}
		name = name[end:]
	}
	return shape.String()
}
