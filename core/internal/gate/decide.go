package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// With adds agents' answers to the evidence.
func (x Examined) With(answers ...rules.Answer) Examined {
	x.evidence.Answers = slices.Concat(x.evidence.Answers, answers)
	return x
}

// OverBudget makes a failed round the last, with this reason.
func (x Examined) OverBudget(why string) Examined {
	x.evidence.OverBudget = why
	return x
}

// LookAgain lists the files that have changed since the tests ran, or since the last
// look. What running the tests again would write is left out.
func (x Examined) LookAgain(ctx context.Context) (Examined, []string, error) {
	after, wrote, err := x.written(ctx, x.tested.after)
	x.tested.after = after
	return x, x.sieve(x.tested.layout, x.tested.outputs).Unexpected(tree.Paths(wrote)), err
}

// Patch returns the work as a unified diff of at most limit bytes, and counts the files that did not fit.
func (x Examined) Patch(limit int) (patch string, leftOut int) { return x.set.Patch(limit) }

// Decide returns the decision on the evidence so far, and records nothing.
func (x Examined) Decide() (*result.Judgement, record.Mark) {
	e, cfg := x.evidence, x.Reader.Config
	e.Time = time.Now().UTC().Truncate(time.Millisecond)
	e.Iteration, e.Earlier = x.count(e.Digest, e.Answers)
	j, mark := rules.Decide(&e)
	for i := range j.Reasons {
		if x.LeftBehind {
			j.Reasons[i].Message = "in " + x.root + ": " + j.Reasons[i].Message
		}
	}
	j.TaskID, j.Task, j.ConfigSHA256 = x.id, text.OrNil(x.Task), text.OrNil(cfg.SHA256)
	j.Mode, j.Deliverables, j.Kind = cmp.Or(x.Mode, cfg.Gate.Mode), append([]string{}, x.Deliverables...), kindOf(x.Kind, x.Task)
	if top := tree.Top(x.root); top != "" && top != x.root {
		j.WorkspaceDir, _ = filepath.Rel(top, x.root)
	}
	return j, mark
}

// Record decides the round and stores it. A decision that could not be stored is not given.
func (x Examined) Record(ctx context.Context) (_ *result.Judgement, err error) {
	j, mark := x.Decide()
	if x.set != nil {
		j.Diff = diffOf(x.set.Files, secret.Own())
	}
	for i, q := range mark.Questions {
		mark.Questions[i].Edits = x.editsBehind(q)
	}
	saved := record.Round{Judgement: j, Mark: mark, Outputs: append(x.namedOutputs(), x.tested.outputs...)}
	if x.baseline != nil {
		saved.Baseline = x.baseline.ID
	}
	switch {
	case j.Decision == result.Proceed && x.baseline != nil:
		saved.Approved, err = x.asBaseline(ctx)
	case j.Decision == result.Proceed:
		saved.ApprovedFiles = map[string]string{}
		for _, c := range x.tested.changes {
			saved.ApprovedFiles[c.Path] = c.New.ID
		}
	case x.Hook && x.baseline != nil && x.set != nil:
		saved.Shown, err = x.asBaseline(ctx)
	}
	if err == nil {
		err = store.Append(ctx, x.Store, x.id, record.Entry[record.Round]{Round: *cmp.Or(j.Iteration, new(0)), Value: saved})
	}
	if err != nil {
		return nil, err
	}
	return j, nil
}

// asBaseline stores the round's runs, and returns the baseline that the next task starts from.
func (x Examined) asBaseline(ctx context.Context) (*record.Baseline, error) {
	t, next := x.tested, *x.baseline
	next.Tree, next.Head, next.Outputs, next.Lints, next.Suites = t.after, x.work.Head(ctx), x.sieve(t.layout, t.outputs).Outputs, t.lints, nil
	next.Types = x.nextTypes()
	runs := []result.Suite{}
	for i, s := range x.plan.suites {
		if !isGone(s, t.layout, x.plan.moves) {
			next.Suites, runs = append(next.Suites, s), append(runs, t.runs[i])
		}
	}
	keepRuns(x.work, &next, runs)
	return &next, x.saveRuns(ctx, x.id, &next, runs)
}
