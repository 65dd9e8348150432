package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// Unsettled lists what the user has been asked in this workspace, and has not yet accepted, mended or committed.
func (g Hook) Unsettled(ctx context.Context, id string) ([]result.Reason, error) {
	s, err := g.loadSession(ctx, id)
	return reasonsOf(s.current().Open), err
}

func reasonsOf(questions []record.Question) (reasons []result.Reason) {
	for _, q := range questions {
		reasons = append(reasons, q.Reason)
	}
	return reasons
}

// withQuestions adds a round's questions to those that are open.
func (g Hook) withQuestions(ctx context.Context, turn record.Turn) ([]record.Question, error) {
	refused, err := g.Refused(ctx, turn.Task)
	if refused == nil {
		return turn.Open, err
	}
	open := slices.Clone(turn.Open)
	awaitsCode := slices.ContainsFunc(refused.Mark.Questions, isOfFailure)
	for _, q := range refused.Mark.Questions {
		// That nothing was done leaves nothing to settle, and a failing test says that the code is still to come.
		isNeedless := q.Reason.Code == codes.NoChanges.String() || isOfCriterion(q.Reason) || (q.Reason.Code == codes.WorkEmpty.String() && awaitsCode)
		if !slices.ContainsFunc(open, q.Is) && !isNeedless {
			q.Head = tree.Head(ctx, turn.Root)
			open = append(open, q)
		}
	}
	return open, nil
}

// stillOpen leaves out the questions that have been mended or committed. j is the latest judgement, if there is one.
func stillOpen(ctx context.Context, turn record.Turn, j *result.Judgement) []record.Question {
	return slices.DeleteFunc(slices.Clone(turn.Open), func(q record.Question) bool {
		isMended := len(q.Edits) > 0 && !slices.ContainsFunc(q.Edits, func(e record.Edit) bool { return stands(turn.Root, e) })
		return isMended || passesNow(q, j) || hasCodeNow(q, j) || isCommitted(ctx, turn.Root, q)
	})
}

// stands reports whether a file still lacks a line that an edit took out or, if that took none out, still has one that it put in.
func stands(root string, e record.Edit) bool {
	data, _ := os.ReadFile(filepath.Join(root, e.File)) // a file that is gone has no line
	onlyIn := func(text, other string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(other, strings.TrimSpace(line)) })
	}
	if lost := onlyIn(e.Was, e.Now); len(lost) > 0 {
		return len(onlyIn(strings.Join(lost, "\n"), string(data))) > 0
	}
	added := onlyIn(e.Now, e.Was)
	return len(onlyIn(strings.Join(added, "\n"), string(data))) < len(added)
}

// hasCodeNow reports whether a question is about a file that had only gained a comment, and now has code that passed.
func hasCodeNow(q record.Question, j *result.Judgement) bool {
	isApproved := j != nil && j.Decision == result.Proceed && j.Changes != nil && j.Proof.Status != result.ProofNotNeeded
	return isApproved && q.Reason.Code == codes.WorkEmpty.String() && slices.ContainsFunc(j.Changes.Files, func(c result.Change) bool { return c.Path == q.Reason.File })
}

// passesNow reports whether a question is about tests that failed, and no longer do.
func passesNow(q record.Question, j *result.Judgement) bool {
	return isOfFailure(q) && j != nil && len(j.Tests) > 0 && !slices.ContainsFunc(j.Tests, func(run result.Suite) bool {
		return len(run.Errors) > 0 || slices.ContainsFunc(q.Tests, func(t result.Test) bool { return compare.Index(&run).Of(t).Failed > 0 })
	})
}

func isOfCriterion(r result.Reason) bool { return r.Code == codes.CriterionUnmet.String() }

func isOfFailure(q record.Question) bool {
	return slices.Contains([]string{codes.TestsFailed.String(), codes.BuildFailed.String(), codes.Regression.String()}, q.Reason.Code)
}

func isCommitted(ctx context.Context, root string, q record.Question) bool {
	var files []string
	for _, e := range q.Edits {
		files = append(files, e.File)
	}
	return tree.Head(ctx, root) != q.Head && tree.AreCommitted(ctx, root, files)
}

// setAsideAsked starts a task's next turn from the work that the user was asked about. That
// approves nothing, since the questions stay open, but the agent is not sent back for it again.
func (g Hook) setAsideAsked(ctx context.Context, turn *record.Turn) error {
	refused, err := g.Refused(ctx, turn.Task)
	switch {
	case refused == nil || !refused.Judgement.AsksUser:
	case refused.Shown == nil: // there was no baseline
		_, err = g.beginTurn(ctx, turn)
	case refused.Shown.ConfigSHA256 == g.Reader.Config.SHA256 && maps.Equal(refused.Shown.Plugins, gate.PluginDigests(g.Reader.Config)):
		_, err = g.MoveBaseline(ctx, turn.Task, *refused.Shown)
	}
	return err
}

// Accept settles what a session has shown the user: its open questions, the work that it last refused, and
// a change to the config. What has been edited since is still to be judged. With no id it is the workspace's latest session.
func (g Hook) Accept(ctx context.Context, id string) (*result.Baseline, error) {
	s, err := g.latestSession(ctx, func(s *session) bool { return g.wasVisitedBy(s) && (s.id == id || id == "") })
	if s == nil && err == nil && id != "" {
		return g.Accept(ctx, "")
	} else if s == nil {
		return nil, cmp.Or(err, fmt.Errorf("no hook has run in %s: go to the folder that the agent works in; for verdict judge, use verdict begin", g.Root))
	}
	if now := s.current(); !g.isIn(now.Root) && isUnapproved(&now) && !isUnapproved(s.lastIn(g)) {
		return nil, fmt.Errorf("the agent's work is in %s: run verdict accept there", now.Root)
	}
	turn := s.turnIn(ctx, g)
	refused, err := g.Refused(ctx, turn.Task)
	_, baseline, findErr := g.Find(ctx, turn.Task)
	if err = cmp.Or(err, findErr); err != nil {
		return nil, err
	}
	var accepted *result.Baseline
	if shown := cmp.Or(refused, new(record.Round)).Shown; baseline != nil && turn.Base == "" {
		accepted, err = g.MoveBaseline(ctx, turn.Task, *cmp.Or(shown, baseline))
	} else {
		accepted, err = g.beginTurn(ctx, &turn)
	}
	if err != nil {
		return nil, err
	}
	accepted.Accepted = reasonsOf(turn.Open)
	if refused != nil {
		isLeftOut := func(r result.Reason) bool {
			return r.Check == "rounds" || (refused.Judgement.AsksUser && !isOfCriterion(r))
		}
		accepted.Accepted = append(accepted.Accepted, slices.DeleteFunc(refused.Judgement.Reasons, isLeftOut)...)
	}
	turn.Open, turn.Accepted, turn.Blocks = nil, true, 0
	turn.EndTree, turn.Resumed, turn.Aborted, turn.Inquired = "", false, false, false
	return accepted, s.save(ctx, turn)
}
