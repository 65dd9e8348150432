package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read/asked"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// task is what a round is judged for: its options, with the gaps filled from the task's records.
type task struct {
	Options
	id         string
	thresholds config.Mode
	baseline   *record.Baseline // nil if there is none
	past       []record.Entry[record.Round]
}

func (g *Gate) newTask(options Options) (task, error) {
	thresholds, err := g.Reader.Config.Thresholds(options.Mode)
	thresholds.MaxIterations = cmp.Or(options.MaxIterations, thresholds.MaxIterations)
	return task{Options: options, thresholds: thresholds}, cmp.Or(err, rules.CheckKind(options.Kind))
}

func (g *Gate) findTask(ctx context.Context, options Options) (task, error) {
	t, err := g.newTask(options)
	if err != nil || g.Store == nil {
		return t, err
	}
	if t.id, t.baseline, err = g.Find(ctx, t.TaskID); err != nil {
		return t, err
	}
	if t.past, err = store.List[record.Round](ctx, g.Store, t.id); err != nil || t.baseline == nil {
		return t, err
	}
	if _, inside := tree.Place(t.baseline.Place).Rel(g.Dir); !inside {
		return t, fmt.Errorf("task %q was begun in %s: go there, use another --task-id, or run verdict begin here", t.id, t.baseline.Place.Root)
	}
	t.past = slices.DeleteFunc(t.past, func(e record.Entry[record.Round]) bool { return e.Value.Baseline != t.baseline.ID })
	if approved := t.approvedBefore(); approved != nil {
		t.baseline, t.past = approved.Approved, nil
		t.baseline.Task, t.baseline.TaskKind, t.baseline.Deliverables = t.Task, t.Kind, nil
		t.baseline.Terms = g.JoinTerms(record.Terms{}, t.Terms, t.Task)
		err = g.saveBaseline(ctx, t.id, t.baseline)
	}
	for _, e := range slices.Backward(t.past) {
		t.Task = cmp.Or(t.Task, text.OrEmpty(e.Value.Judgement.Task))
		if kind := e.Value.Judgement.Kind; kind != nil && !kind.Assumed {
			t.Kind = cmp.Or(t.Kind, kind.Value)
		}
	}
	t.Task, t.Kind = cmp.Or(t.Task, t.baseline.Task), cmp.Or(t.Kind, t.baseline.TaskKind)
	if t.Deliverables == nil {
		t.Deliverables = t.baseline.Deliverables
	}
	return t, err
}

// approvedBefore returns the last PROCEED if it was for another task than this
// one, whose work then must not count again. With no baseline, nothing marks
// where this task started, so its own PROCEEDs are passed over.
func (t task) approvedBefore() *record.Round {
	for _, e := range slices.Backward(t.past) {
		j := e.Value.Judgement
		if j.Decision != result.Proceed || t.Task == "" {
			continue
		}
		if text.OrEmpty(j.Task) != t.Task {
			return &e.Value
		}
		if t.baseline != nil {
			break
		}
	}
	return nil
}

// storedTerms returns the baseline's. In a hook that may be an earlier prompt's, whose terms are over.
func (t task) storedTerms() record.Terms {
	if t.baseline == nil || t.Hook {
		return record.Terms{}
	}
	return t.baseline.Terms
}

func (t task) baseName() string {
	if t.baseline != nil {
		return rules.BaselineName
	}
	return cmp.Or(t.Base, "HEAD")
}

// count returns the number of a round on some work, and the failed rounds that lead up to it.
// The same work is the same round again if it passed, or if reviews are added.
func (t task) count(work string, answers []rules.Answer) (iteration int, earlier []record.Mark) {
	if t.baseline == nil {
		return t.Iteration, nil
	}
	var rounds []record.Entry[record.Round]
	upTo := func(n int) {
		rounds = slices.DeleteFunc(rounds, func(e record.Entry[record.Round]) bool { return e.Round >= n })
	}
	for _, e := range t.past {
		if e.Time.After(t.Since) {
			upTo(e.Round)
			rounds = append(rounds, e)
		}
	}
	iteration = max(t.Iteration, 1)
	if t.Iteration == 0 && len(rounds) > 0 {
		last := rounds[len(rounds)-1]
		iteration = last.Round + 1
		if j := last.Value.Judgement; last.Value.Mark.Tree == work && (j.Decision == result.Proceed || addsReviews(answers, j)) {
			iteration = max(last.Round, 1)
		}
	}
	upTo(iteration)
	for _, e := range rounds {
		earlier = append(earlier, e.Value.Mark)
		if e.Value.Judgement.Decision == result.Proceed {
			earlier = nil
		}
	}
	return iteration, earlier
}

func addsReviews(answers []rules.Answer, last *result.Judgement) bool {
	now := list.Where(answers, func(a rules.Answer) bool { return a.Role != config.Implementer })
	return len(now) > len(list.Where(last.Agents, func(a result.Agent) bool { return a.Role != config.Implementer }))
}

// StateTerms checks what a caller has stated, and returns it as terms.
func StateTerms(criteria, only, except []string) (record.Terms, error) {
	terms := record.Terms{Binding: len(criteria) > 0, Only: only, Except: except}
	for _, words := range criteria {
		if words = strings.Join(strings.Fields(words), " "); words == "" {
			return terms, errors.New("a --criterion is empty: say what must hold, or leave the flag out")
		}
		terms.Criteria = append(terms.Criteria, record.Criterion{Text: words})
	}
	for _, glob := range slices.Concat(only, except) {
		if !doublestar.ValidatePattern(glob) || !filepath.IsLocal(glob) || strings.HasPrefix(glob, "!") {
			return terms, fmt.Errorf("%q is no glob for --only or --except: give a path from the workspace's root, such as api/ or 'docs/**/*.md'", glob)
		}
	}
	return terms, nil
}

// JoinTerms returns the stored terms, with those that are stated now and the task's own criteria.
// Criteria are only added, so that each keeps its number, and an edit to the task's file drops none.
func (g *Gate) JoinTerms(stored, stated record.Terms, task string) record.Terms {
	terms := record.Terms{Binding: stored.Binding || stated.Binding, Only: stated.Only, Except: stated.Except}
	if len(stated.Only) == 0 {
		terms.Only = stored.Only
	}
	if len(stated.Except) == 0 {
		terms.Except = stored.Except
	}
	if g.Reader.Config.Gate.Criteria == rules.ProofOff {
		return terms
	}
	var own []record.Criterion
	if decoded, err := text.Decode([]byte(task)); err == nil {
		own = asked.Criteria(decoded, g.templates)
	}
	terms.Criteria = asked.Join(stored.Criteria, stated.Criteria, own)
	return terms
}

// templates returns the texts of the repository's forms for pull requests, issues and specs.
func (g *Gate) templates() (texts []string) {
	const name = "*{template,TEMPLATE,Template}*"
	top := cmp.Or(tree.Top(g.Root), g.Root)
	files, _ := doublestar.Glob(os.DirFS(top), "{,docs/,.github/,.gitlab/,.gitea/,.specify/}{"+name+","+name+"/*}.{md,MD,yml,yaml}") // the pattern is valid
	layout := project.Find(nil, top, nil)
	for _, file := range files {
		content, _ := layout.Text(file)
		texts = append(texts, content)
	}
	return texts
}
