package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/scaffold"
	"github.com/verdict/verdict/sdk"
)

func pluginNewCommand(a *app.App) *cobra.Command {
	var kinds []string
	for _, kind := range sdk.Kinds() {
		kinds = append(kinds, string(kind))
	}
	var p scaffold.Plugin
	cmd := &cobra.Command{
		Use:   "new NAME --kind KIND",
		Short: "Make the folder NAME: a plugin in Go, with a fixture and the HCL to paste",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || p.Kind == "" {
				return errors.New("write verdict plugin new NAME --kind " + strings.Join(kinds, "|"))
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			p.Name, p.Version = args[0], cmd.Root().Version
			if p.List, err = host.Enlist(sdk.Kind(p.Kind), p.Name+"."+p.Name); err != nil {
				return err
			}
			steps, err := p.Write()
			a.Out.Printf("%s", steps)
			return err
		},
	}
	cmd.Flags().StringVar(&p.Kind, "kind", "", "one of "+strings.Join(kinds, ", "))
	cmd.Flags().StringVar(&p.SDK, "sdk", "", "build against the checkout of verdict in `dir`")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(kinds, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
