package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func pluginPinCommand(a *app.App) *cobra.Command {
	var areFiles bool
	cmd := &cobra.Command{
		Use:   "pin [EXECUTABLE | --files FILE...]",
		Short: "Print the HCL that pins a plugin to its present content",
		Long: "Print the sha256 line for an executable, or the files attribute for scripts and data.\n" +
			"With no argument, print every plugin block of the config, pinned. Nothing is started.",
		RunE: func(_ *cobra.Command, args []string) error {
			executable := ""
			switch {
			case areFiles && len(args) == 0:
				return errors.New("--files needs the files to pin")
			case !areFiles && len(args) > 1:
				return errors.New("a plugin has one executable: pin other files with --files")
			case !areFiles && len(args) == 1:
				executable, args = args[0], nil
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			pins, err := host.Pin(executable, args)
			if err != nil {
				return err
			}
			a.Out.Printf("%s", pins)
			return nil
		},
	}
	cmd.Flags().BoolVar(&areFiles, "files", false, "the arguments are scripts or data, not the executable")
	return cmd
}
