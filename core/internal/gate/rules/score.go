package rules

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// passCount is a run with its known failures left out.
type passCount struct {
	passed, failed int64
	failing        []result.Test
	excused        []string
}

func (e *Evidence) count(s Suite) passCount {
	g := passCount{passed: int64(s.Now.Passed)}
	excuses := e.excuser(s)
	// A test that has no message of its own fails only through its subtests.
	onlyExcused := map[compare.ID]bool{}
	for _, t := range s.Now.Failures {
		for _, parent := range parentsOf(t) {
			if so, seen := onlyExcused[parent]; t.Message != nil && (so || !seen) {
				onlyExcused[parent] = excuses(t)
			}
		}
	}
	for _, t := range s.Now.Failures {
		if excuses(t) || (t.Message == nil && onlyExcused[compare.IDOf(t)]) {
			g.excused = append(g.excused, t.Name)
		} else {
			g.failing = append(g.failing, t)
		}
	}
	g.failed = int64(max(s.Now.Failed-len(g.excused), len(g.failing)))
	switch {
	case len(s.Now.Errors) > 0 || (!s.Now.Counted && g.failed > 0):
		g.passed = 0
	case !s.Now.Counted:
		g.passed = 1
	}
	return g
}

// excuser tells the failures that do not count: the known ones and, in a hook, those of the baseline that nobody asked to have mended.
func (e *Evidence) excuser(s Suite) func(result.Test) bool {
	var old compare.Run
	if e.Hook && !s.BeforeInDoubt && !slices.Contains(s.Now.Adapters, config.ExitCodeAdapter) {
		old = compare.Index(compare.Follow(s.Before, &s.Now))
	}
	now, swapped := compare.Index(&s.Now), compare.Swapped(s.Before, &s.Now)
	toMend := sync.OnceValue(e.namesToMend)
	return func(t result.Test) bool {
		isOld := now.Of(t).Failed <= old.Of(t).Failed && !compare.Has(swapped, t)
		return isKnown(t, e.Gate.KnownFailures) || (isOld && !namesTest(toMend(), t))
	}
}

// parentsOf lists the tests that t would be a subtest of.
func parentsOf(t result.Test) (parents []compare.ID) {
	for i, c := range t.Name {
		if c == '/' {
			parents = append(parents, compare.ID{Suite: t.Suite, Name: t.Name[:i]})
		}
	}
	return parents
}

func (g passCount) exactRate() *big.Rat { return big.NewRat(g.passed, max(g.passed+g.failed, 1)) }

func (g passCount) rate() float64 {
	rate, _ := g.exactRate().Float64()
	return rate
}

// isKnown matches a test's name, alone or as SUITE::NAME. "*" stands for any
// text, and a test's name covers its subtests.
func isKnown(t result.Test, known []string) bool {
	matches := func(pattern string) bool { return wildcard(pattern, t.Name) || wildcard(pattern, t.Suite+"::"+t.Name) }
	return slices.ContainsFunc(known, func(pattern string) bool { return matches(pattern) || matches(pattern+"/*") })
}

func wildcard(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// MeanMeets returns the mean of scores and whether it is at least threshold.
// It computes with the decimals as written, because in floating point the mean
// of three times 0.7 is less than 0.7. No scores never meet a threshold.
func MeanMeets(scores []float64, threshold float64) (mean float64, meets bool) {
	if len(scores) == 0 {
		return 0, false
	}
	sum := new(big.Rat)
	for _, score := range scores {
		sum.Add(sum, decimal(score))
	}
	sum.Quo(sum, big.NewRat(int64(len(scores)), 1))
	mean, _ = sum.Float64()
	return mean, sum.Cmp(decimal(threshold)) >= 0
}

// decimal returns the shortest decimal that reads as f, or 0 if f is not finite.
func decimal(f float64) *big.Rat {
	if r, ok := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64)); ok {
		return r
	}
	return new(big.Rat)
}
