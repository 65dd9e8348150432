package experiment

import (
	"cmp"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const (
	mostSideBySide = 4  // runs, each of which may need the suite's memory
	mostNamed      = 40 // tests in one command; beyond that their files are named
)

// share is one run: some alterations, and for each the tests that reach it and none of the others.
type share struct {
	trails []*trail
	tests  [][]sdk.Selection
}

// alter tries each reached probe on the tests that reach it, until one fails or the time is up.
func (s *survey) alter() {
	width := 1
	if s.canOverlap {
		width = min(runtime.NumCPU(), mostSideBySide)
	}
	for {
		waiting := list.Where(s.trails, func(t *trail) bool { return t.isReady() && s.clock.allows(t) })
		if len(waiting) == 0 || s.ctx.Err() != nil {
			return
		}
		var shares []share
		var jobs []trial.Job
		for len(waiting) > 0 && len(shares) < width {
			var next share
			next, waiting = takeShare(waiting, len(waiting)-(width-len(shares)-1))
			shares, jobs = append(shares, next), append(jobs, s.jobFor(next))
		}
		for i, r := range s.runAltered(jobs...) {
			s.record(shares[i], jobs[i], r)
		}
	}
}

// takeShare takes the first trail, and up to most in all that can run with it.
func takeShare(waiting []*trail, most int) (taken share, left []*trail) {
	for _, t := range waiting {
		tests := taken.testsFor(t)
		if len(taken.trails) == 0 || (len(tests) > 0 && len(taken.trails) < most) {
			taken.trails, taken.tests = append(taken.trails, t), append(taken.tests, tests)
		} else {
			left = append(left, t)
		}
	}
	return taken, left
}

// testsFor returns the tests with which a trail can join, or nil. Most alterations are noticed by any
// test that reaches them. So a first attempt takes only a few, and a later one all that are left.
func (sh share) testsFor(t *trail) []sdk.Selection {
	const few = 4
	for i, other := range sh.trails {
		if t.isAlone || other.isAlone || slices.ContainsFunc(sh.tests[i], t.isReachedBy) {
			return nil
		}
	}
	free := list.Where(t.untried, func(test sdk.Selection) bool {
		return !slices.ContainsFunc(sh.trails, func(other *trail) bool { return other.isReachedBy(test) })
	})
	if t.attempts == 0 {
		return free[:min(len(free), few)]
	} else if len(free) < len(t.untried) {
		return nil
	}
	return free
}

func (t *trail) isReachedBy(test sdk.Selection) bool {
	if test.Name == "" {
		return t.hasReacher(func(other sdk.Selection) bool { return other.File == test.File })
	}
	return t.reachers[test] || t.reachers[sdk.Selection{File: test.File}]
}

func (t *trail) hasReacher(matches func(sdk.Selection) bool) bool {
	for test := range t.reachers {
		if matches(test) {
			return true
		}
	}
	return false
}

func (s *survey) jobFor(sh share) trial.Job {
	// A test that fails anyway would end the run too early, and so would another alteration's.
	isSingle := len(sh.tests) <= 1
	job := trial.Job{Only: slices.Concat(sh.tests...), Bail: isSingle && s.control.Run.Failed == 0}
	job.Alter = list.Map(sh.trails, func(t *trail) int { return t.number })
	if slices.Contains(job.Only, anyTest) {
		job.Only = nil
	} else if len(job.Only) > mostNamed || s.byFile {
		for i := range job.Only {
			job.Only[i].Name = ""
		}
	}
	slices.SortFunc(job.Only, func(a, b sdk.Selection) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name)) })
	job.Only = slices.Compact(job.Only)
	return job
}

// record notes what a run says of each of its alterations. Where that is not plain, the alteration is tried again alone.
func (s *survey) record(sh share, job trial.Job, r trial.Result) {
	failures, isKnown := s.failuresIn(r)
	needOthers := len(failures) > 0 && !s.passAlone(job.Only)
	if needOthers && !s.byFile {
		s.byFile = true // and they are all tried again
		return
	}
	isKnown = isKnown && !needOthers
	blamed, isPlain := sh.blame(failures)
	isWhole := compare.Index(&r.Run.Suite).Whole
	for i, t := range sh.trails {
		tookPlace := slices.ContainsFunc(r.Hits, func(hit trial.Hit) bool { return hit.Probe == t.number && !hit.IsStray })
		isCutShort := len(blamed[i]) == 0 && (!isPlain || !isWhole)
		if len(sh.trails) > 1 && (isCutShort || !isKnown || !tookPlace) {
			t.isAlone = true
			continue
		}
		t.attempts++
		t.untried = list.Where(t.untried, func(test sdk.Selection) bool { return job.Only != nil && !slices.Contains(sh.tests[i], test) })
		if isKnown && tookPlace {
			t.noticers, t.tookPlace = blamed[i], true
		}
		t.isSettled = job.Only == nil && isKnown && len(failures) == 0
	}
}

// passAlone reports whether some tests pass with nothing altered. One may need another to run before it.
// The run takes nothing from the clock, so that it costs no line its turn.
func (s *survey) passAlone(only []sdk.Selection) bool {
	key := fmt.Sprint(only)
	if !s.passesAlone[key] {
		failures, _ := s.failuresIn(s.runJobs(s.tree, trial.Usual{}, trial.Job{Only: only}).Jobs[0])
		s.passesAlone[key] = len(failures) == 0
	}
	return s.passesAlone[key]
}

// blame gives each alteration the failures of its own tests. isPlain says that every failure is of exactly one.
func (sh share) blame(failures []result.Test) (blamed [][]result.Test, isPlain bool) {
	if len(sh.trails) == 1 {
		return [][]result.Test{failures}, true
	}
	blamed, isPlain = make([][]result.Test, len(sh.trails)), true
	for _, failure := range failures {
		var suspects []int
		for i, t := range sh.trails {
			if t.hasReacher(func(test sdk.Selection) bool { return isSelected(failure, test) }) {
				suspects = append(suspects, i)
			}
		}
		if len(suspects) == 1 {
			blamed[suspects[0]] = append(blamed[suspects[0]], failure)
		} else {
			isPlain = false
		}
	}
	return blamed, isPlain
}

func isSelected(test result.Test, selection sdk.Selection) bool {
	if namesFile := path.Ext(test.Suite) == path.Ext(selection.File); namesFile && path.Base(test.Suite) != path.Base(selection.File) {
		return false
	}
	if selection.Name != "" {
		return compare.HasWord(test.Name, selection.Name)
	}
	return strings.HasSuffix(test.Suite, selection.File) || strings.HasSuffix(text.OrEmpty(test.File), selection.File)
}
