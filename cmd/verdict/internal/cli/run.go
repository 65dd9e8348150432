package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
)

func runCommand(a *app.App) *cobra.Command {
	var options core.RunOptions
	var workspace string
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
			if _, err := readTaskFile(cmd, &options.Task); err != nil {
				return err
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
			return cmp.Or(a.Print(run, func() { format.Run(a.Out, run) }), app.ExitFor(run.Decision))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	taskFlags(cmd, &options.Task, &options.Terms)
	taskIDFlag(cmd, &options.TaskID)
	kindFlag(cmd, &options.Kind)
	flags.StringSliceVar(&options.Deliverables, "deliverables", nil, "`files` that must exist, with commas between")
	flags.StringVar(&options.Mode, "mode", "", "the `mode`: strict, mvp, standard or enterprise (default: the config's)")
	flags.IntVar(&options.MaxIterations, "max-iterations", 0, "the `number` of rounds allowed, from 1 to 100 (default: the mode's)")
	flags.BoolVar(&options.AllowTestEdits, "allow-test-edits", false, "the task is to change tests: lost and edited tests only warn")
	flags.StringVar(&workspace, "workspace", "", "the project's `folder` (default: the working directory)")
	flags.BoolVar(&options.Resume, "resume", false, "go on with the task's last run")
	a.JSONFlag(flags)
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
