package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Options describe a round. All are optional.
type Options struct {
	TaskID, Task   string
	Kind           string // as it was stated; the default is the baseline's, else it is read from the task
	Deliverables   []string
	Terms          record.Terms // as they were stated; they add to the baseline's
	Base           string       // the git revision to compare with when there is no baseline
	Mode           string
	Iteration      int
	MaxIterations  int
	AllowTestEdits bool
	Command        []string

	NoWork     []string          // files that are no work, such as the agents' answers
	TaskFile   string            // holds the task; it is no work if it is new
	Hook       bool              // the agent reads the fixes in a conversation, and the baseline's failures are excused
	MayIdle    bool              // no change is required, as in a plan, or once a person has made the work the baseline
	Open       []record.Question // what the user has been asked, and has not settled
	LeftBehind bool              // the agent is in another folder now, so the reasons name this one
	Synced     bool              // commits from elsewhere are how the work arrives
	PromptTree string            // the snapshot at a hook's prompt
	Since      time.Time         // count only the rounds after this
}

// Round is a workspace that has been compared with its baseline, and not yet tested. Nothing in it changes. Close it.
type Round struct {
	site
	task
	base    tree.Base
	view    view
	altered []result.Reason
}

// Open compares the tree and the set-up with the baseline. It starts no test, and
// no plugin that an agent has altered.
func (g *Gate) Open(ctx context.Context, options Options) (*Round, error) {
	t, err := g.findTask(ctx, options)
	if err != nil {
		return nil, err
	}
	t.Terms = g.JoinTerms(t.storedTerms(), t.Terms, t.Task)
	work, base, err := g.findBase(ctx, t)
	if err != nil {
		return nil, err
	}
	r := &Round{site: g.siteAt(g.Root, work), task: t, base: base}
	if work != nil {
		r.site = g.siteAt(work.Root, work)
	}
	ecosystems, err := r.trustedEcosystems(ctx)
	if err == nil {
		r.view, err = r.look(ctx, ecosystems)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.altered = r.alteredSetUp(r.view.changes)
	return r, nil
}

// findBase gives no workspace if there is nothing to compare with.
func (g *Gate) findBase(ctx context.Context, t task) (work *tree.Workspace, base tree.Base, err error) {
	if t.baseline == nil {
		work, base, err = tree.OpenAt(ctx, g.StateDir, tree.Locate(ctx, g.Root), t.baseName())
		if !errors.Is(err, tree.ErrNoBase) {
			return work, base, err
		} else if t.Base != "" {
			return nil, base, fmt.Errorf("--base needs a git repository, and %s is in none: run verdict begin before the agent starts", g.Root)
		}
		return nil, base, nil
	}
	switch work, err = tree.Open(ctx, g.StateDir, tree.Place(t.baseline.Place)); {
	case err != nil:
	case !work.Owns(g.Dir):
		err = fmt.Errorf("task %q was begun in %s, and %s is another worktree or repository: run verdict begin there, or leave --task-id out", t.id, work.Root, tree.Top(g.Dir))
	case !work.Holds(ctx, t.baseline.Tree):
		err = fmt.Errorf("the baseline of task %q is not in %s: judge where it was begun, or run verdict begin again", t.id, g.StateDir)
	}
	return work, tree.Base{Tree: t.baseline.Tree, Commit: t.baseline.Head, Time: t.baseline.Time}, err
}

// Trusted reports whether the config and the plugins are as they were. If not, nothing is run or read, and the round fails.
func (r *Round) Trusted() bool { return len(r.altered) == 0 }

// Tree returns the id of the round's snapshot, or "".
func (r *Round) Tree() string { return r.view.tree }

// Output is what an agent printed.
type Output struct {
	Role, Name string
	Content    []byte
}

// Judge reads the agents' outputs, examines the round, and records its decision.
func (r *Round) Judge(ctx context.Context, outputs ...Output) (*result.Judgement, error) {
	var answers []rules.Answer
	for _, o := range outputs {
		if !r.Trusted() {
			break
		}
		reading, err := r.Reader.Read(ctx, o.Content, read.Options{})
		if err != nil && !errors.Is(err, read.ErrEmpty) {
			return nil, fmt.Errorf("%s: %w", o.Name, err)
		}
		answers = append(answers, rules.Answer{Role: o.Role, Name: o.Name, Reading: reading, SHA256: config.Digest(o.Content)})
	}
	examined, err := r.Examine(ctx, answers...)
	if err != nil {
		return nil, err
	}
	return examined.Record(ctx)
}

// Close removes what the round made outside the store.
func (r *Round) Close() error {
	if r.work == nil {
		return nil
	}
	return r.work.Close()
}

func (r *Round) fromDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}
