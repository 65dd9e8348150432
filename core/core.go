// Package core is verdict as a Go library: every command is a call into a [Host].
package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Options configure a [Host]. Only Plugins is required.
type Options struct {
	// Plugins are the bundled plugins: plugins.All(), and any of your own.
	// The ecosystems, checks, stance and citation patterns and lint formats of plugins.All() are
	// always there: one of yours replaces the one of its kind and name.
	Plugins []sdk.Plugin

	// Serve is a command that serves Plugins, such as {"verdict", "plugin", "serve"}.
	// Without it they run in this process, whatever the config's bundled block says.
	Serve []string

	Dir          string // the workspace; the default is the working directory
	Config       string // the config file; the default is the nearest verdict.hcl, if any
	ConfigSHA256 string // when set, the digest that the config must have, with its lock and includes

	// ConfigRevision, if set, is a git revision as JudgeOptions.Base takes it. The config
	// is then read as it is in that base, and a change to it is only a warning.
	ConfigRevision string

	Version string // verdict's own, such as "v1.2.0"; without it required_version is not checked

	Store string // overrides the config's store URL

	// Once says that the Host will read one answer only, which lets it stop its
	// plugins sooner. Such a Host is not safe for concurrent use.
	Once bool

	// Progress, if set, is called when a step that can take long begins.
	Progress func(result.Progress)

	Log      io.Writer // takes the host's and plugins' logs; nil discards them
	LogLevel string    // trace, debug, info, warn (the default), error or off
}

// Host does verdict's jobs with one config. It is safe for concurrent use, and
// keeps its plugins running until Close.
type Host struct {
	options Options
	config  *config.Config
	log     hclog.Logger
	plugins *plugin.Host
	reader  *read.Reader
	stores  stores
}

// Open reads and checks the config. Plugins start when they are first needed.
func Open(options Options) (*Host, error) {
	log, err := newLogger(options)
	if err != nil {
		return nil, err
	}
	loader, err := options.configLoader(context.Background())
	if err != nil {
		return nil, err
	}
	cfg, err := loader.Load(options.Dir, options.Config, options.ConfigSHA256)
	if err != nil {
		return nil, err
	}
	added := lacking(options.Plugins)
	var bundled []sdk.Info
	for _, p := range slices.Concat(options.Plugins, added) {
		bundled = append(bundled, p.Info())
	}
	if err := errors.Join(cfg.CheckNames(bundled), checkPrompts(cfg)); err != nil {
		return nil, err
	}
	for _, warning := range cfg.Warnings() {
		log.Warn(warning)
	}
	plugins := plugin.New(plugin.Options{Config: cfg, Bundled: options.Plugins, Serve: options.Serve, InProcess: added, Logger: log})
	return &Host{options: options, config: cfg, log: log, plugins: plugins, reader: &read.Reader{Config: cfg, Host: plugins, Once: options.Once}}, nil
}

// Close ends the plugin processes and closes the store.
func (h *Host) Close() error { return errors.Join(h.plugins.Close(), h.stores.close()) }

func newLogger(options Options) (hclog.Logger, error) {
	level := hclog.Warn
	if options.LogLevel != "" {
		if level = hclog.LevelFromString(options.LogLevel); level == hclog.NoLevel {
			return nil, fmt.Errorf("unknown log level %q: use trace, debug, info, warn, error or off", options.LogLevel)
		}
	}
	if options.Log == nil {
		return hclog.NewNullLogger(), nil
	}
	return hclog.New(&hclog.LoggerOptions{Name: "verdict", Level: level, Output: options.Log, DisableTime: level > hclog.Debug}), nil
}
