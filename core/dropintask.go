package core

import (
	"context"

	"github.com/verdict/verdict/core/internal/cfn"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// storeAnswer keeps an answer with its task, if it has one, and only then signals
// that the agent is done: whoever wakes must find the record.
func (h *Host) storeAnswer(ctx context.Context, role string, a *agentAnswer, confidence float64) error {
	if a.taskID == "" {
		return nil
	}
	s, err := h.store(ctx)
	if err != nil {
		return err
	}
	reading := *a.reading
	reading.Candidates = nil
	err = store.Append(ctx, s, a.taskID, record.Entry[record.AgentResult]{
		Round: a.Iteration, Agent: a.Agent, Time: a.Time,
		Value: record.AgentResult{Role: role, Reading: &reading, Text: reading.Text, SHA256: config.Digest(a.data)},
	})
	if swarm, ok := s.(store.Swarm); ok && err == nil {
		return swarm.SignalDone(ctx, a.taskID, a.Agent, confidence)
	}
	return err
}

// sinceBaseline returns how many files have changed since the task's baseline, if
// it has one, and those of them that exist. A baseline that cannot be used here is
// a warning: a remote agent's was taken on another machine.
func (h *Host) sinceBaseline(ctx context.Context, options AgentOptions) (changed int, files, warnings []string, err error) {
	s, err := h.store(ctx)
	if err != nil {
		return 0, nil, nil, err
	}
	if baselines, err := s.Records(ctx, options.TaskID, record.Baseline{}.Kind()); err != nil || len(baselines) == 0 {
		return 0, nil, nil, err
	}
	changes, unusable := h.changes(ctx, gate.Options{TaskID: options.TaskID, NoWork: options.AnswerFiles})
	if unusable != nil {
		return 0, nil, []string{"the changed files are not known: " + unusable.Error()}, ctx.Err()
	}
	for _, change := range changes.Files {
		if change.Status != "deleted" {
			files = append(files, change.Path)
		}
	}
	return len(changes.Files), files, nil, nil
}

// emptyTree is the id that git gives to a tree with no files.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// checkWork applies judge's real-work check to a PROCEED.
func (h *Host) checkWork(ctx context.Context, parsed *result.ParsedDecision, options DecisionOptions) error {
	if parsed.Decision != result.Proceed || options.Task == "" || !rules.NeedsChange(h.config.Gate, options.Task) {
		return nil
	}
	// The task's text is not passed on: other words for the same task would move its baseline.
	since := gate.Options{TaskID: options.TaskID, Base: options.Base, NoWork: options.AnswerFiles}
	changes, err := h.changes(ctx, since)
	if changes == nil && err == nil {
		// In a repository with no commit yet, every file is work. Elsewhere this fails.
		since.Base = emptyTree
		changes, _ = h.changes(ctx, since)
		err = ctx.Err()
	}
	switch {
	case err != nil:
		return err
	case changes == nil:
		cfn.ChangesUnknown(parsed)
	case len(changes.Files) == 0:
		cfn.NothingChanged(parsed, !options.Lenient)
	}
	return nil
}
