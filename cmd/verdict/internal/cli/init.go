package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func initCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a starting verdict.hcl for this project",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			host, err := a.Open()
			if err != nil {
				return err
			}
			path, err := host.Init()
			if err != nil {
				return err
			}
			a.Out.Printf("Wrote %s\nLook it over, then run: verdict begin\n", path)
			return nil
		},
	}
}
