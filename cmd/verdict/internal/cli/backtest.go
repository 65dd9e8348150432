package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func backtestCommand(a *app.App) *cobra.Command {
	var options core.BacktestOptions
	cmd := &cobra.Command{
		Use:   "backtest [flags] [-- TEST COMMAND...]",
		Short: "Show what the gate would have said of recent commits",
		Long: "Judge the repository's recent commits against their parents, each message as the task.\n" +
			"Everything runs in a copy, with today's config and dependencies. Run it before you turn the gate on.",
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := atLeastOne(cmd, "commits"); err != nil {
				return err
			}
			options.Command = args
			backtest, err := app.Call(a, func(host *core.Host) (*result.Backtest, error) { return host.Backtest(cmd.Context(), options) })
			if err != nil {
				return err
			}
			return a.Print(backtest, func() { format.Backtest(a.Out, backtest) })
		},
	}
	cmd.Flags().IntVarP(&options.Commits, "commits", "n", 30, "the `number` of commits to judge")
	a.JSONFlag(cmd.Flags())
	return cmd
}
