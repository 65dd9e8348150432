package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// mark sums up what failed, without the timings and line numbers that differ
// between two runs of the same failure.
func (r *ruling) mark() record.Mark {
	failures := slices.Clone(r.out.Feedback.PreviousFailures)
	for _, reason := range r.out.Reasons {
		failure := reason.Code
		if reason.Code == "build_failed" {
			failure += strings.Map(func(c rune) rune {
				if c >= '0' && c <= '9' {
					return -1
				}
				return c
			}, reason.Message)
		}
		failures = append(failures, failure)
	}
	for _, f := range r.out.Feedback.Findings {
		if f.Severity == result.Critical {
			failures = append(failures, f.Text)
		}
	}
	slices.Sort(failures)
	return record.Mark{Tree: r.Digest, Failures: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(failures, "\x00"))))}
}

// limitRounds ends a failed round's task when more rounds are not allowed, or
// would not help.
func (r *ruling) limitRounds(now record.Mark) {
	if len(r.out.Reasons) == 0 || r.abort || r.Iteration == 0 {
		return
	}
	streak := func(same func(record.Mark) bool) int {
		n := 1
		for i := len(r.Earlier) - 1; i >= 0 && same(r.Earlier[i]); i-- {
			n++
		}
		return n
	}
	sameTree := streak(func(m record.Mark) bool { return m.Tree == now.Tree })
	sameFailures := streak(func(m record.Mark) bool { return m.Failures == now.Failures })
	const fix = "look into it yourself, then start again with verdict begin"
	switch {
	case sameTree >= r.Gate.StallRounds:
		r.fail("stalled", fix, "%s in a row failed with the same tree", count(sameTree, "round"))
	case sameFailures >= 2*r.Gate.StallRounds:
		r.fail("stalled", fix, "%s in a row had the same failures", count(sameFailures, "round"))
	case r.Iteration >= r.Thresholds.MaxIterations:
		r.fail("max_iterations", fix, "round %d of %d failed", r.Iteration, r.Thresholds.MaxIterations)
	default:
		return
	}
	r.abort = true
}
