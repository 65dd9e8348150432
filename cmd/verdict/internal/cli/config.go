package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func configCheckCommand(a *app.App) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check the config, and that its plugins start and serve the names it uses",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := a.Open()
			if err != nil {
				return err
			}
			checked, err := host.CheckConfig(cmd.Context())
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.JSON(checked)
			case checked.Path == nil:
				a.Out.Printf("there is no verdict.hcl: the defaults apply\n")
			default:
				a.Out.Printf("%s is valid\nsha256 %s\n", *checked.Path, *checked.SHA256)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func configShowCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "show",
		Short: "Print the config in effect, and where each value was set",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			host, err := a.Open()
			if err != nil {
				return err
			}
			a.Out.Printf("%s", host.ShowConfig())
			return nil
		},
	}
}
