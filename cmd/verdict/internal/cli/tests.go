package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func testsCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "tests FILE",
		Short: "Read a test runner's log",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := a.Open()
			if err != nil {
				return err
			}
			in, err := app.Input(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			defer in.Close()
			run, err := host.ReadTests(cmd.Context(), in, "")
			if err != nil {
				return err
			}
			return a.JSON(run)
		},
	}
}
