package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func testsCommand(a *app.App) *cobra.Command {
	var adapter string
	cmd := &cobra.Command{
		Use:     "tests [flags] [FILE | -- COMMAND...]",
		Short:   "Read a test runner's log, or run the tests",
		Long:    "Read a test runner's log (stdin by default), or run a test command.\nThe exit code is 0 when the run is green and 1 when it is not.",
		Example: "  verdict tests jest.log\n  verdict tests -- go test ./...",
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := app.Call(a, func(host *core.Host) (*result.TestRun, error) { return readOrRun(cmd, host, args, adapter) })
			if err != nil {
				return err
			}
			if err := a.Print(run, func() { format.TestRun(a.Out, run) }); err != nil {
				return err
			}
			if !run.Green {
				return &app.Exit{Code: 1}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&adapter, "adapter", "", "read with this `adapter` alone (default: all of them)")
	a.JSONFlag(cmd.Flags())
	return cmd
}

func readOrRun(cmd *cobra.Command, host *core.Host, args []string, adapter string) (*result.TestRun, error) {
	switch dash := cmd.ArgsLenAtDash(); {
	case dash == 0:
		return host.RunTests(cmd.Context(), args, adapter)
	case dash > 0 || len(args) > 1:
		return nil, errors.New(`give one log file, or a command after "--"`)
	case len(args) == 0 && term.IsTerminal(int(os.Stdin.Fd())):
		return nil, errors.New(`give a log file, pipe a log in, or give a command after "--"`)
	}
	path := append(slices.Clone(args), "-")[0]
	in, err := app.Input(cmd.Context(), path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	run, err := host.ReadTests(cmd.Context(), in, adapter)
	if err != nil && path != "-" {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return run, err
}
