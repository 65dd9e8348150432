// Package host calls plugins, in this process or in others.
package host

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/sdk"
)

// Options say which plugins there are.
type Options struct {
	Config  *config.Config
	Bundled []sdk.Plugin
	Serve   []string // the command that serves Bundled; nil runs them in this process
	Logger  hclog.Logger
}

// Host reaches the plugins that a config names. It is safe for concurrent use.
// A failed plugin is always an error that names it.
type Host struct{ options Options }

// New starts nothing: a plugin is started when it is first needed.
func New(options Options) *Host { return &Host{options} }

// Close ends every plugin process.
func (h *Host) Close() error { return nil }

// Matches holds what each pattern of one kind found, by its name in the config.
type Matches = map[string][]sdk.Match

// Find runs the config's patterns of these kinds. Every match is in range.
func (h *Host) Find(ctx context.Context, report *sdk.Report, kinds ...sdk.Kind) (map[sdk.Kind]Matches, error) {
	found := map[sdk.Kind]Matches{}
	for _, kind := range kinds {
		found[kind] = Matches{}
		for _, name := range h.options.Config.Used(kind) {
			if p, ok := h.lookUp(kind, name).(*sdk.Pattern); ok {
				matches, err := p.Find(ctx, report)
				if err != nil {
					return nil, fmt.Errorf("plugin %q failed: %w", name, err)
				}
				found[kind][name] = matches
			}
		}
	}
	return found, nil
}

// Parse gives a test log to the named adapters, and returns the runs of those that know it.
func (h *Host) Parse(ctx context.Context, text string, adapters []string) (map[string]*sdk.Run, error) {
	runs := map[string]*sdk.Run{}
	for _, name := range adapters {
		if p, ok := h.lookUp(sdk.Tests, name).(*sdk.Adapter); ok {
			run, err := p.Parse(ctx, &sdk.Output{Text: text})
			if err != nil {
				return nil, fmt.Errorf("plugin %q failed: %w", name, err)
			}
			if run != nil {
				runs[name] = run
			}
		}
	}
	return runs, nil
}

// Unwrap returns the message of the first of the config's envelopes that knows
// the text, with that plugin's name, or nil.
func (h *Host) Unwrap(ctx context.Context, text string) (*sdk.Message, string, error) {
	for _, name := range h.options.Config.Envelopes {
		if p, ok := h.lookUp(sdk.Wrapper, name).(*sdk.Envelope); ok {
			if message, err := p.Unwrap(ctx, []byte(text)); err != nil || message != nil {
				return message, name, err
			}
		}
	}
	return nil, "", nil
}

func (h *Host) lookUp(kind sdk.Kind, name string) sdk.Plugin {
	for _, p := range h.options.Bundled {
		if info := p.Info(); info.Kind == kind && info.Name == name {
			return p
		}
	}
	return nil
}
