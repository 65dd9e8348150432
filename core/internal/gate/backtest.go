package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// backtest is the state of [Gate.Backtest].
type backtest struct {
	site
	inCopy     *trial.Copy
	today      string // the snapshot that the copy is made from
	ecosystems []*sdk.Ecosystem
	command    []string
	runs       map[string]*result.Suite // by tree and suite: a commit's run is its child's baseline
}

// Backtest judges up to n recent commits in a copy of the workspace, with today's config and dependencies.
func (g *Gate) Backtest(ctx context.Context, n int, command []string) (*result.Backtest, error) {
	work, _, err := tree.OpenAt(ctx, g.StateDir, tree.Locate(ctx, g.Root), "HEAD")
	if errors.Is(err, tree.ErrNoBase) {
		return nil, fmt.Errorf("%s has no git commits to judge: run backtest in a repository", g.Root)
	} else if err != nil {
		return nil, err
	}
	defer work.Close()
	commits, err := work.Recent(ctx, n)
	if err != nil {
		return nil, err
	} else if len(commits) == 0 {
		return nil, errors.New("no commit here has a parent to compare with: in a shallow clone, run git fetch --unshallow")
	}
	b := &backtest{site: g.siteAt(work.Root, work), command: command, runs: map[string]*result.Suite{}}
	if b.ecosystems, err = g.Reader.Host.Ecosystems(ctx); err != nil {
		return nil, err
	}
	work.Folders = project.Folders(b.ecosystems, work.Place)
	if b.today, err = work.Snapshot(ctx); err != nil {
		return nil, err
	}
	if b.inCopy, err = b.todaysCopy(ctx); err != nil {
		return nil, err
	}
	defer b.inCopy.Close()
	out := &result.Backtest{}
	for i, c := range commits {
		g.progress("commit", fmt.Sprintf("%d of %d, %s", i+1, len(commits), text.FirstLine(c.Message)))
		x, err := b.examine(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("commit %.12s: %w", c.ID, err)
		}
		addCommit(out, c, x)
	}
	return out, nil
}

// todaysCopy has what the suites need today, since no commit's own dependencies are installed.
func (b *backtest) todaysCopy(ctx context.Context) (*trial.Copy, error) {
	files, err := b.work.FilesOf(ctx, b.today)
	if err != nil {
		return nil, err
	}
	layout := project.Find(b.ecosystems, b.work.Root, files)
	suites, err := b.findSuites(ctx, b.Root, layout, b.command)
	inCopy := b.newCopy(layout, suites, time.Now())
	inCopy.Progress = func(string, string) {} // only the commits are shown
	return inCopy, err
}

func addCommit(out *result.Backtest, c tree.PastCommit, x Examined) {
	j, _ := x.Decide()
	past := result.PastCommit{
		Commit: c.ID, Subject: text.FirstLine(c.Message), Kind: j.Kind, Green: rules.TestsHold(&x.evidence), Decision: j.Decision,
		Reasons: j.Reasons, Warnings: j.Warnings, Changes: j.Changes.Files, Proof: j.Proof,
	}
	out.Commits, out.Confinement = append(out.Commits, past), cmp.Or(j.Confinement, out.Confinement)
	if !past.Green {
		return
	}
	out.Green++
	if past.Decision != result.Proceed {
		out.Refused++
	}
	if past.Proof.Status != result.ProofNotNeeded {
		out.Owed++
	}
	if past.Proof.Status == result.Proven {
		out.Proven++
	}
}

// examine is Round.Examine for a commit, whose own tests run in the copy too.
func (b *backtest) examine(ctx context.Context, c tree.PastCommit) (x Examined, err error) {
	r, err := b.open(ctx, c)
	if err != nil {
		return x, err
	}
	x = Examined{Round: r, evidence: r.openingEvidence(), tested: tested{view: r.view}}
	if x.plan.suites, err = b.findSuites(ctx, b.Root, r.view.layout, b.command); err != nil {
		return x, err
	}
	for _, s := range x.plan.suites {
		if len(s.Paths) > 0 && !r.touches(r.view, s) {
			x.tested.aside++
			continue
		}
		own, err := b.inCopy.Run(ctx, trial.Spec{Suite: s})
		if err != nil {
			return x, err
		} else if own.HasError(trial.NotRun) {
			return x, errors.New(own.Run.Errors[0].Message)
		} else if !own.Run.Green && own.Obstacle != "" {
			x.evidence.Warnings = append(x.evidence.Warnings, rules.Warning("tests", codes.Unchecked, "allow it, and try again", "the copy may be why the tests fail: %s", own.Obstacle))
		}
		runs := rules.Runs{Now: own.Run.Suite, Before: b.runs[fmt.Sprint(c.Parent, s)]}
		x.tested.suites = append(x.tested.suites, rules.Suite{Suite: s, Runs: runs, Memory: own.Run.Memory})
		x.evidence.Confinement, b.runs[fmt.Sprint(c.Tree, s)] = own.Confinement, &own.Run.Suite
	}
	return x.study(ctx, b.inCopy)
}

// open turns the copy into a commit's tree, and returns a round that looks at it there.
func (b *backtest) open(ctx context.Context, c tree.PastCommit) (*Round, error) {
	t, taskErr := b.newTask(Options{Task: c.Message, Base: c.ID + "^"})
	sinceThen, diffErr := b.work.Diff(ctx, c.Tree, b.today)
	changes, changesErr := b.work.Diff(ctx, c.Parent, c.Tree)
	files, filesErr := b.work.FilesOf(ctx, c.Tree)
	if err := cmp.Or(taskErr, diffErr, changesErr, filesErr); err != nil {
		return nil, err
	}
	b.inCopy.Beneath = tree.Undo(sinceThen)
	root, err := b.inCopy.Prepare(ctx, nil)
	v := view{c.Tree, changes, project.Find(b.ecosystems, root, append(files, tree.Paths(changes)...))}
	b.inCopy.Runner.Layout = v.layout
	r := &Round{site: b.site, task: t, base: tree.Base{Tree: c.Parent, Commit: c.ID + "^"}, view: v}
	r.root = root
	return r, err
}
