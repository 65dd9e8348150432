package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/loop/prompt"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// unavailable says that an agent cannot work for now, so another round would not help.
type unavailable struct {
	spareable bool // a quorum may do without it
	message   string
}

func (u *unavailable) Error() string { return u.message }

// ask gets an agent's answer. An agent that fails is no error: its answer says
// so. heard is how many stored results are too old to be a remote agent's answer.
func (r *run) ask(ctx context.Context, a *config.Agent, data prompt.Data, heard int) (answer rules.Answer, err error) {
	if a.Remote {
		answer, err = r.await(ctx, a, heard)
	} else {
		answer, err = r.askTwice(ctx, a, data)
	}
	if problem := unreadable(r.cfg.Gate, answer); problem != "" && a.Role == config.Owner {
		answer.Failure = "its answer could not be read: " + problem
	}
	return answer, err
}

func (r *run) askTwice(ctx context.Context, a *config.Agent, data prompt.Data) (rules.Answer, error) {
	data.Agent = a.Name
	text, err := prompt.Write(a.Role, a.Prompt, data)
	if err != nil {
		return rules.Answer{}, fmt.Errorf("%s: %w", r.cfg.Where("agent", a.Role, a.Name, "prompt"), err)
	}
	first, err := r.callWithinQuota(ctx, a, text)
	problem := unreadable(r.cfg.Gate, first)
	if err != nil || problem == "" {
		return first, err
	}
	r.news("warning", "asking %s %s again: %s", a.Role, a.Name, problem)
	said := ""
	if first.Reading != nil {
		said = report.Clip(first.Reading.Text, 8000, 200)
	}
	if text, err = prompt.Again(a.Role, text, said, problem); err != nil {
		return first, err
	}
	second, err := r.callWithinQuota(ctx, a, text)
	second.Reading = keepVeto(first.Reading, second.Reading)
	return second, err
}

// unreadable says what an answer lacks, or "". An implementer need not say
// anything, since its work is judged on the evidence.
func unreadable(gate config.Gate, a rules.Answer) string {
	switch reading := a.Reading; {
	case a.Failure != "" || a.Role == config.Implementer:
	case reading == nil:
		return "it has no text"
	case reading.AgentError != nil:
		if reading.AgentError.Kind == string(sdk.Incomplete) {
			return reading.AgentError.Message
		}
	case a.Role == config.Reviewer:
		if lack := rules.ReviewLacks(gate, reading); lack != "" {
			return "it states no clear " + lack
		}
	case reading.Stance == nil:
		return "it states no clear decision"
	}
	return ""
}

// keepVeto returns the second reading with what the first held against the
// work. Asking for a missing score must not make a critical finding go away.
func keepVeto(first, second *result.Reading) *result.Reading {
	if first == nil || second == nil {
		return cmp.Or(second, first)
	}
	if len(second.Findings) == 0 {
		second.Findings = first.Findings
	} else if second.Count(result.Critical) == 0 {
		second.Findings = slices.Concat(first.Findings[:first.Count(result.Critical)], second.Findings)
	}
	second.Objection = cmp.Or(second.Objection, first.Objection)
	if s := first.Stance; s != nil && s.Value == result.ChangesRequested {
		second.Stance = s
	}
	if d := first.Decision; d != nil && d.Value != result.Proceed {
		second.Decision = d
	}
	return second
}

// The pause after a quota error that names no time doubles between these.
const firstPause, longestPause = time.Second, 5 * time.Minute

// callWithinQuota calls an agent until it has quota and its service is up, or quota_wait is used up.
func (r *run) callWithinQuota(ctx context.Context, a *config.Agent, text string) (rules.Answer, error) {
	left := r.cfg.Loop.QuotaWait
	for backOff := firstPause; ; backOff = min(2*backOff, longestPause) {
		answer, err := r.call(ctx, a, text)
		if err != nil || answer.Reading == nil || answer.Reading.AgentError == nil {
			return answer, err
		}
		fault := answer.Reading.AgentError
		said := report.Clip(fault.Message, 200, 1)
		switch sdk.AgentErrorKind(fault.Kind) {
		case sdk.SignIn:
			return answer, &unavailable{message: fmt.Sprintf("%s %s is not signed in (%s): sign in", a.Role, a.Name, said)}
		case sdk.Quota:
		default:
			return answer, nil
		}
		pause, until := min(backOff, left), "for more"
		if at := fault.ResetsAt; at != nil && time.Until(*at) > 0 {
			pause, until = max(pause, time.Until(*at)), "until "+at.Local().Format("2006-01-02 15:04 MST")
		}
		if left <= 0 || pause > left {
			return answer, &unavailable{spareable: true, message: fmt.Sprintf("%s %s is out of quota, or its service is down, for longer than the quota_wait of %s (%s): wait %s", a.Role, a.Name, r.cfg.Loop.QuotaWait, said, until)}
		}
		r.progress(result.Progress{Stage: "quota", Detail: fmt.Sprintf("%s waits %s: %s", a.Name, pause.Round(time.Second), said)})
		select {
		case <-ctx.Done():
			return answer, context.Cause(ctx)
		case <-time.After(pause):
			left -= pause
		}
		r.progress(result.Progress{Stage: a.Role, Detail: a.Name})
	}
}
