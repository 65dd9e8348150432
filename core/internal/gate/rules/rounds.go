package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// markOf sums up what failed, without the timings and line numbers that differ
// between two runs of the same failure.
func markOf(e *Evidence, j *result.Judgement) record.Mark {
	failures := slices.Clone(j.Feedback.PreviousFailures)
	for _, reason := range j.Reasons {
		failure := reason.Code
		if reason.Code == codes.BuildFailed.String() {
			isDigit := func(c rune) bool { return c >= '0' && c <= '9' }
			failure += strings.Join(strings.FieldsFunc(reason.Message, isDigit), "")
		}
		if reason.Code == codes.CriterionUnmet.String() { // to meet them one by one is no stall
			failure = reason.Message
		}
		failures = append(failures, failure)
	}
	for _, f := range findingsOf(j.Feedback.Findings, result.Critical) {
		failures = append(failures, f.Text)
	}
	slices.Sort(failures)
	citations := map[string]string{}
	for _, c := range e.Criteria {
		if c.Words != "" {
			citations[c.Text] = c.Words
		}
	}
	return record.Mark{Citations: citations, Tree: e.Digest, Failures: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(failures, "\x00"))))}
}

// hasHeard reports whether the agent was told of each question in this turn, or the user has been asked it.
// The agent needs no telling that it has declined a criterion.
func (e *Evidence) hasHeard(questions []record.Question) bool {
	heard := slices.Concat(e.Open, list.FlatMap(e.Earlier, func(m record.Mark) []record.Question { return m.Questions }))
	return list.All(questions, func(q record.Question) bool {
		return q.Reason.Code == codes.CriterionUnmet.String() || slices.ContainsFunc(heard, q.Is)
	})
}

// limitRounds ends a failed round's task when more rounds are not allowed, or
// would not help.
func limitRounds(e *Evidence, now record.Mark) (o Outcome) {
	if e.Iteration == 0 {
		return o
	}
	streak := func(same func(record.Mark) bool) int {
		n := 1
		for i := len(e.Earlier) - 1; i >= 0 && same(e.Earlier[i]) && len(e.Earlier[i].Slips) == 0; i-- {
			n++
		}
		return n
	}
	sameTree := streak(func(m record.Mark) bool { return m.Tree == now.Tree })
	sameFailures := streak(func(m record.Mark) bool { return m.Failures == now.Failures })
	fix := "look into it yourself, then start again with verdict begin"
	if e.Hook {
		fix = "tell the agent how to go on, or send verdict accept to keep the work as it is"
	}
	switch {
	case sameTree >= e.Gate.StallRounds:
		o.fail(codes.Stalled, fix, "%s in a row failed with the same tree", text.Count(sameTree, "round"))
	case sameFailures >= 2*e.Gate.StallRounds:
		o.fail(codes.Stalled, fix, "%s in a row had the same failures", text.Count(sameFailures, "round"))
	case e.Iteration >= e.Thresholds.MaxIterations:
		o.fail(codes.MaxIterations, fix, "round %d of %d failed", e.Iteration, e.Thresholds.MaxIterations)
	}
	return o
}

// limitCost ends a failed round's task when its money is spent.
func limitCost(e *Evidence) (o Outcome) {
	if e.OverBudget != "" {
		o.fail(codes.MaxCost, "look at the work so far, or raise max_cost and start a new run", "%s", e.OverBudget)
	}
	return o
}

// feedbackOf gathers what the next round must be told.
func feedbackOf(e *Evidence, consensus *result.Consensus) result.Feedback {
	f := result.Feedback{Timestamp: e.Time, FailingTests: []result.Test{}, Findings: []result.Finding{}}
	for _, s := range e.Suites {
		g := e.count(s)
		if f.GatePassRate == nil || g.rate() < *f.GatePassRate {
			f.GatePassRate = new(g.rate())
		}
		f.FailingTests = append(f.FailingTests, g.failing...)
	}
	f.PreviousFailures = compare.Names(f.FailingTests)
	if consensus != nil {
		f.ConsensusAverage = consensus.Average
	}
	for _, severity := range []result.Severity{result.Critical, result.Warning, result.Suggestion} {
		for _, a := range e.Answers {
			if a.Role != config.Implementer && a.Reading != nil {
				f.Findings = append(f.Findings, findingsOf(a.Reading.Findings, severity)...)
			}
		}
	}
	return f
}
