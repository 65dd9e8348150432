package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

const (
	// hookTimeout is Claude Code's default for a Stop hook.
	hookTimeout = 10 * time.Minute
	// hookRounds stays within the 8 blocks in a row after which Claude Code ends a turn unjudged.
	hookRounds = 8
	// hookEventLimit bounds an event, which holds one prompt or one message.
	hookEventLimit = 64 << 20
)

// hookEvent is what Claude Code sends on stdin.
type hookEvent struct {
	Name            string            `json:"hook_event_name"`
	SessionID       string            `json:"session_id"`
	Dir             string            `json:"cwd"`
	Prompt          string            `json:"prompt"`
	LastMessage     string            `json:"last_assistant_message"`
	StopHookActive  bool              `json:"stop_hook_active"`
	BackgroundTasks []json.RawMessage `json:"background_tasks"`
}

// hookReply is what it reads from stdout. The zero value lets the agent go on, or stop.
type hookReply struct {
	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"` // the agent's next instruction
	Continue      *bool  `json:"continue,omitempty"`
	StopReason    string `json:"stopReason,omitempty"`    // shown to the user
	SystemMessage string `json:"systemMessage,omitempty"` // likewise
}

func hookCommand(a *app.App) *cobra.Command {
	var settings bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "hook claude",
		Short: "Run begin and judge as a Claude Code hook",
		Long: "Run begin on Claude Code's UserPromptSubmit event and judge on its Stop event.\n" +
			"--settings prints what to paste into .claude/settings.json.",
		ValidArgs: []string{"claude"},
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] != "claude" {
				return errors.New("name the agent: verdict hook claude")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if timeout < time.Second {
				return errors.New("--timeout must be 1s or more")
			}
			if settings {
				return a.JSON(hookSettings(timeout))
			}
			// A hook that times out allows the stop, so the tests must end well before.
			deadline := time.Now().Add(timeout - min(timeout/4, 30*time.Second))
			event, err := readHookEvent(cmd.Context())
			if err != nil {
				return err
			}
			if reply := answerHook(cmd.Context(), a, event, deadline); reply != (hookReply{}) && cmd.Context().Err() == nil {
				return a.JSON(reply)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&settings, "settings", false, "print the settings to paste, and exit")
	cmd.Flags().DurationVar(&timeout, "timeout", hookTimeout, "the hook's timeout in Claude Code's settings; tests are ended before it")
	return cmd
}

// hookSettings names a timeout for both events: UserPromptSubmit's default is only 30 seconds.
func hookSettings(timeout time.Duration) any {
	command := "verdict hook claude"
	if timeout != hookTimeout {
		command += " --timeout " + timeout.String()
	}
	type object = map[string]any
	entry := []object{{"hooks": []object{{"type": "command", "command": command, "timeout": int(timeout.Seconds())}}}}
	return object{"hooks": object{"UserPromptSubmit": entry, "Stop": entry}}
}

func readHookEvent(ctx context.Context) (event hookEvent, err error) {
	const fix = "Claude Code calls this command; to set that up, run verdict hook claude --settings"
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return event, errors.New("there is no hook event on stdin: " + fix)
	}
	in, err := app.Input(ctx, "-")
	if err != nil {
		return event, err
	}
	if err := json.NewDecoder(io.LimitReader(in, hookEventLimit)).Decode(&event); err != nil {
		return event, fmt.Errorf("stdin holds no hook event (%w): %s", err, fix)
	}
	if event.Name == "" || event.SessionID == "" {
		return event, errors.New("the hook event lacks hook_event_name or session_id: " + fix)
	}
	return event, nil
}

// answerHook never fails: Claude Code takes a failed hook as leave to stop.
func answerHook(ctx context.Context, a *app.App, event hookEvent, deadline time.Time) hookReply {
	if event.Name != "UserPromptSubmit" && event.Name != "Stop" {
		return hookReply{}
	}
	// The agent's folder moves with each cd; the project's stays. A worktree is a project of its own.
	a.Options.Dir = event.Dir
	if project := os.Getenv("CLAUDE_PROJECT_DIR"); project != "" && strings.HasPrefix(event.Dir, project+"/") && !strings.Contains(event.Dir[len(project):], "/worktrees/") {
		a.Options.Dir = project
	}
	turn := core.Turn{TaskID: "claude-" + event.SessionID, Deadline: deadline}
	host, err := a.Open()
	if event.Name == "UserPromptSubmit" {
		if turn.Text = event.Prompt; err == nil {
			err = host.StartTurn(ctx, turn)
		}
		if err != nil {
			return hookReply{SystemMessage: "verdict could not record a baseline: " + err.Error()}
		}
		return hookReply{}
	}
	var reply hookReply
	if err == nil {
		turn.Text, turn.Busy, turn.MaxRounds = event.LastMessage, len(event.BackgroundTasks) > 0, hookRounds
		reply, err = judgeTurn(ctx, host, turn)
	}
	switch {
	case err == nil:
		return reply
	case event.StopHookActive:
		return hookReply{Continue: new(false), StopReason: fmt.Sprintf("verdict could not check this work: %.5000s", err)}
	}
	return hookReply{Decision: "block", Reason: fmt.Sprintf("verdict could not check this work: %.5000s\nIf you caused this, undo it. Otherwise tell the user.", err)}
}

func judgeTurn(ctx context.Context, host *core.Host, turn core.Turn) (hookReply, error) {
	j, err := host.EndTurn(ctx, turn)
	switch {
	case err != nil:
		return hookReply{}, err
	case j == nil && turn.Busy:
		return hookReply{SystemMessage: "verdict has not judged this turn: background work is still running"}, nil
	case j == nil:
		return hookReply{}, nil
	case j.Decision == result.Abort:
		return hookReply{Continue: new(false), StopReason: fmt.Sprintf("verdict: ABORT, the work is not done: %.5000s", strings.Join(j.Feedback.Reasons, "; "))}, nil
	case j.Decision == result.Iterate:
		next, err := host.Context(ctx, core.ContextOptions{TaskID: turn.TaskID})
		if err != nil {
			return hookReply{}, err
		}
		return hookReply{Decision: "block", Reason: next.Text}, nil
	}
	var notes []string
	for _, c := range j.Claims {
		if c.Contradicted {
			notes = append(notes, fmt.Sprintf("the agent said %q, but %s", c.Text, c.Evidence))
		}
	}
	for _, w := range j.Warnings {
		notes = append(notes, w.Message)
	}
	if len(notes) == 0 {
		return hookReply{}, nil
	}
	return hookReply{SystemMessage: fmt.Sprintf("verdict: PROCEED, with warnings: %.5000s", strings.Join(notes, "; "))}, nil
}
