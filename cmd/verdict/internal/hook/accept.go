package hook

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func acceptCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "accept",
		Short: "Accept what the hook has refused or asked you about",
		Long: "Accept what the hook last showed you in this workspace. Sending \"verdict accept\" as a prompt does the same.\n" +
			"Use it when you meant tests to be changed or removed, or changed verdict.hcl yourself.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The agent reads of this command in the hook's feedback, and would be glad to help.
			if isAgentOfRun() || slices.ContainsFunc(clients, func(c *client) bool { return c.isOwnShell() }) {
				return errors.New("only a person can accept a change, and this is an agent's shell: ask the user to send \"verdict accept\" as a prompt")
			}
			dir, _ := os.Getwd() // Open reports a folder that is gone
			enter(a, dir)
			baseline, err := app.Call(a, func(host *core.Host) (*result.Baseline, error) { return host.Accept(cmd.Context()) })
			if err != nil {
				return err
			}
			a.Out.Printf("For %s, %s\n", baseline.TaskID, describeAccepted(baseline))
			for _, suite := range baseline.Tests {
				a.Out.Printf("  %s: %s\n", suite.Name, suite.Summary())
			}
			return nil
		},
	}
}

func describeAccepted(baseline *result.Baseline) string {
	if len(baseline.Accepted) == 0 {
		return "nothing was waiting to be accepted. The config counts as it is now."
	}
	return "accepted: " + headlines(baseline.Accepted) + "."
}

// cutAccept reports whether a prompt opens with the command, and does not only speak of it, and returns the rest.
func cutAccept(prompt string) (rest string, found bool) {
	command := regexp.MustCompile("(?i)^\\s*(?:(?:yes|ok|okay|sure)[,.]? )?[`\"']?verdict accept[`\"']?(?:[.,;!]| (?:and|then)\\b|[ \t\r]*(?:\n|$))").FindString(prompt)
	return strings.TrimSpace(prompt[len(command):]), command != ""
}
