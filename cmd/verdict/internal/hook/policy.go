package hook

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// maxRounds stays within the 8 blocks in a row after which Claude Code ends a
// turn unjudged. Codex and Gemini CLI have no such limit of their own.
const maxRounds = 8

// blockHeading opens every instruction to an agent.
const blockHeading = "[verdict] You cannot stop yet."

const cannotCheck = "verdict could not check this work"

// answer never fails: a client takes a failed hook as leave to stop. The agent
// gets one chance to undo what broke verdict.
func answer(ctx context.Context, a *app.App, c *client, e event, deadline time.Time) reply {
	dir := workspaceOf(e.Dir, os.Getenv(c.projectVariable))
	if isAgentOfRun() || holdsHome(dir) {
		return reply{}
	}
	enter(a, dir)
	inSession := func(turn core.Turn) core.Turn {
		turn.TaskID, turn.Deadline, turn.MaxRounds = c.taskPrefix()+e.SessionID, deadline, maxRounds
		turn.Text = strings.ReplaceAll(turn.Text, "\x00", "") // which would make it binary, and so an error
		return turn
	}
	failed := failureMarkOf(e.SessionID, dir)
	switch e.Name {
	case c.promptEvent:
		turn := inSession(c.prompt(e))
		if !turn.Continues {
			failed.clear()
		}
		if err := startTurn(ctx, a, turn); err != nil {
			return notice("verdict could not record a baseline", err.Error())
		}
	case c.stopEvent:
		r, err := endTurn(ctx, a, inSession(c.stop(e)))
		if err != nil && !e.WasBlocked && failed.set() {
			return block(sentence(cannotCheck, err.Error()) + "\nIf you caused this, undo it. Otherwise tell the user.")
		}
		failed.clear()
		if err != nil {
			return halt(cannotCheck, err.Error())
		}
		return r
	}
	return reply{}
}

// isAgentOfRun reports whether verdict run started the client. The run judges
// its implementers itself, and a reviewer has no work to show.
func isAgentOfRun() bool { return os.Getenv("VERDICT_AGENT_ID") != "" }

func startTurn(ctx context.Context, a *app.App, turn core.Turn) error {
	host, err := a.Open()
	if err != nil {
		return err
	}
	return host.StartTurn(ctx, turn)
}

func endTurn(ctx context.Context, a *app.App, turn core.Turn) (reply, error) {
	host, err := a.Open()
	if err != nil {
		return reply{}, err
	}
	j, err := host.EndTurn(ctx, turn)
	switch {
	case err != nil:
		return reply{}, err
	case j == nil && turn.Busy:
		return notice("verdict has not judged this turn yet", "a subagent is still at work"), nil
	case j == nil:
		return reply{}, nil
	case j.Decision == result.Abort:
		return halt("verdict: ABORT, the work is not done", reasonsWithFixes(j.Reasons)), nil
	case j.Decision == result.Proceed:
		return proceed(j), nil
	}
	next, err := host.Context(ctx, core.ContextOptions{TaskID: j.TaskID})
	if err != nil {
		return reply{}, err
	}
	return block(next.Text), nil
}

func proceed(j *result.Judgement) reply {
	var notes []string
	for _, c := range j.Claims {
		if c.Contradicted {
			notes = append(notes, fmt.Sprintf("the agent said %q, but %s", c.Text, c.Evidence))
		}
	}
	for _, w := range j.Notable() {
		notes = append(notes, w.Message)
	}
	if len(notes) == 0 {
		return reply{}
	}
	return notice("verdict: PROCEED, with warnings", ascii.OneLine(strings.Join(notes, "; ")))
}

func reasonsWithFixes(reasons []result.Reason) string {
	lines := make([]string, len(reasons))
	for i, r := range reasons {
		lines[i] = fmt.Sprintf("%s (%s)", r.Message, r.Fix)
	}
	return ascii.OneLine(strings.Join(lines, "; "))
}

// block sends the agent back to work.
func block(instruction string) reply {
	return reply{Decision: "block", Reason: blockHeading + "\n\n" + instruction}
}

// halt ends the turn, and tells the user why.
func halt(what, detail string) reply {
	return reply{Continue: new(false), StopReason: sentence(what, detail)}
}

// notice tells the user something, and leaves the agent alone.
func notice(what, detail string) reply { return reply{SystemMessage: sentence(what, detail)} }

// sentence stays within the 10,000 characters that clients take.
func sentence(what, detail string) string { return fmt.Sprintf("%s: %.5000s", what, detail) }
