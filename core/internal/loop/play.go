package loop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// play plays one round: implementers, tests, reviewers, owner.
func (r *run) play(ctx context.Context) error {
	if err := r.clearSignals(ctx); err != nil {
		return err
	}
	reports, err := r.implement(ctx)
	if err != nil {
		return err
	}
	// A remote review that is older than this is of some other tree.
	heard, err := r.heard(ctx)
	if err != nil {
		return err
	}
	opened, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	r.doubted.Store(false)
	examined, err := opened.Examine(ctx, reports...)
	if err != nil {
		return err
	}
	if j, _ := examined.Decide(); j.Decision == result.Proceed && r.trusted() {
		if examined, err = r.review(ctx, examined, heard); err != nil {
			return err
		}
		if examined, err = r.consultOwner(ctx, examined, heard); err != nil {
			return err
		}
	}
	// The tests, a reviewer or the owner may have altered the set-up. Even if it has
	// been restored, an agent was then left out or its answer was not read.
	if opened.Trusted() && (r.doubted.Load() || !r.trusted()) {
		if opened, err = r.open(ctx); err != nil {
			return err
		}
		defer opened.Close()
		if opened.Trusted() {
			return errors.New("the config or a plugin's file changed and was restored during the review: stop what writes it, then go on with " + r.resumeCommand())
		}
		if examined, err = opened.Examine(ctx); err != nil {
			return err
		}
	}
	j, err := examined.OverBudget(r.overBudget()).Record(ctx)
	if err != nil {
		return err
	}
	return r.conclude(ctx, j)
}

// implement has the implementers work one after another, since they share a
// tree. One that finished this round before an interrupt is not asked again.
func (r *run) implement(ctx context.Context) (answers []rules.Answer, err error) {
	reports, err := store.List[record.Report](ctx, r.gate.Store, r.id)
	if err != nil {
		return nil, err
	}
	for _, a := range r.agents(config.Implementer) {
		if slices.ContainsFunc(answers, gaveUp) {
			break
		}
		if i := slices.IndexFunc(reports, func(e record.Entry[record.Report]) bool {
			return e.Value.Baseline == r.state.Baseline && e.Round == r.iteration && e.Agent == a.Name
		}); i >= 0 {
			report := reports[i].Value
			answers = append(answers, storedAnswer(a, report.Reading, report.Text, report.SHA256))
			continue
		}
		r.progress(result.Progress{Stage: a.Role, Detail: a.Name})
		answer, err := r.ask(ctx, a, r.briefing(), r.state.Heard)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
		if answer.Failure != "" {
			continue
		}
		report := record.Report{Baseline: r.state.Baseline, Reading: answer.Reading, SHA256: answer.SHA256}
		if answer.Reading != nil {
			report.Text = answer.Reading.Text
		}
		if err := save(ctx, r, a.Name, report); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// gaveUp reports whether an implementer's answer ends the run, so that no other need be paid.
func gaveUp(answer rules.Answer) bool {
	j, _ := rules.Decide(&rules.Evidence{Answers: []rules.Answer{answer}})
	return j.Decision == result.Abort
}

func storedAnswer(a *config.Agent, reading *result.Reading, text, digest string) rules.Answer {
	if reading != nil {
		reading.Text = text
	}
	return rules.Answer{Role: a.Role, Name: a.Name, Reading: reading, SHA256: digest}
}

// review asks the reviewers side by side.
func (r *run) review(ctx context.Context, round gate.Examined, heard int) (gate.Examined, error) {
	reviewers := r.agents(config.Reviewer)
	if err := r.signalGate(ctx, reviewers); err != nil || len(reviewers) == 0 {
		return round, err
	}
	names := make([]string, len(reviewers))
	for i, a := range reviewers {
		names[i] = a.Name
	}
	r.progress(result.Progress{Stage: config.Reviewer, Detail: strings.Join(names, ", ")})
	briefing := r.reviewBriefing(round)
	answers := make([]rules.Answer, len(reviewers))
	// As many as the quorum can spare may be unavailable without stopping the run.
	spare := 0
	if quorum := r.cfg.Gate.Quorum; quorum != nil {
		spare = len(reviewers) - *quorum
	}
	group, asking := errgroup.WithContext(ctx)
	for i, a := range reviewers {
		group.Go(func() (err error) {
			answers[i], err = r.ask(asking, a, briefing, heard)
			r.mu.Lock()
			defer r.mu.Unlock()
			if u, ok := errors.AsType[*unavailable](err); ok && u.spareable && spare > 0 {
				spare--
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	if len(remote(reviewers)) > 0 && (err != nil || slices.ContainsFunc(answers, func(a rules.Answer) bool { return a.Failure != "" })) {
		r.withdrawGate(ctx)
	}
	if err != nil {
		return round, err
	}
	round, moved, err := round.LookAgain(ctx)
	if len(moved) > 0 && len(reviewers) > 1 {
		moved[0] += " (unless a reviewer beside it did)"
	}
	for i := range answers {
		answers[i].ChangedDuringReview = moved
	}
	return round.With(answers...), err
}

func (r *run) consultOwner(ctx context.Context, round gate.Examined, heard int) (gate.Examined, error) {
	owners := r.agents(config.Owner)
	if len(owners) == 0 || !r.trusted() {
		return round, nil
	}
	trail, err := report.Load(ctx, r.gate.Store, r.id)
	if err != nil {
		return round, err
	}
	r.progress(result.Progress{Stage: config.Owner, Detail: owners[0].Name})
	answer, err := r.ask(ctx, owners[0], r.ownerBriefing(round, trail.Audit(r.cfg)), heard)
	if err != nil {
		return round, err
	}
	round, answer.ChangedDuringReview, err = round.LookAgain(ctx)
	return round.With(answer), err
}
