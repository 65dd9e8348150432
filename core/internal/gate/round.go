package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Options describe a round. All are optional.
type Options struct {
	TaskID, Task   string
	Kind           string // as it was stated; the default is the baseline's, else it is read from the task
	Deliverables   []string
	Base           string // the git revision to compare with when there is no baseline
	Mode           string
	Iteration      int
	MaxIterations  int
	AllowTestEdits bool
	Command        []string

	NoWork      []string  // files that are no work, such as the agents' answers
	TolerateOld bool      // excuse the baseline's failures
	Hook        bool      // the agent reads the fixes in a conversation
	Synced      bool      // commits from elsewhere are how the work arrives
	Since       time.Time // count only the rounds after this
}

// Round is one round being judged. Call Examine, add the answers, then Finish.
// Close it in any case.
type Round struct {
	*Gate
	options  Options
	id       string
	baseline *record.Baseline // nil if there is none
	past     []record.Entry[record.Round]

	work    *tree.Workspace // nil if there is nothing to compare with
	root    string
	base    tree.Base     // the tree to compare with
	changes []tree.Change // from base to the tree before the tests
	after   string        // the tree after the tests
	outputs []string      // what this round found to be no work

	layout *project.Layout
	files  []project.File  // the changes, once they have been read
	others map[string]bool // what only other people's commits changed; nil until it is known
	isWork map[string]bool // by path

	suites   []record.Suite
	runs     []result.Suite // by suite; the baseline's for one that was not run
	dropped  []string       // with no baseline, the projects that are gone
	moves    moves
	evidence rules.Evidence
}

// Open compares the tree and the set-up with the baseline. It starts no test, and
// no plugin that an agent has altered.
func (g *Gate) Open(ctx context.Context, options Options) (*Round, error) {
	round, err := g.newRound(options)
	if err != nil {
		return nil, err
	}
	if err := round.open(ctx); err != nil {
		return nil, errors.Join(err, round.Close())
	}
	return round, nil
}

func (g *Gate) newRound(options Options) (*Round, error) {
	cfg := g.Reader.Config
	thresholds, err := cfg.Thresholds(options.Mode)
	if err = cmp.Or(err, rules.CheckKind(options.Kind)); err != nil {
		return nil, err
	}
	thresholds.MaxIterations = cmp.Or(options.MaxIterations, thresholds.MaxIterations)
	round := &Round{Gate: g, options: options, root: g.Root, evidence: rules.Evidence{
		Gate: cfg.Gate, Thresholds: thresholds, TolerateOld: options.TolerateOld, Hook: options.Hook,
	}}
	round.evidence.Gate.AllowTestEdits = cfg.Gate.AllowTestEdits || options.AllowTestEdits
	return round, nil
}

func (r *Round) open(ctx context.Context) (err error) {
	if r.Store != nil {
		if r.id, r.baseline, err = r.Find(ctx, r.options.TaskID); err != nil {
			return err
		}
		if r.past, err = store.List[record.Round](ctx, r.Store, r.id); err != nil {
			return err
		}
	}
	if r.baseline != nil {
		err = r.openBaseline(ctx)
	} else {
		err = r.openRevision(ctx)
	}
	if err != nil {
		return err
	}
	e := &r.evidence
	if e.Task = r.options.Task; r.options.Kind != "" {
		e.Kind, e.KindStated = sdk.TaskKind(r.options.Kind), true
	} else {
		e.Kind = rules.KindOf(e.Task)
	}
	ecosystems, err := r.trustedEcosystems(ctx)
	if err != nil {
		return err
	}
	if err := r.look(ctx, ecosystems); err != nil {
		return err
	}
	if r.work != nil {
		r.outputs = r.namedOutputs()
	}
	e.Altered, e.Warnings = r.altered(), append(e.Warnings, r.unusedConfig()...)
	return nil
}

func (r *Round) openBaseline(ctx context.Context) (err error) {
	if _, inside := tree.Place(r.baseline.Place).Rel(r.Dir); !inside {
		return fmt.Errorf("task %q was begun in %s: go there, use another --task-id, or run verdict begin here", r.id, r.baseline.Place.Root)
	}
	r.past = slices.DeleteFunc(r.past, func(e record.Entry[record.Round]) bool { return e.Value.Baseline != r.baseline.ID })
	if approved := r.approvedBefore(); approved != nil {
		r.baseline, r.past = approved.Approved, nil
		r.baseline.Task, r.baseline.TaskKind, r.baseline.Deliverables = r.options.Task, r.options.Kind, nil
		if err := r.saveBaseline(ctx, r.id, r.baseline); err != nil {
			return err
		}
	}
	for _, e := range slices.Backward(r.past) {
		if task := e.Value.Judgement.Task; task != nil && r.options.Task == "" {
			r.options.Task = *task
		}
	}
	r.options.Task = cmp.Or(r.options.Task, r.baseline.Task)
	for _, e := range slices.Backward(r.past) {
		if kind := e.Value.Judgement.Kind; kind != nil && !kind.Assumed && r.options.Kind == "" {
			r.options.Kind = kind.Value
		}
	}
	r.options.Kind = cmp.Or(r.options.Kind, r.baseline.TaskKind)
	if r.options.Deliverables == nil {
		r.options.Deliverables = r.baseline.Deliverables
	}
	if r.options.Base != "" {
		r.evidence.Warnings = append(r.evidence.Warnings, result.Reason{
			Code: "base_unused", Check: "work", Message: "--base is not used, because the task has a baseline", Fix: "use a --task-id that was never begun",
		})
	}
	if r.work, err = tree.Open(ctx, r.StateDir, tree.Place(r.baseline.Place)); err != nil {
		return err
	}
	if !r.work.Owns(r.Dir) {
		return fmt.Errorf("task %q was begun in %s, and %s is another worktree or repository: run verdict begin there, or leave --task-id out", r.id, r.work.Root, tree.Top(r.Dir))
	}
	r.root, r.base = r.work.Root, tree.Base{Tree: r.baseline.Tree, Time: r.baseline.Time}
	if !r.work.Holds(ctx, r.base.Tree) {
		return fmt.Errorf("the baseline of task %q is not in %s: judge where it was begun, or run verdict begin again", r.id, r.StateDir)
	}
	return nil
}

// approvedBefore returns the last PROCEED if it was for another task than this
// one, whose work then must not count again. With no baseline, nothing marks
// where this task started, so its own PROCEEDs are passed over.
func (r *Round) approvedBefore() *record.Round {
	for _, e := range slices.Backward(r.past) {
		j := e.Value.Judgement
		if j.Decision != result.Proceed || r.options.Task == "" {
			continue
		}
		if j.Task == nil || *j.Task != r.options.Task {
			return &e.Value
		}
		if r.baseline != nil {
			break
		}
	}
	return nil
}

func (r *Round) openRevision(ctx context.Context) (err error) {
	r.work, r.base, err = tree.OpenAt(ctx, r.StateDir, tree.Locate(ctx, r.root), cmp.Or(r.options.Base, "HEAD"))
	if !errors.Is(err, tree.ErrNoBase) {
		return err
	}
	if r.options.Base != "" {
		return fmt.Errorf("--base needs a git repository, and %s is in none: run verdict begin before the agent starts", r.root)
	}
	return nil
}

func (r *Round) baseName() string {
	if r.baseline != nil {
		return rules.BaselineName
	}
	return cmp.Or(r.options.Base, "HEAD")
}

// Trusted reports whether the config, test command and plugins are as they were.
// If not, Examine and AddOutput do nothing, and the round fails.
func (r *Round) Trusted() bool { return len(r.evidence.Altered) == 0 }

// Tree returns the id of the latest snapshot, or "".
func (r *Round) Tree() string { return r.after }

// AddOutput reads an agent's output and adds it to the evidence.
func (r *Round) AddOutput(ctx context.Context, role, name string, output []byte) error {
	if !r.Trusted() {
		return nil
	}
	reading, err := r.Reader.Read(ctx, output, read.Options{})
	if err != nil && !errors.Is(err, read.ErrEmpty) {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.Add(rules.Answer{Role: role, Name: name, Reading: reading, SHA256: config.Digest(output)})
	return nil
}

// Add adds an answer that has been read already.
func (r *Round) Add(answer rules.Answer) { r.evidence.Answers = append(r.evidence.Answers, answer) }

// Close removes what the round made outside the store.
func (r *Round) Close() error {
	if r.work == nil {
		return nil
	}
	return r.work.Close()
}
