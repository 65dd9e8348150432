package cli

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func loopCommands(*app.App) []*cobra.Command { return nil }
