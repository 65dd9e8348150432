package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// backtest is the state of [Gate.Backtest].
type backtest struct {
	*Gate
	work       *tree.Workspace
	copy       *tree.Copy
	today      string // the snapshot that the copy is made from
	ecosystems []*sdk.Ecosystem
	command    []string
	runs       map[string]*result.Suite // by tree and suite: a commit's run is its child's baseline
}

// Backtest judges up to n recent commits in a copy of the workspace, with today's config and dependencies.
func (g *Gate) Backtest(ctx context.Context, n int, command []string) (*result.Backtest, error) {
	b := &backtest{Gate: g, command: command, runs: map[string]*result.Suite{}}
	var err error
	b.work, _, err = tree.OpenAt(ctx, g.StateDir, tree.Locate(ctx, g.Root), "HEAD")
	if errors.Is(err, tree.ErrNoBase) {
		return nil, fmt.Errorf("%s has no git commits to judge: run backtest in a repository", g.Root)
	} else if err != nil {
		return nil, err
	}
	defer b.work.Close()
	commits, err := b.work.Recent(ctx, n)
	if err != nil {
		return nil, err
	} else if len(commits) == 0 {
		return nil, errors.New("no commit here has a parent to compare with: in a shallow clone, run git fetch --unshallow")
	}
	if err := b.openCopy(ctx); err != nil {
		return nil, err
	}
	defer b.copy.Close()
	out := &result.Backtest{}
	for i, c := range commits {
		g.progress("commit", fmt.Sprintf("%d of %d, %s", i+1, len(commits), text.FirstLine(c.Message)))
		past, err := b.judge(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("commit %.12s: %w", c.ID, err)
		}
		addCommit(out, past)
	}
	return out, nil
}

func (b *backtest) openCopy(ctx context.Context) (err error) {
	if b.ecosystems, err = b.Reader.Host.Ecosystems(ctx); err != nil {
		return err
	}
	b.work.Folders = project.Folders(b.ecosystems, b.work.Place)
	if b.today, err = b.work.Snapshot(ctx); err != nil {
		return err
	}
	if b.copy, err = b.work.OpenCopy(ctx, project.Needs(b.ecosystems, b.Dir, []record.Suite{{Command: b.command}})); err != nil {
		return fmt.Errorf("cannot copy the workspace: %w", err)
	}
	return nil
}

func addCommit(out *result.Backtest, past result.PastCommit) {
	if out.Commits = append(out.Commits, past); !past.Green {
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

func (b *backtest) judge(ctx context.Context, c tree.PastCommit) (result.PastCommit, error) {
	r, err := b.open(ctx, c)
	if err != nil {
		return result.PastCommit{}, err
	}
	lab := r.newLab()
	lab.Borrow(b.copy)
	var subjects []experiment.Subject
	for _, s := range r.suites {
		if len(s.Paths) > 0 && !r.touches(s) {
			r.evidence.SuitesAside++
			continue
		}
		subject := experiment.Subject{Suite: s, Before: b.runs[fmt.Sprint(c.Parent, s)]}
		if subject.Now, err = lab.Round(ctx, s); err != nil {
			return result.PastCommit{}, err
		}
		subjects, b.runs[fmt.Sprint(c.Tree, s)] = append(subjects, subject), subject.Now
	}
	if err := r.experiment(ctx, lab, subjects); err != nil {
		return result.PastCommit{}, err
	}
	j := r.Preview()
	return result.PastCommit{
		Commit: c.ID, Subject: text.FirstLine(c.Message), Kind: j.Kind, Green: rules.TestsHold(&r.evidence), Decision: j.Decision,
		Reasons: j.Reasons, Warnings: j.Warnings, Changes: j.Changes.Files, Proof: j.Proof,
	}, nil
}

// open turns the copy into a commit's tree, and returns a round that has read the commit's change there.
func (b *backtest) open(ctx context.Context, c tree.PastCommit) (*Round, error) {
	quiet := *b.Gate
	quiet.Progress = nil
	r, err := quiet.newRound(Options{Task: c.Message, Base: c.ID + "^"})
	if err != nil {
		return nil, err
	}
	r.work, r.root, r.evidence.Task, r.evidence.Kind = b.work, b.copy.Root, c.Message, rules.KindOf(c.Message)
	sinceThen, err := b.work.Diff(ctx, b.today, c.Tree)
	if err != nil {
		return nil, err
	}
	b.copy.Beneath = nil
	for _, change := range sinceThen {
		b.copy.Beneath = append(b.copy.Beneath, tree.File{Path: change.Path, Blob: change.New})
	}
	if err := b.copy.Reset(ctx, nil); err != nil {
		return nil, err
	}
	files, err := b.work.FilesOf(ctx, c.Tree)
	if err != nil {
		return nil, err
	}
	if r.changes, err = b.work.Diff(ctx, c.Parent, c.Tree); err != nil {
		return nil, err
	}
	r.layout = project.Find(b.ecosystems, r.root, append(files, pathsOf(r.changes)...))
	if r.suites, err = b.suites(ctx, b.Root, r.layout, b.command); err != nil {
		return nil, err
	}
	r.sortChanges(ctx, nil)
	return r, r.readFiles(ctx, nil)
}
