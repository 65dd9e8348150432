package plugin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/sdk"
)

// route says where one plugin runs.
type route struct {
	sdk.Info        // with the name that the config uses
	served   string // the name that its server uses
	server   server
}

func (r route) String() string { return fmt.Sprintf("%s plugin %q", r.Kind, r.Name) }

func (h *Host) addBundled(options Options) error {
	if len(options.Bundled) == 0 {
		return nil
	}
	service, err := sdk.NewService(options.Bundled...)
	if err != nil {
		return err
	}
	mode, log := h.config.Bundled, options.Logger.Named("bundled")
	if len(options.Serve) == 0 {
		mode = config.InProcess
	}
	var s server = &local{service}
	if mode == config.Shared {
		s = h.addLauncher(bundledProgram("the bundled plugins' process", options.Serve), log)
	}
	for _, p := range options.Bundled {
		info := p.Info()
		r := route{Info: info, served: info.Name, server: s}
		if mode == config.Isolated {
			r.server = h.addLauncher(bundledProgram(r.String(), append(slices.Clip(options.Serve), string(r.Kind)+"/"+r.Name)), log.Named(r.Name))
		}
		h.routes = append(h.routes, r)
	}
	h.bundled = len(h.routes)
	return nil
}

func (h *Host) addLauncher(p program, log hclog.Logger) *launcher {
	l := &launcher{program: p, log: log, timeout: h.config.Timeouts.Plugin, replyLimit: replyLimit(h.config)}
	h.all = append(h.all, l)
	return l
}

func (h *Host) addPatterns() (err error) {
	if len(h.config.Patterns) == 0 {
		return nil
	}
	s := new(local)
	var patterns []sdk.Plugin
	for i, block := range h.config.Patterns {
		// A block's name may have capitals, which the SDK refuses.
		served := strconv.Itoa(i)
		patterns = append(patterns, &sdk.Pattern{Name: served, Kind: block.Kind, Find: patternFunc(block)})
		h.routes = append(h.routes, route{Info: sdk.Info{Kind: block.Kind, Name: block.Name, Doc: block.Doc}, served: served, server: s})
	}
	s.service, err = sdk.NewService(patterns...)
	return err
}

// patternFunc runs a pattern block. With a value map, what the map lacks is no match.
func patternFunc(block *config.Pattern) sdk.FindFunc {
	find := sdk.Regexp(block.Regex)
	folded := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(block.Values)) {
		folded[strings.ToLower(key)] = block.Values[key]
	}
	scope := map[string]sdk.Scope{"section": sdk.ScopeSection, "parent": sdk.ScopeParent}[block.Scope]
	return func(ctx context.Context, report *sdk.Report) ([]sdk.Match, error) {
		all, err := find(ctx, report)
		kept := all[:0]
		for _, m := range all {
			value, ok := block.Values[m.Value]
			if !ok {
				value, ok = folded[strings.ToLower(m.Value)]
			}
			if ok {
				m.Value = value
			}
			if m.Scope = scope; ok || len(block.Values) == 0 {
				kept = append(kept, m)
			}
		}
		return kept, err
	}
}

// resolve finds the plugins with these names. Whether a plugin block serves a
// name is known only once it runs. A name that comes from the defaults and is
// not among the bundled plugins is left out, so a host can have just a few.
func (h *Host) resolve(kind sdk.Kind, names []string) ([]route, error) {
	if h.err != nil {
		return nil, h.err
	}
	routes := make([]route, 0, len(names))
	for _, name := range names {
		block, served, dotted := strings.Cut(name, ".")
		if l := h.external[block]; dotted && l != nil {
			routes = append(routes, route{Info: sdk.Info{Kind: kind, Name: name}, served: served, server: l})
		} else if i := slices.IndexFunc(h.routes, func(r route) bool { return r.Kind == kind && r.Name == name }); i >= 0 {
			routes = append(routes, h.routes[i])
		} else if where := h.config.WhereNamed(kind, name); dotted || where != "" || !slices.Contains(h.config.Used(kind), name) {
			return nil, fmt.Errorf("%sunknown %s plugin %q%s", at(where), kind, name, config.Suggest(name, h.names(kind)))
		}
	}
	return routes, nil
}

// names lists the plugins of a kind that are known without starting any.
func (h *Host) names(kind sdk.Kind) (names []string) {
	for _, r := range h.routes {
		if r.Kind == kind {
			names = append(names, r.Name)
		}
	}
	for _, name := range h.config.Used(kind) {
		if block, _, _ := strings.Cut(name, "."); block != name && h.external[block] != nil {
			names = append(names, name)
		}
	}
	return names
}

// at opens a message with a place in the config, if there is one.
func at(where string) string {
	if where == "" {
		return ""
	}
	return where + ": "
}
