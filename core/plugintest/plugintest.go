// Package plugintest checks plugins, with verdict's real document model and
// rules. It is the engine of "verdict plugin test"; in a Go test use package
// sdktest, which describes the fixtures.
package plugintest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/sdk"
)

// Options say what to test: Plugins or what Command serves, under the default
// config; given neither, what the project's config declares.
type Options struct {
	Plugins []sdk.Plugin // run in this process
	Command []string

	Config       string // the config file; the default is the nearest verdict.hcl
	ConfigSHA256 string // when set, the digest that it must have

	Log      io.Writer // takes the plugins' logs; nil discards them
	LogLevel string    // the default is warn
}

// Subject is the plugins under test. It holds no process between calls.
type Subject struct {
	host  plugin.Options
	infos []sdk.Info
	block string // the plugin block made up for a command, with its dot
}

// Open finds out which plugins there are, starting each process once.
func Open(ctx context.Context, options Options) (*Subject, error) {
	level := hclog.LevelFromString(cmp.Or(options.LogLevel, "warn"))
	if level == hclog.NoLevel {
		return nil, fmt.Errorf("unknown log level %q: use trace, debug, info, warn, error or off", options.LogLevel)
	}
	cfg, err := load(options)
	if err != nil {
		return nil, err
	}
	s := &Subject{host: plugin.Options{Config: cfg, Bundled: options.Plugins}}
	if options.Log != nil {
		s.host.Logger = hclog.New(&hclog.LoggerOptions{Level: level, Output: options.Log, DisableTime: true})
	}
	if len(options.Command) > 0 {
		name := strings.ReplaceAll(filepath.Base(options.Command[0]), ".", "-")
		cfg.Plugins, s.block = []*config.Plugin{{Name: name, Command: options.Command}}, name+"."
	}
	h := plugin.New(s.host)
	defer h.Close()
	if s.infos, err = h.List(ctx); err != nil {
		return nil, err
	}
	s.infos = append(s.infos, cfg.Declared(s.infos)...)
	if len(s.infos) == 0 {
		return nil, errors.New("there is nothing to test: give the plugin's command after --, or declare a plugin or pattern in verdict.hcl")
	}
	return s, nil
}

func load(options Options) (*config.Config, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	if len(options.Plugins) > 0 || len(options.Command) > 0 {
		return config.Parse(dir, "", nil)
	}
	return config.Load(dir, options.Config, options.ConfigSHA256)
}

// named returns the plugins with these names, in that order, or all for none.
func (s *Subject) named(names []string) ([]sdk.Info, error) {
	if len(names) == 0 {
		return s.infos, nil
	}
	var infos []sdk.Info
	for _, name := range names {
		var valid []string
		found := false
		for _, info := range s.infos {
			short := shortName(info.Name)
			valid = append(valid, short)
			if slices.Contains([]string{short, info.Name, string(info.Kind) + "/" + short, string(info.Kind) + "/" + info.Name}, name) {
				if found = true; !slices.Contains(infos, info) {
					infos = append(infos, info)
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("no plugin under test is named %q%s", name, config.Suggest(name, valid))
		}
	}
	return infos, nil
}

// shortName drops the name of the plugin block, which a fixture cannot know.
func shortName(name string) string { return name[strings.IndexByte(name, '.')+1:] }

// reader returns a reader whose config names only these plugins. A weak rung stays weak.
func (s *Subject) reader(infos []sdk.Info) *read.Reader {
	options := s.host
	options.Config = s.host.Config.Only(infos, func(info sdk.Info) bool {
		return s.host.Config.IsWeak(info.Kind, strings.TrimPrefix(info.Name, s.block))
	})
	options.Bundled = slices.DeleteFunc(slices.Clone(options.Bundled), func(p sdk.Plugin) bool {
		return !slices.Contains(infos, p.Info())
	})
	return &read.Reader{Config: options.Config, Host: plugin.New(options)}
}

// namesOf returns the names of the plugins of these kinds.
func namesOf(infos []sdk.Info, kinds ...sdk.Kind) (names []string) {
	for _, info := range infos {
		if slices.Contains(kinds, info.Kind) {
			names = append(names, info.Name)
		}
	}
	return names
}
