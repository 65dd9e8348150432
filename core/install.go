package core

import (
	"context"
	"errors"

	"github.com/verdict/verdict/core/internal/install"
	"github.com/verdict/verdict/core/result"
)

// InstallOptions configure [Install].
type InstallOptions struct {
	Upgrade bool // fetch what the sources hold now, and write a new lock
}

// Install fetches the includes and plugins of the config that [Open] would read
// with these options, verifies them against the lock, and adds what the lock lacks.
// With ConfigRevision it writes no lock. Nothing else fetches them.
func Install(ctx context.Context, options Options, how InstallOptions) (*result.Installation, error) {
	frozen := options.ConfigRevision != ""
	if frozen && how.Upgrade {
		return nil, errors.New("the lock of another revision cannot be upgraded: leave out --upgrade or --base")
	}
	loader, err := options.configLoader(ctx)
	if err != nil {
		return nil, err
	}
	return install.Install(ctx, install.Options{
		Loader: loader, Dir: options.Dir, Path: options.Config, ConfigSHA256: options.ConfigSHA256, Upgrade: how.Upgrade, Frozen: frozen,
	})
}
