package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
)

func runCommand(a *app.App) *cobra.Command {
	var options core.RunOptions
	var taskFile, workspace string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "run --task TEXT [flags] [-- TEST COMMAND...]",
		Short: "Run implementers, tests, reviewers and the owner until the work is done",
		Long: "Run the agents of verdict.hcl in rounds, and judge each round as verdict judge does.\n" +
			"It ends in PROCEED (exit 0) or ABORT (2). After an error (3) or an interrupt (130), --resume goes on.",
		Example: "  verdict run --task 'Make the discount tests pass'\n  verdict run --resume",
		Args:    onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if n := options.MaxIterations; cmd.Flags().Changed("max-iterations") && n < 1 {
				return fmt.Errorf("--max-iterations must be from 1 to 100, not %d", n)
			}
			if cmd.Flags().Changed("task-file") {
				if cmd.Flags().Changed("task") {
					return errors.New("--task and --task-file were both given: keep one")
				}
				if options.Task, err = readTask(cmd.Context(), taskFile); err != nil {
					return err
				}
			}
			if err := enter(a, workspace); err != nil {
				return err
			}
			progress := format.NewRunProgress(a.Err)
			a.Options.Progress = progress.Show
			defer progress.Stop()
			host, err := a.Open()
			if err != nil {
				return err
			}
			options.Command, options.Deliverables = args, trimmed(options.Deliverables)
			run, err := host.Run(cmd.Context(), options)
			if progress.Stop(); err != nil {
				if cmd.Context().Err() != nil {
					a.Err.Printf("verdict: to go on, give the same command with --resume\n")
				}
				return err
			}
			if !asJSON {
				format.Run(a.Out, run)
			} else if err := a.JSON(run); err != nil {
				return err
			}
			return app.ExitFor(run.Decision)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Task, "task", "", "what the agents are to do, as `text`")
	flags.StringVar(&taskFile, "task-file", "", "read the task from a `file`, or from stdin for \"-\"")
	taskIDFlag(cmd, &options.TaskID)
	kindFlag(cmd, &options.Kind)
	flags.StringSliceVar(&options.Deliverables, "deliverables", nil, "`files` that must exist, with commas between")
	flags.StringVar(&options.Mode, "mode", "", "the `mode`: strict, mvp, standard or enterprise (default: the config's)")
	flags.IntVar(&options.MaxIterations, "max-iterations", 0, "the `number` of rounds allowed, from 1 to 100 (default: the mode's)")
	flags.BoolVar(&options.AllowTestEdits, "allow-test-edits", false, "the task is to change tests: lost and edited tests only warn")
	flags.StringVar(&workspace, "workspace", "", "the project's `folder` (default: the working directory)")
	flags.BoolVar(&options.Resume, "resume", false, "go on with the task's last run")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// enter sets the workspace. A config that the user names is still found from where they are.
func enter(a *app.App, workspace string) (err error) {
	a.Options.Dir = workspace
	if path := cmp.Or(a.Options.Config, os.Getenv("VERDICT_CONFIG")); path != "" {
		a.Options.Config, err = filepath.Abs(path)
	}
	return err
}

func readTask(ctx context.Context, path string) (string, error) {
	const limit = 1 << 20
	if path == "" {
		return "", errors.New(`--task-file is empty: give a file, or "-" for stdin`)
	}
	in, err := app.Input(ctx, path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	case len(data) > limit:
		return "", fmt.Errorf("the task in %s is over 1 MiB: shorten it, and point the agents to the rest", path)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", fmt.Errorf("the task in %s is not UTF-8 text: convert it", path)
	case text == "":
		return "", fmt.Errorf("the task in %s is empty: write what the agents are to do", path)
	}
	return text, nil
}
