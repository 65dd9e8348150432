package loop

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
)

// firstCall watches an agent's first call for a command that cannot start, as
// with an unknown flag or a folder that it does not trust. More rounds would not mend that.
type firstCall struct {
	run    *run
	agent  *config.Agent
	before string // the tree, for an implementer
}

// watchFirstCall returns nil for an agent that has started before.
func (r *run) watchFirstCall(ctx context.Context, a *config.Agent) *firstCall {
	if _, called := r.called.Load(a); called {
		return nil
	}
	watch := &firstCall{run: r, agent: a}
	watch.before = watch.snapshot(ctx)
	return watch
}

// snapshot is "" when it tells nothing: only an implementer has the tree to itself.
func (c *firstCall) snapshot(ctx context.Context) string {
	if c.agent.Role != config.Implementer {
		return ""
	}
	work, err := tree.Open(ctx, c.run.gate.StateDir, tree.Place(c.run.baseline.Place))
	if err != nil {
		return ""
	}
	work.Folders = project.Folders(c.run.gate.Reader.Host.LocalEcosystems(), work.Place)
	snapshot, _ := work.Snapshot(ctx)
	return snapshot
}

// check returns an error if the command failed, and did nothing but complain on stderr.
func (c *firstCall) check(ctx context.Context, ended *process.Result, answer rules.Answer) error {
	if c == nil {
		return nil
	}
	complaint := clean(ended.Stderr)
	failedSilently := ended.ExitCode > 0 && answer.Reading == nil && len(bytes.TrimSpace(ended.Stdout)) == 0
	if !failedSilently || complaint == "" || c.snapshot(ctx) != c.before {
		c.run.called.Store(c.agent, true)
		return nil
	}
	return cannotStart(c.agent, fmt.Sprintf("it exited with status %d: %s", ended.ExitCode, report.Clip(complaint, 800, 8)))
}

func cannotStart(a *config.Agent, why string) error {
	return &unavailable{spareable: true, message: fmt.Sprintf("%s %s could not start (%s): mend that", a.Role, a.Name, why)}
}

// clean returns a log without its colour codes and secrets, or "" if it is no text.
func clean(log []byte) string {
	decoded, _ := text.Decode(log)
	return secret.Own().Text(strings.TrimSpace(decoded))
}
