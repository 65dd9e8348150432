package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func configCheckCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check the config, and that its plugins start and serve the names it uses",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checked, err := app.Call(a, func(host *core.Host) (*result.Config, error) { return host.CheckConfig(cmd.Context()) })
			if err != nil {
				return err
			}
			return a.Print(checked, func() {
				if checked.Path == nil {
					a.Out.Printf("there is no verdict.hcl: the defaults apply\n")
				} else {
					a.Out.Printf("%s is valid\nsha256 %s\n", *checked.Path, *checked.SHA256)
				}
			})
		},
	}
	a.JSONFlag(cmd.Flags())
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
