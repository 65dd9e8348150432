package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func loopCommands(a *app.App) []*cobra.Command {
	return []*cobra.Command{runCommand(a), auditCommand(a)}
}
