// Package plugin calls plugins, in this process or in others.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// Options say which plugins there are.
type Options struct {
	Config    *config.Config
	Bundled   []sdk.Plugin
	Serve     []string     // the command that serves Bundled; nil runs them in this process
	InProcess []sdk.Plugin // further bundled plugins, which Serve does not serve
	Logger    hclog.Logger
}

// Host reaches the plugins that a config names. It is safe for concurrent use.
// A failed plugin is always an error that names it, and a process that has
// died is started again by the next call.
type Host struct {
	config   *config.Config
	routes   []route              // the bundled plugins, then the pattern blocks
	bundled  int                  // how many of routes are bundled
	external map[string]*launcher // by the name of the plugin block
	all      []*launcher
	err      error // a bad declaration, which fails every call

	ecosystems atomic.Pointer[[]*sdk.Ecosystem] // once they are known
}

// New starts nothing: a plugin is started when it is first needed.
func New(options Options) *Host {
	if options.Logger == nil {
		options.Logger = hclog.NewNullLogger()
	}
	h := &Host{config: options.Config, external: map[string]*launcher{}}
	h.err = errors.Join(h.addBundled(options.Bundled, options.Serve, options.Logger), h.addBundled(options.InProcess, nil, options.Logger), h.addPatterns())
	for _, block := range h.config.Plugins {
		h.external[block.Name] = h.addLauncher(externalProgram(h.config, block), options.Logger.Named(block.Name))
	}
	return h
}

// Used returns the names of the plugins of one kind that are in use, in order.
func (h *Host) Used(kind sdk.Kind) []string {
	var bundled []string
	for _, r := range h.routes[:h.bundled] {
		if r.Kind == kind {
			bundled = append(bundled, r.Name)
		}
	}
	return h.config.UsedWith(kind, bundled)
}

// Start starts the processes that these kinds need, and does not wait for them.
// One that fails to start is reported by the call that needs it.
func (h *Host) Start(kinds ...sdk.Kind) {
	for _, kind := range kinds {
		routes, _ := h.resolve(kind, h.Used(kind))
		for _, r := range routes {
			if l, ok := r.server.(*launcher); ok {
				l.start()
			}
		}
	}
}

// Retire begins to end the processes, so that Close has less to wait for. No
// call may be in progress; a later one starts them again.
func (h *Host) Retire() {
	for _, l := range h.all {
		l.retire()
	}
}

// Close ends every plugin process. Later calls that need one fail.
func (h *Host) Close() error {
	var wg sync.WaitGroup
	for _, l := range h.all {
		wg.Go(l.close)
	}
	wg.Wait()
	return nil
}

// Matches holds what each pattern of one kind found, by its name in the config.
type Matches = map[string][]sdk.Match

// Found is what the plugins made of a text.
type Found struct {
	Message  *sdk.Message // from the first envelope that knows the text; nil if none does
	Envelope string       // that plugin's name
	Matches  map[sdk.Kind]Matches
}

// errUnwrapped ends a reading whose text turned out to be an envelope.
var errUnwrapped = errors.New("the text is an envelope")

// Read runs the config's envelopes and patterns of these kinds, with one request
// to each process. sdk.EnvelopeKind must come first: if an envelope knows the text,
// what the patterns made of it does not count. Every match is in range.
func (h *Host) Read(ctx context.Context, report *sdk.Report, kinds ...sdk.Kind) (Found, error) {
	found := Found{Matches: map[sdk.Kind]Matches{}}
	var routes []route
	for _, kind := range kinds {
		some, err := h.resolve(kind, h.config.Used(kind))
		if err != nil {
			return found, err
		}
		if routes = append(routes, some...); kind != sdk.EnvelopeKind {
			found.Matches[kind] = Matches{}
		}
	}
	taken := 0
	err := h.read(ctx, routes, &pluginpb.ReadRequest{Text: report.Source, Blocks: blocksToWire(report.Blocks)}, func(r route, result *pluginpb.Result) (err error) {
		if taken++; r.Kind != sdk.EnvelopeKind {
			found.Matches[r.Kind][r.Name], err = matchesFromWire(result.Matches, report)
		} else if result.Message != nil && found.Message == nil {
			found.Envelope = r.Name
			found.Message, err = messageFromWire(result.Message)
		}
		if err == nil && found.Message != nil && (taken == len(routes) || routes[taken].Kind != sdk.EnvelopeKind) {
			return errUnwrapped
		}
		return err
	})
	if errors.Is(err, errUnwrapped) {
		return Found{Message: found.Message, Envelope: found.Envelope}, nil
	} else if err != nil {
		return Found{}, err
	}
	return found, nil
}

// Find is Read for patterns alone.
func (h *Host) Find(ctx context.Context, report *sdk.Report, kinds ...sdk.Kind) (map[sdk.Kind]Matches, error) {
	found, err := h.Read(ctx, report, kinds...)
	return found.Matches, err
}

// Parse gives a test log to the named adapters, and returns the runs of those that know it.
func (h *Host) Parse(ctx context.Context, text string, adapters []string) (map[string]*sdk.Run, error) {
	routes, err := h.resolve(sdk.Tests, adapters)
	if err != nil {
		return nil, err
	}
	runs := map[string]*sdk.Run{}
	err = h.read(ctx, routes, &pluginpb.ReadRequest{Text: text}, func(r route, result *pluginpb.Result) (err error) {
		if result.Run != nil {
			runs[r.Name], err = runFromWire(result.Run)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// Unwrap is Read for envelopes alone.
func (h *Host) Unwrap(ctx context.Context, text string) (*sdk.Message, string, error) {
	found, err := h.Read(ctx, &sdk.Report{Source: text}, sdk.EnvelopeKind)
	return found.Message, found.Envelope, err
}

// List returns the bundled plugins and then what each plugin block serves, by
// their names in the config, in use or not. It starts every plugin block.
func (h *Host) List(ctx context.Context) ([]sdk.Info, error) {
	var infos []sdk.Info
	for _, r := range h.routes[:h.bundled] {
		infos = append(infos, r.Info)
	}
	for _, l := range h.external {
		l.start()
	}
	var errs []error
	for _, block := range h.config.Plugins {
		c, err := h.external[block.Name].connect(ctx)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		for _, info := range c.served {
			info.Name = block.Name + "." + info.Name
			infos = append(infos, info)
		}
	}
	return infos, cmp.Or(h.err, errors.Join(errs...))
}

// HangUp closes the stdin of each running plugin process, as the death of
// verdict would, and reports one that does not exit then.
func (h *Host) HangUp() error {
	for _, l := range h.all {
		if c := l.running(); c != nil && !c.hangUp() {
			return fmt.Errorf("%s did not exit when its stdin was closed: it could outlive verdict", l.program.title)
		}
	}
	return nil
}
