package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Preview returns the decision on the evidence so far, and records nothing.
func (r *Round) Preview() *result.Judgement {
	judgement, _ := r.decide()
	return judgement
}

func (r *Round) decide() (*result.Judgement, record.Mark) {
	e, cfg := &r.evidence, r.Reader.Config
	e.Time = time.Now().UTC().Truncate(time.Millisecond)
	e.Iteration, e.Earlier = r.count()
	j, mark := rules.Decide(e)
	j.TaskID, j.Task, j.ConfigSHA256 = r.id, text.OrNil(r.options.Task), text.OrNil(cfg.SHA256)
	j.Mode, j.Deliverables = cmp.Or(r.options.Mode, cfg.Gate.Mode), append([]string{}, r.options.Deliverables...)
	j.Kind = kindOf(r.options.Kind, r.options.Task)
	if top := tree.Top(r.root); top != "" && top != r.root {
		j.WorkspaceDir, _ = filepath.Rel(top, r.root)
	}
	return j, mark
}

// count returns this round's number, and the failed rounds that lead up to it.
// The same tree is the same round again if it passed, or if reviews are added.
func (r *Round) count() (iteration int, earlier []record.Mark) {
	iteration = r.options.Iteration
	if r.baseline == nil {
		return iteration, nil
	}
	var rounds []record.Entry[record.Round]
	upTo := func(n int) {
		rounds = slices.DeleteFunc(rounds, func(e record.Entry[record.Round]) bool { return e.Round >= n })
	}
	for _, e := range r.past {
		if e.Time.After(r.options.Since) {
			upTo(e.Round)
			rounds = append(rounds, e)
		}
	}
	if iteration == 0 && len(rounds) > 0 {
		last := rounds[len(rounds)-1]
		iteration = last.Round + 1
		if j := last.Value.Judgement; last.Value.Mark.Tree == r.evidence.Digest && (j.Decision == result.Proceed || r.addsReviews(j)) {
			iteration = last.Round
		}
	}
	iteration = max(iteration, 1)
	upTo(iteration)
	for _, e := range rounds {
		if earlier = append(earlier, e.Value.Mark); e.Value.Judgement.Decision == result.Proceed {
			earlier = nil
		}
	}
	return iteration, earlier
}

func (r *Round) addsReviews(last *result.Judgement) bool {
	more := 0
	for _, a := range r.evidence.Answers {
		if a.Role != config.Implementer {
			more++
		}
	}
	for _, a := range last.Agents {
		if a.Role != config.Implementer {
			more--
		}
	}
	return more > 0
}

// OverBudget makes a failed round the last, with this reason.
func (r *Round) OverBudget(why string) { r.evidence.OverBudget = why }

// Finish decides the round and records it. A decision that could not be
// recorded is not given.
func (r *Round) Finish(ctx context.Context) (*result.Judgement, error) {
	j, mark := r.decide()
	saved := record.Round{Judgement: j, Mark: mark, Outputs: r.outputs}
	if r.baseline != nil {
		saved.Baseline = r.baseline.ID
	}
	switch {
	case j.Decision != result.Proceed:
	case r.baseline != nil:
		approved := *r.baseline
		approved.Tree, approved.Head, approved.Outputs, approved.Suites = r.after, r.work.Head(ctx), r.outputPaths(), nil
		approved.Lints = r.lintRuns()
		runs := []result.Suite{}
		for i, s := range r.suites {
			if !r.isGone(s) {
				approved.Suites, runs = append(approved.Suites, s), append(runs, r.runs[i])
			}
		}
		if err := r.saveRuns(ctx, r.id, &approved, runs); err != nil {
			return nil, err
		}
		keepRuns(r.work, &approved, runs)
		saved.Approved = &approved
	default:
		saved.ApprovedFiles = map[string]string{}
		for _, c := range r.changes {
			saved.ApprovedFiles[c.Path] = c.New.ID
		}
	}
	if err := store.Append(ctx, r.Store, r.id, record.Entry[record.Round]{Round: r.evidence.Iteration, Value: saved}); err != nil {
		return nil, err
	}
	return j, nil
}
