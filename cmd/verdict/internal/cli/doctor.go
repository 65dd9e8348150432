package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/cmd/verdict/internal/hook"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func doctorCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [flags] [-- TEST COMMAND...]",
		Short: "Say whether the gate will work here, and what to mend",
		Long: "Run the tests, here and in the copy, and try the linters, the confinement, the store and the hooks.\n" +
			"It begins no task. It exits with 0 if the gate will work, and with 1 if not.",
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			var opened *core.Host
			checkup, err := app.Call(a, func(host *core.Host) (*result.Checkup, error) {
				opened = host
				return host.Doctor(cmd.Context(), core.DoctorOptions{Command: args})
			})
			if opened == nil {
				checkup = &result.Checkup{}
				checkup.Add(result.CheckupFailure("config", err, "mend that, until verdict config check passes"))
			} else if err != nil {
				return err
			}
			checkup.Add(hook.Checkup(cmd.Context(), opened)...)
			if err := a.Print(checkup, func() { format.Checkup(a.Out, checkup) }); err != nil {
				return err
			}
			if !checkup.Ready {
				return &app.Exit{Code: 1}
			}
			return nil
		},
	}
	a.JSONFlag(cmd.Flags())
	return cmd
}
