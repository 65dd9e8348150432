// Package rules decides a round from its evidence. Its rules are pure
// functions: it does no I/O and reads no clock.
package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/testsource"
	"github.com/verdict/verdict/core/result"
)

// Evidence is all that a decision rests on.
type Evidence struct {
	Task       string
	Gate       config.Gate
	Thresholds config.Mode
	Time       time.Time

	// TolerateOld excuses the failures that the baseline had, as if they were known.
	TolerateOld bool

	Iteration int           // 0 when rounds are not counted
	Earlier   []record.Mark // the failed rounds since the last that passed, oldest first

	// Altered lists changes to the config, the test command or plugins. With any,
	// nothing was started, and there is no other evidence.
	Altered []result.Reason

	Suites    []Suite
	Changes   *result.Changes // nil when there is nothing to compare with
	Digest    string          // of the changes' content
	Edits     []testsource.Edit
	Protected []string // the protected paths that changed
	Missing   []string // the deliverables that do not exist
	Answers   []Answer
	Warnings  []result.Reason
}

// Suite holds the runs of one test command.
type Suite struct {
	Now    result.Suite
	Before *result.Suite // at the baseline; nil if unknown
	Replay *result.Suite // the tests as they were written, on the new code; nil if not needed
}

// Answer is one agent's output.
type Answer struct {
	Role, Name          string
	Reading             *result.Reading // nil if there was nothing to read
	Failure             string          // why not: a crash, a timeout, no output
	SHA256              string
	ChangedDuringReview []string // files that a reviewer or owner changed
}

// ruling collects the outcome of the checks.
type ruling struct {
	*Evidence
	out   *result.Judgement
	abort bool
}

// Decide applies every rule. The caller fills in what names the round.
func Decide(e *Evidence) (*result.Judgement, record.Mark) {
	r := &ruling{Evidence: e, out: &result.Judgement{
		Reasons: []result.Reason{}, Warnings: append([]result.Reason{}, e.Warnings...),
		Tests: []result.Suite{}, Claims: []result.Claim{}, Agents: []result.Agent{},
		Changes: e.Changes, MaxIterations: e.Thresholds.MaxIterations,
	}}
	if e.Iteration > 0 {
		r.out.Iteration = new(e.Iteration)
	}
	for _, check := range []struct {
		name string
		rule func() (result.CheckStatus, string)
	}{
		{"tests", r.tests}, {"regression", r.regression}, {"lost_tests", r.lostTests}, {"tampering", r.tampering},
		{"work", r.work}, {"agents", r.agents}, {"reviews", r.reviews}, {"owner", r.owner},
	} {
		before := len(r.out.Reasons)
		status, detail := result.CheckUnchecked, "nothing was run under an altered set-up"
		if len(e.Altered) == 0 || check.name == "tampering" {
			status, detail = check.rule()
		}
		if failed := r.out.Reasons[before:]; len(failed) > 0 {
			status, detail = result.CheckFailed, summary(failed)
		}
		r.out.Checks = append(r.out.Checks, result.Check{Name: check.name, Status: status, Detail: detail})
	}
	r.compareClaims()
	r.giveFeedback()
	mark := r.mark()
	r.limitRounds(mark)
	switch {
	case r.abort:
		r.out.Decision = result.Abort
	case len(r.out.Reasons) > 0:
		r.out.Decision = result.Iterate
	default:
		r.out.Decision = result.Proceed
	}
	for _, reason := range r.out.Reasons {
		r.out.Feedback.Reasons = append(r.out.Feedback.Reasons, firstLine(reason.Message))
	}
	return r.out, mark
}

func (r *ruling) fail(code, fix, format string, args ...any) {
	r.out.Reasons = append(r.out.Reasons, result.Reason{Code: code, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (r *ruling) warn(code, fix, format string, args ...any) {
	r.out.Warnings = append(r.out.Warnings, result.Reason{Code: code, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// failEdit is fail for the rules that allow_test_edits turns into warnings.
func (r *ruling) failEdit(code, format string, args ...any) {
	if r.Gate.AllowTestEdits {
		r.warn(code, "check that the task called for this", format, args...)
	} else {
		r.fail(code, "restore the tests and fix the code; if the task is to change tests, pass --allow-test-edits", format, args...)
	}
}

// unchecked says that a check could not be made, which a reader of warnings must learn too.
func (r *ruling) unchecked(what, why, fix string) (result.CheckStatus, string) {
	r.warn("unchecked", fix, "could not check %s: %s", what, why)
	return result.CheckUnchecked, why
}

func (r *ruling) giveFeedback() {
	f := result.Feedback{
		PreviousFailures: []string{}, Reasons: []string{}, Timestamp: r.Time,
		FailingTests: []result.Test{}, Findings: []result.Finding{},
	}
	for _, s := range r.Suites {
		g := r.gate(s)
		if f.GatePassRate == nil || g.rate() < *f.GatePassRate {
			f.GatePassRate = new(g.rate())
		}
		for _, t := range g.failing {
			f.FailingTests, f.PreviousFailures = append(f.FailingTests, t), append(f.PreviousFailures, t.Name)
		}
	}
	if r.out.Consensus != nil {
		f.ConsensusAverage = r.out.Consensus.Average
	}
	for _, severity := range []result.Severity{result.Critical, result.Warning, result.Suggestion} {
		for _, a := range r.Answers {
			if a.Role == config.Implementer || a.Reading == nil {
				continue
			}
			for _, finding := range a.Reading.Findings {
				if finding.Severity == severity {
					f.Findings = append(f.Findings, finding)
				}
			}
		}
	}
	r.out.Feedback = f
}

func summary(reasons []result.Reason) string {
	text := firstLine(reasons[0].Message)
	if len(reasons) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(reasons)-1)
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(strings.TrimSuffix(line, "; its output ends:"), ":")
}

// some lists the first few names.
func some(names []string) string {
	names = slices.Compact(slices.Clone(names))
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// these lists names as the subject of a verb, which is given for one and for many.
func these(names []string, one, many string) string {
	if some(names) == names[0] {
		return names[0] + " " + one
	}
	return some(names) + " " + many
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
