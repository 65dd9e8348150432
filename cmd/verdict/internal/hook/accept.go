package hook

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
)

func acceptCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "accept",
		Short: "Accept a change to the tests that the hook has refused",
		Long: "Make the workspace, as it is now, the baseline of the agent's latest session.\n" +
			"Use it when you meant tests to be changed or removed, or changed verdict.hcl yourself.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The agent reads of this command in the hook's feedback, and would be glad to help.
			if isAgentOfRun() || slices.ContainsFunc(clients, func(c *client) bool { return c.isOwnShell() }) {
				return errors.New("only a person can accept a change, and this is an agent's shell: ask the user to run verdict accept in a terminal of their own")
			}
			dir, _ := os.Getwd() // Open reports a folder that is gone
			enter(a, dir)
			progress := format.NewProgress(a.Err)
			a.Options.Progress = progress.Show
			defer progress.Stop()
			host, err := a.Open()
			if err != nil {
				return err
			}
			baseline, err := host.Accept(cmd.Context())
			if progress.Stop(); err != nil {
				return err
			}
			a.Out.Printf("Accepted %s as it is now, for %s.\n", baseline.Workspace, baseline.TaskID)
			for _, suite := range baseline.Tests {
				a.Out.Printf("  %s: %s\n", suite.Name, suite.Summary())
			}
			return nil
		},
	}
}
