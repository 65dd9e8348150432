package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func setupCommands(a *app.App) []*cobra.Command {
	return []*cobra.Command{
		commandGroup("config", "Check or show the config", configCheckCommand(a), configShowCommand(a)),
		commandGroup("plugin", "List, write, test and pin plugins",
			pluginListCommand(a), pluginNewCommand(a), pluginTestCommand(a), pluginPinCommand(a), pluginServeCommand()),
	}
}

// commandGroup returns a command that only holds others. Left to cobra, a
// missing or unknown subcommand would print the help and exit 0.
func commandGroup(name, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:                        name + " COMMAND",
		Short:                      short,
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, sub := range commands {
				names = append(names, sub.Name())
			}
			hint := "use one of " + strings.Join(names, ", ")
			if len(args) == 0 {
				return fmt.Errorf("%s needs a command: %s", name, hint)
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				hint = fmt.Sprintf("did you mean %q?", near[0])
			}
			return fmt.Errorf("unknown %s command %q; %s", name, args[0], hint)
		},
	}
	group.AddCommand(commands...)
	return group
}
