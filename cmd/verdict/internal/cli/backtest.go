package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
)

func backtestCommand(a *app.App) *cobra.Command {
	var options core.BacktestOptions
	var asJSON bool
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
			progress := showProgress(a)
			defer progress.Stop()
			host, err := a.Open()
			if err != nil {
				return err
			}
			options.Command = args
			backtest, err := host.Backtest(cmd.Context(), options)
			if progress.Stop(); err != nil {
				return err
			}
			if asJSON {
				return a.JSON(backtest)
			}
			format.Backtest(a.Out, backtest)
			return nil
		},
	}
	cmd.Flags().IntVarP(&options.Commits, "commits", "n", 30, "the `number` of commits to judge")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
