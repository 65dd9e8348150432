package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

func pluginServeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve [KIND/NAME...]",
		Short: "Serve the bundled plugins; verdict runs this itself",
		RunE: func(_ *cobra.Command, args []string) error {
			served, err := bundledNamed(args)
			if err != nil {
				return err
			}
			if os.Getenv(pluginpb.CookieKey) == "" {
				return errors.New("plugin serve is for verdict to run: to see the bundled plugins, run verdict plugin list")
			}
			signal.Reset(syscall.SIGTERM, syscall.SIGHUP) // there is nothing to clean up
			sdk.Serve(served...)
			return nil
		},
	}
}

// bundledNamed returns the bundled plugins with these KIND/NAME ids, or all for none.
func bundledNamed(ids []string) ([]sdk.Plugin, error) {
	all := plugins.All()
	if len(ids) == 0 {
		return all, nil
	}
	var named []sdk.Plugin
	for _, id := range ids {
		i := slices.IndexFunc(all, func(p sdk.Plugin) bool { return string(p.Info().Kind)+"/"+p.Info().Name == id })
		if i < 0 {
			return nil, fmt.Errorf("no bundled plugin is %q: write KIND/NAME, such as confidence/json", id)
		}
		named = append(named, all[i])
	}
	return named, nil
}
