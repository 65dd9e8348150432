// Package hook runs verdict inside an agent's CLI: it takes a baseline at each
// prompt, and judges each stop. There is one policy, and a [client] for each CLI.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

const (
	// defaultTimeout is what Claude Code and Codex give a stop hook.
	defaultTimeout = 10 * time.Minute
	// eventLimit bounds an event, which holds one prompt or one turn's messages.
	eventLimit = 64 << 20
)

// Commands returns "hook" and "accept".
func Commands(a *app.App) []*cobra.Command {
	return []*cobra.Command{hookCommand(a), acceptCommand(a)}
}

func hookCommand(a *app.App) *cobra.Command {
	var printSettings bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "hook claude|codex|gemini",
		Short: "Judge every turn of Claude Code, Codex or Gemini CLI",
		Long: "Keep an agent from ending its turn until its work holds up. Set it up with: verdict hook install\n" +
			"The agent's CLI then calls verdict hook NAME at each prompt and each stop.",
		ValidArgs: clientNames(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("say what to do: verdict hook install, uninstall or status; an agent calls verdict hook claude, codex or gemini")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := clientNamed(args[0])
			if err = errors.Join(err, checkTimeout(timeout)); err != nil {
				return err
			}
			if printSettings {
				return a.JSON(c.settings(timeout))
			}
			return serve(cmd.Context(), a, c, timeout)
		},
	}
	cmd.Flags().BoolVar(&printSettings, "settings", false, "print the settings that install would write, and exit")
	timeoutFlag(cmd, &timeout)
	cmd.AddCommand(installCommand(a), uninstallCommand(a), statusCommand(a))
	return cmd
}

func timeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().DurationVar(timeout, "timeout", defaultTimeout, "the hook's timeout in the agent's settings; tests are ended before it")
}

func checkTimeout(timeout time.Duration) error {
	if timeout < time.Second {
		return errors.New("--timeout must be 1s or more")
	}
	return nil
}

// serve answers the event on stdin.
func serve(ctx context.Context, a *app.App, c *client, timeout time.Duration) error {
	// A hook that times out allows the stop, so the tests must end well before.
	deadline := time.Now().Add(timeout - min(timeout/4, 30*time.Second))
	e, err := readEvent(ctx)
	if err != nil {
		return fmt.Errorf("%w: %s calls this command; to set that up, run verdict hook install %s, or see --settings", err, c.title, c.name)
	}
	if r := reportRemoval(c, e, answer(ctx, a, c, e, deadline)); r != (reply{}) && ctx.Err() == nil {
		return a.JSON(r)
	}
	return nil
}

func readEvent(ctx context.Context) (e event, err error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return e, errors.New("there is no hook event on stdin")
	}
	in, err := app.Input(ctx, "-")
	if err != nil {
		return e, err
	}
	if err := json.NewDecoder(io.LimitReader(in, eventLimit)).Decode(&e); err != nil {
		return e, fmt.Errorf("stdin holds no hook event (%w)", err)
	}
	if e.Name == "" || e.SessionID == "" {
		return e, errors.New("the hook event lacks hook_event_name or session_id")
	}
	return e, nil
}
