package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func beginCommand(a *app.App) *cobra.Command {
	var options core.BeginOptions
	cmd := &cobra.Command{
		Use:   "begin [flags] [-- TEST COMMAND...]",
		Short: "Record the tree, the tests and the config before agents work",
		Long: "Record the tree, the tests' results and the config, for judge to compare with.\n" +
			"The baseline is kept outside the project, and holds until the next begin.",
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := readTaskFile(cmd, &options.Task); err != nil {
				return err
			}
			options.Command = args
			baseline, err := app.Call(a, func(host *core.Host) (*result.Baseline, error) { return host.Begin(cmd.Context(), options) })
			if err != nil {
				return err
			}
			return a.Print(baseline, func() { format.Baseline(a.Out, baseline, options.TaskID) })
		},
	}
	taskIDFlag(cmd, &options.TaskID)
	taskFlags(cmd, &options.Task, &options.Terms)
	kindFlag(cmd, &options.Kind)
	a.JSONFlag(cmd.Flags())
	return cmd
}

func kindFlag(cmd *cobra.Command, kind *string) {
	cmd.Flags().StringVar(kind, "kind", "", "the task's `kind`: feature, fix, refactor, removal, tests, docs or none (default: read from the task)")
}

func taskIDFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "task-id", "", "the task's `name` (default: the workspace's own task)")
}

// onlyAfterDash keeps a stray word from being run as the test command.
func onlyAfterDash(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf(`unexpected argument %q: a test command goes after "--"; see %s --help`, args[0], cmd.CommandPath())
	}
	return nil
}
