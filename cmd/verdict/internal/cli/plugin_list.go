package cli

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

func pluginListCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List each plugin's kind, origin and place in its ladder",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := a.Open()
			if err != nil {
				return err
			}
			list, err := host.Plugins(cmd.Context())
			return cmp.Or(err, a.Print(list, func() { printPlugins(a.Out, list) }))
		},
	}
	a.JSONFlag(cmd.Flags())
	return cmd
}

func printPlugins(out *screen.Screen, list []result.Plugin) {
	width := len("NAME")
	for _, p := range list {
		width = max(width, len(p.Name))
	}
	row := "%-10s  %-" + strconv.Itoa(width) + "s  %-8s  %-7s  %s\n"
	out.Printf(row, "KIND", "NAME", "ORIGIN", "PLACE", "READS")
	for _, p := range list {
		place := "unused"
		if p.Place != nil {
			place = strconv.Itoa(*p.Place)
		}
		if p.Weak {
			place += " weak"
		}
		out.Printf(row, p.Kind, p.Name, p.Origin, place, cmp.Or(p.Doc, "-"))
	}
}
