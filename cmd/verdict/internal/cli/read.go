package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

func readCommand(a *app.App) *cobra.Command {
	var options core.ReadOptions
	cmd := &cobra.Command{
		Use:   "read FILE",
		Short: "Read the confidence, findings and decision in agent output",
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
			reading, err := host.Read(cmd.Context(), in, options)
			if err != nil {
				return err
			}
			return a.JSON(reading)
		},
	}
	cmd.Flags().BoolVar(&options.Explain, "explain", false, "list every candidate, and why it won or lost")
	cmd.Flags().Bool("json", true, "print JSON")
	return cmd
}
