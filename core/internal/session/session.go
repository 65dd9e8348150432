// Package session follows a conversation with an agent through its hooks: which baseline
// each turn has, and what work is still unapproved.
package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
)

// Hook is a gate as a conversation uses it.
type Hook struct{ *gate.Gate }

// session is a conversation with an agent, as its hooks have recorded it. Its
// turns are in the local store, since they name this machine's folders and snapshots.
type session struct {
	id    string
	store store.Store
	turns []record.Turn // oldest first
	last  time.Time     // of the latest one
}

func (g Hook) loadSession(ctx context.Context, id string) (*session, error) {
	entries, err := store.List[record.Turn](ctx, g.Local, id)
	s := &session{id: id, store: g.Local}
	for _, e := range entries {
		turn := e.Value
		if turn.Task == "" { // the first release stored neither
			turn.Task, turn.Began = id, e.Time
		}
		s.turns, s.last = append(s.turns, turn), e.Time
	}
	return s, err
}

func (s *session) save(ctx context.Context, turn record.Turn) error {
	turn.Head = tree.Head(ctx, turn.Root)
	s.turns = append(s.turns, turn)
	return store.Append(ctx, s.store, s.id, record.Entry[record.Turn]{Value: turn})
}

// current returns the latest state, which is zero for a session without a prompt.
func (s *session) current() record.Turn {
	if len(s.turns) == 0 {
		return record.Turn{}
	}
	return s.turns[len(s.turns)-1]
}

// isIn reports whether the gate's folder belongs to the workspace at root, and
// not to a worktree or repository inside it.
func (g Hook) isIn(root string) bool {
	_, inside := tree.Place{Root: root}.Rel(g.Dir)
	return inside && tree.Top(g.Dir) == tree.Top(root)
}

// lastIn returns the session's latest state in a gate's workspace, or nil.
func (s *session) lastIn(g Hook) *record.Turn {
	for _, turn := range slices.Backward(s.turns) {
		if turn.Root == "" || g.isIn(turn.Root) {
			return &turn
		}
	}
	return nil
}

// taskIn names the session's task in a gate's workspace. The first has the session's own name.
func (s *session) taskIn(g Hook) string {
	if len(s.turns) == 0 || s.turns[0].Root == "" || g.isIn(s.turns[0].Root) {
		return s.id
	}
	return s.id + "@" + gate.DefaultTask(g.Root)
}

// turnIn returns the current turn as it stands in a gate's workspace. In one that
// the agent has only now entered it is too late for a baseline, so the work is
// compared with the commit that was checked out there at the prompt.
func (s *session) turnIn(ctx context.Context, g Hook) record.Turn {
	turn, here := s.current(), s.lastIn(g)
	switch {
	case len(s.turns) == 0:
		return record.Turn{Task: s.id, Root: g.Root}
	case here == nil:
		here = &record.Turn{Task: s.taskIn(g), Root: g.Root, Base: tree.HeadAt(ctx, g.Root, turn.Began)}
	}
	turn.Task, turn.Root, turn.Base, turn.Tree, turn.Accepted, turn.Open = here.Task, cmp.Or(here.Root, g.Root), here.Base, here.Tree, here.Accepted, here.Open
	return turn
}

func isUnapproved(turn *record.Turn) bool { return turn != nil && !turn.Idle && !turn.Approved }

// openWork returns the turn whose unapproved work is in this workspace, or nil.
// It may be another session's, unless somebody has committed or switched branches since.
func (g Hook) openWork(ctx context.Context, s *session) (*record.Turn, error) {
	turn := s.lastIn(g)
	if !isUnapproved(turn) {
		latest, err := g.latestSession(ctx, g.wasVisitedBy)
		if err != nil || latest == nil {
			return nil, err
		}
		if turn = latest.lastIn(g); !isUnapproved(turn) || turn.Head != tree.Head(ctx, g.Root) {
			return nil, nil
		}
	}
	_, baseline, err := g.Find(ctx, turn.Task)
	hasStart := turn.Base != "" || (baseline != nil && g.isIn(baseline.Place.Root))
	if err != nil || !hasStart {
		return nil, err
	}
	return turn, nil
}

func (g Hook) wasVisitedBy(s *session) bool {
	turn := s.lastIn(g)
	return turn != nil && turn.Root != ""
}

// latestSession returns the most recently active session that is wanted, or nil.
func (g Hook) latestSession(ctx context.Context, wanted func(*session) bool) (latest *session, err error) {
	tasks, err := g.Local.Tasks(ctx)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		// A task is also active when another session judges a round of it.
		if latest != nil && task.Last.Before(latest.last) {
			break
		}
		s, err := g.loadSession(ctx, task.ID)
		if err != nil {
			return nil, err
		}
		if isNewer := latest == nil || s.last.After(latest.last); isNewer && wanted(s) {
			latest = s
		}
	}
	return latest, nil
}

// worktreeWithWork finds where an agent worked without moving its session there:
// in a changed worktree that was made in this turn and is nobody else's. With
// orOlder, one that the session has used in an earlier turn counts too.
func (g Hook) worktreeWithWork(ctx context.Context, s *session, orOlder bool) *Hook {
	atPrompt := s.current().Worktrees
	if len(atPrompt) == 0 {
		return nil
	}
	for _, top := range tree.Checkouts(ctx, g.Root) {
		other := g.inWorktree(top)
		isOld := slices.Contains(atPrompt, top)
		if other == nil || (isOld && !orOlder) {
			continue
		}
		user, err := other.latestSession(ctx, other.wasVisitedBy)
		isOwn := user != nil && user.id == s.id
		isNew := err == nil && user == nil && !isOld
		if (isOwn || isNew) && other.hasWork(ctx, s.turnIn(ctx, *other)) {
			return other
		}
	}
	return nil
}

// inWorktree returns the gate for this workspace in another worktree, or nil if that lacks it.
func (g Hook) inWorktree(top string) *Hook {
	rel, _ := filepath.Rel(tree.Top(g.Root), g.Root)
	return g.at(filepath.Join(top, rel))
}

func (g Hook) at(root string) *Hook {
	if _, err := os.Stat(root); err != nil || root == g.Root {
		return nil
	}
	other := *g.Gate
	other.Dir, other.Root = root, root
	return &Hook{&other}
}

// leftBehind returns the other workspaces that this turn has been in, and has left work in.
func (g Hook) leftBehind(ctx context.Context, s *session) (others []Hook) {
	seen := map[string]bool{}
	for _, turn := range s.turns {
		if !turn.Began.Equal(s.current().Began) || turn.Root == "" || g.isIn(turn.Root) || seen[turn.Root] {
			continue
		}
		seen[turn.Root] = true
		// Another repository has a config of its own.
		isSameRepository := slices.Contains(tree.Checkouts(ctx, g.Root), tree.Top(turn.Root))
		if other := g.at(turn.Root); isSameRepository && other != nil && other.hasWork(ctx, s.turnIn(ctx, *other)) {
			others = append(others, *other)
		}
	}
	return others
}

func (g Hook) hasWork(ctx context.Context, turn record.Turn) bool {
	round, err := g.openTurn(ctx, turn, Ending{})
	if err != nil {
		return false
	}
	defer round.Close()
	return round.HasWorkSince(ctx, "")
}

// LastTurn returns when a session whose name has a prefix was last active in
// this workspace, or the zero time.
func (g Hook) LastTurn(ctx context.Context, prefix string) (time.Time, error) {
	s, err := g.latestSession(ctx, func(s *session) bool { return strings.HasPrefix(s.id, prefix) && g.wasVisitedBy(s) })
	if s == nil {
		return time.Time{}, err
	}
	return s.last, nil
}
