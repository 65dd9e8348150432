package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// StartTurn takes a baseline for a session's prompt. It keeps the old one while
// work since then is unapproved: neither a new prompt nor a new session may
// turn a deleted test into the starting point. overtakes says that the agent never got the last stop's feedback.
func (g Hook) StartTurn(ctx context.Context, id, prompt string, overtakes bool) error {
	s, err := g.loadSession(ctx, id)
	if err != nil {
		return err
	}
	open, err := g.openWork(ctx, s)
	if err != nil {
		return err
	}
	turn := record.Turn{Prompt: prompt, Began: time.Now(), Owed: overtakes, Root: g.Root, Worktrees: tree.Checkouts(ctx, g.Root)}
	if len(s.turns) > 0 && !record.AnyRequired(g.criteriaOf(prompt)) {
		turn.Criteria, turn.Carried = unjudgedCriteria(s.current(), prompt)
	}
	latest, err := g.latestSession(ctx, g.wasVisitedBy)
	if err != nil {
		return err
	} else if latest != nil {
		turn.Accepted, turn.Open = latest.lastIn(g).Accepted, latest.lastIn(g).Open
	}
	if open != nil {
		turn.Task, turn.Root, turn.Base, turn.Untested = open.Task, open.Root, open.Base, open.Untested
		if err = errors.Join(g.takeNewConfig(ctx, *open), g.setAsideAsked(ctx, &turn)); err == nil {
			turn.Tree, err = g.treeNow(ctx, turn)
		}
	} else {
		turn.Task = s.taskIn(g)
		_, err = g.beginTurn(ctx, &turn)
	}
	if err != nil {
		return err
	}
	return s.save(ctx, turn)
}

func (g Hook) criteriaOf(prompt string) []record.Criterion {
	return g.JoinTerms(record.Terms{}, record.Terms{}, prompt).Criteria
}

// ContinueTurn notes that an agent is at work again with no new prompt, as when
// its background work has ended. What it does from now on is unapproved.
func (g Hook) ContinueTurn(ctx context.Context, id string) error {
	s, err := g.loadSession(ctx, id)
	if err != nil || len(s.turns) == 0 {
		return err
	}
	turn := s.current()
	turn.Idle, turn.Approved, turn.AwaitsTests, turn.Resumed = false, false, false, true
	return s.save(ctx, turn)
}

// AskToCite returns the criteria of a session's prompt, and binds its turn to them. A prompt that asks for no change has none.
func (g Hook) AskToCite(ctx context.Context, id string) ([]record.Criterion, error) {
	s, err := g.loadSession(ctx, id)
	if err != nil {
		return nil, err
	}
	turn := s.current()
	if len(turn.Criteria) > 0 { // the prompt answers a question about them
		return turn.Criteria, nil
	}
	turn.Criteria = g.criteriaOf(turn.Prompt)
	if len(turn.Criteria) == 0 || len(turn.Carried) > 0 || !rules.AsksForChange(text.FirstLine(turn.Prompt)) {
		return nil, nil
	}
	return turn.Criteria, s.save(ctx, turn)
}

func (g Hook) beginTurn(ctx context.Context, turn *record.Turn) (*result.Baseline, error) {
	baseline, err := g.Begin(ctx, gate.BeginOptions{TaskID: turn.Task, Task: turn.Prompt, Reuse: true})
	if err == nil {
		turn.Tree, turn.Base = baseline.Tree, ""
	}
	return baseline, err
}

func (g Hook) treeNow(ctx context.Context, turn record.Turn) (string, error) {
	round, err := g.openTurn(ctx, turn, Ending{})
	if err != nil {
		return "", err
	}
	defer round.Close()
	return round.Tree(), nil
}

// Ending is the end of an agent's turn.
type Ending struct {
	Session    string
	Message    string
	Cumulative bool // Message may start with what the agent said at this turn's earlier stops
	Busy       bool // a subagent is still at work, and its end will bring another stop
	Planning   bool // the agent may not edit anything
	MaxRounds  int  // caps the mode's

	leftBehind bool // the agent is in another workspace now
}

// EndTurn judges a turn, tolerating the baseline's failures and counting rounds
// from the prompt. It returns nil for a turn that claims nothing, and either
// changed nothing or is still busy.
func (g Hook) EndTurn(ctx context.Context, end Ending) (*result.Judgement, error) {
	s, err := g.loadSession(ctx, end.Session)
	if err != nil {
		return nil, err
	}
	turn := s.turnIn(ctx, g)
	whole := []byte(end.Message)
	if end.Cumulative && turn.Heard <= len(whole) && config.Digest(whole[:turn.Heard]) == turn.Said {
		end.Message = end.Message[turn.Heard:]
	}
	turn.Heard, turn.Said = len(whole), config.Digest(whole)
	for _, other := range g.leftBehind(ctx, s) {
		there := s.turnIn(ctx, other)
		there.Heard, there.Said = turn.Heard, turn.Said
		j, err := other.endTurn(ctx, s, there, Ending{Busy: end.Busy, MaxRounds: end.MaxRounds, leftBehind: true})
		if err != nil || (j != nil && j.Decision != result.Proceed) {
			return j, err
		}
	}
	return g.endTurn(ctx, s, turn, end)
}

// endTurn finds out whether a turn needs a judgement, and in which workspace.
func (g Hook) endTurn(ctx context.Context, s *session, turn record.Turn, end Ending) (*result.Judgement, error) {
	turn.Idle, turn.Approved, turn.Inquired, turn.AwaitsTests, turn.EndTree = false, false, false, false, ""
	turn.Open = stillOpen(ctx, turn, nil)
	claimsWork := slices.ContainsFunc(claims.Find(end.Message), func(c claims.Claim) bool { return c.Kind.IsOfWork() })
	if end.Busy && !claimsWork {
		turn.Resumed = false
		return nil, s.save(ctx, turn)
	}
	round, err := g.openTurn(ctx, turn, end)
	if err != nil {
		return nil, err
	}
	defer round.Close()
	if ended := s.beforeResuming(); g.stillHolds(ctx, ended, round, end) {
		ended.Heard, ended.Said = turn.Heard, turn.Said
		return nil, s.save(ctx, ended)
	}
	turn.Idle = !round.HasWorkSince(ctx, "")
	if turn.Idle {
		if other := g.worktreeWithWork(ctx, s, claimsWork); other != nil {
			if err := s.save(ctx, turn); err != nil {
				return nil, err
			}
			return other.endTurn(ctx, s, s.turnIn(ctx, *other), end)
		}
	}
	turn.Resumed = false
	// A turn may leave an earlier one's work alone, but not once it was blocked for that work.
	wasBlocked := turn.Blocks > 0 || turn.Owed
	leftAlone := func() bool { return !wasBlocked && turn.Tree != "" && !round.HasWorkSince(ctx, turn.Tree) }
	if !claimsWork && (turn.Idle || leftAlone()) {
		turn.Accepted = turn.Accepted && !turn.Idle
		turn.Inquired = inquires(end.Message)
		return nil, s.save(ctx, turn)
	}
	return g.judge(ctx, s, turn, round, end.Message)
}

// judge decides the round of a turn that has done or claimed work, and records what that leaves open.
func (g Hook) judge(ctx context.Context, s *session, turn record.Turn, round *gate.Round, message string) (*result.Judgement, error) {
	j, err := round.Judge(ctx, gate.Output{Role: config.Implementer, Name: "the agent", Content: []byte(message)})
	if err != nil {
		return nil, err
	}
	turn.Open = stillOpen(ctx, turn, j)
	if j.AsksUser {
		turn.Inquired = slices.ContainsFunc(j.Reasons, isOfCriterion)
		if turn.Open, err = g.withQuestions(ctx, turn); err != nil {
			return nil, err
		}
	}
	if turn.AwaitsTests, err = g.leaveToUser(ctx, turn, j); err != nil {
		return nil, err
	}
	turn.Untested = turn.AwaitsTests || (turn.Untested && !slices.ContainsFunc(j.Tests, hasRun))
	if j.Decision != result.Iterate || j.AsksUser {
		turn.EndTree, turn.EndConfig = round.Tree(), g.Reader.Config.SHA256
	}
	return j, s.save(ctx, afterDecision(turn, j.Decision))
}

// beforeResuming returns the turn as it was before its agent went on with no new prompt. It is zero if that did not happen.
func (s *session) beforeResuming() record.Turn {
	for _, turn := range slices.Backward(s.turns) {
		if s.current().Resumed && !turn.Resumed {
			return turn
		}
	}
	return record.Turn{}
}

// stillHolds reports whether the judgement that ended a turn needs no other, since the agent has changed nothing after it.
// After PROCEED it must not have claimed or cited anything either. After the others the user knows that the work is not approved.
func (g Hook) stillHolds(ctx context.Context, ended record.Turn, round *gate.Round, end Ending) bool {
	if ended.EndTree == "" || !g.isIn(ended.Root) || ended.EndConfig != g.Reader.Config.SHA256 {
		return false
	}
	hasNews := ended.Approved && (len(claims.Find(end.Message)) > 0 || (len(ended.Criteria) > 0 && end.Message != ""))
	return !hasNews && !end.Busy && !round.HasWorkSince(ctx, ended.EndTree)
}

func afterDecision(turn record.Turn, decision result.Outcome) record.Turn {
	turn.Approved = decision == result.Proceed
	turn.Accepted = turn.Accepted && !turn.Approved
	turn.Aborted = decision == result.Abort
	turn.Blocks++
	if decision != result.Iterate {
		turn.Blocks = 0
	}
	return turn
}

// openTurn opens the turn's next round.
func (g Hook) openTurn(ctx context.Context, turn record.Turn, end Ending) (*gate.Round, error) {
	thresholds, err := g.Reader.Config.Thresholds("")
	if err != nil {
		return nil, err
	}
	if turn.Aborted && turn.Resumed {
		end.MaxRounds = 1 // they are spent, so the agent is not sent back again
	}
	return g.Open(ctx, gate.Options{
		TaskID: turn.Task, Task: turn.Prompt, Base: turn.Base, Since: turn.Began, Hook: true,
		MayIdle: turn.Accepted || end.Planning, Open: turn.Open, LeftBehind: end.leftBehind,
		Terms: record.Terms{Criteria: slices.Concat(turn.Carried, turn.Criteria), Binding: record.AnyRequired(turn.Criteria) && !end.Planning}, PromptTree: turn.Tree,
		Iteration: turn.Blocks + 1, MaxIterations: min(thresholds.MaxIterations, end.MaxRounds),
	})
}
