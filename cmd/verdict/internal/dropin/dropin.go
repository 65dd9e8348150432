// Package dropin holds the commands that replace CFN Loop's tools flag for
// flag. Their fields, messages and exit codes are the originals', not verdict's own.
package dropin

import (
	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

// Commands returns the drop-in commands.
func Commands(*app.App) []*cobra.Command { return nil }
