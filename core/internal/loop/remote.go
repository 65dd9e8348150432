package loop

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// lookAgain bounds the delay when a signal is lost, or some script takes it first.
const lookAgain = 5 * time.Second

func remote(agents []*config.Agent) (names []string) {
	for _, a := range agents {
		if a.Remote {
			names = append(names, a.Name)
		}
	}
	return names
}

func (r *run) checkRemote(a *config.Agent) error {
	if a.Remote && r.swarm == nil {
		return fmt.Errorf(`%s: %s %s is remote, which needs Redis: set VERDICT_STORE, or add store { url = "redis://..." }`, r.cfg.Where("agent", a.Role, a.Name), a.Role, a.Name)
	}
	return nil
}

// clearSignals removes what is left from earlier. An old gate-passed would set a
// reviewer to work on an unfinished tree, and its review could arrive late enough to count.
func (r *run) clearSignals(ctx context.Context) error {
	if r.swarm == nil {
		return nil
	}
	if err := r.swarm.ClearSignals(ctx, r.id, remote(r.cfg.Agents)...); err != nil {
		return err
	}
	return r.swarm.CloseGate(ctx, r.id)
}

// withdrawGate takes back the signals of reviewers that did not come, also after
// an interrupt. It may fail, since the next round or run clears them too.
func (r *run) withdrawGate(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = r.swarm.CloseGate(ctx, r.id)
}

// signalGate says that the tests and the tree hold: once for each remote
// reviewer, since popping the signal takes it from the others.
func (r *run) signalGate(ctx context.Context, reviewers []*config.Agent) error {
	if r.swarm == nil {
		return nil
	}
	for range max(len(remote(reviewers)), 1) {
		if err := r.swarm.SignalGatePassed(ctx, r.id); err != nil {
			return err
		}
	}
	return nil
}

// heard counts the results that agents have stored. Their order, unlike the
// clocks of many machines, says which came later.
func (r *run) heard(ctx context.Context) (int, error) {
	records, err := r.gate.Store.Records(ctx, r.id, record.AgentResult{}.Kind())
	return len(records), err
}

// await waits for a remote agent's result for this round, among those stored
// after the first heard. A signal is only the cue to look.
func (r *run) await(ctx context.Context, a *config.Agent, heard int) (rules.Answer, error) {
	failed := rules.Answer{Role: a.Role, Name: a.Name}
	for end := time.Now().Add(r.timeout(a)); ; {
		results, err := store.List[record.AgentResult](ctx, r.gate.Store, r.id)
		if err != nil {
			return failed, err
		}
		if len(results) < heard {
			return failed, fmt.Errorf("the store has lost records of task %q: turn on the server's appendonly, check the tree, and start a new run", r.id)
		}
		for _, e := range slices.Backward(results[heard:]) {
			if e.Agent == a.Name && e.Round == r.iteration && e.Value.Role == a.Role {
				return r.sync(ctx, a, storedAnswer(a, e.Value.Reading, e.Value.Text, e.Value.SHA256))
			}
		}
		if !time.Now().Before(end) {
			failed.Failure = fmt.Sprintf("it timed out after %s, with no new result for --iteration %d", r.timeout(a), r.iteration)
			return failed, nil
		}
		if _, err := r.swarm.AwaitDone(ctx, r.id, a.Name, min(time.Until(end), lookAgain)); err != nil {
			return failed, err
		}
	}
}

func (r *run) sync(ctx context.Context, a *config.Agent, answer rules.Answer) (rules.Answer, error) {
	if len(a.Sync) > 0 {
		r.progress(result.Progress{Stage: "sync", Detail: a.Name})
		if _, failure := r.execute(ctx, a, a.Sync, ""); failure != "" {
			answer.Failure = "its sync command failed: " + failure
		}
	}
	return answer, ctx.Err()
}
