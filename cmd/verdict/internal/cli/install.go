package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func installCommand(a *app.App) *cobra.Command {
	var options core.InstallOptions
	cmd := &cobra.Command{
		Use:   "install [--upgrade]",
		Short: "Fetch the config's includes and plugins, and lock them",
		Long: "Fetch the config's includes and plugins into the cache, and pin them in verdict.lock.hcl.\n" +
			"What the lock already has is verified, never changed. No other command fetches anything.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done, err := core.Install(cmd.Context(), a.ConfigOptions(), options)
			if err != nil {
				return err
			}
			return a.Print(done, func() { printInstallation(a, done) })
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&options.Upgrade, "upgrade", false, "fetch what the sources hold now, and write a new lock")
	cmd.Flags().StringVar(&a.Options.ConfigRevision, "base", "", "install what judge --config-from-base needs for this git `revision`")
	a.JSONFlag(cmd.Flags())
	return cmd
}

func printInstallation(a *app.App, done *result.Installation) {
	for _, item := range done.Installed {
		verb := "verified"
		if item.Fetched {
			verb = "fetched"
		}
		a.Out.Printf("%-8s  %s %q  %s\n", verb, item.Kind, item.Name, item.Source)
	}
	switch {
	case done.Lock == nil && done.LockChanged:
		a.Out.Printf("there is nothing to install, so the lock was removed: commit that\n")
	case done.Lock == nil:
		a.Out.Printf("there is nothing to install\n")
	case done.LockChanged:
		a.Out.Printf("wrote %s: review it, and commit it\n", filepath.Base(*done.Lock))
	}
}
