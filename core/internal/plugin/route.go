package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/internal/spawn"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// route says where one plugin runs.
type route struct {
	sdk.Info        // with the name that the config uses
	served   string // the name that its server uses
	server   server
	declarer pluginpb.PluginServer // lists a bundled plugin in this process, wherever it runs
}

func (r route) String() string { return fmt.Sprintf("%s plugin %q", r.Kind, r.Name) }

func (h *Host) addBundled(plugins []sdk.Plugin, serve []string, logger hclog.Logger) error {
	if len(plugins) == 0 {
		return nil
	}
	service, err := sdk.NewService(plugins...)
	if err != nil {
		return err
	}
	mode, log := h.config.Bundled, logger.Named("bundled")
	if len(serve) == 0 {
		mode = config.InProcess
	}
	var s server = &local{service}
	if mode == config.Shared {
		shared := h.addLauncher(bundledProgram("the bundled plugins' process", serve), log)
		shared.adopt(spawn.TakeAhead())
		s = shared
	}
	for _, p := range plugins {
		info := p.Info()
		r := route{Info: info, served: info.Name, server: s, declarer: service}
		if mode == config.Isolated {
			r.server = h.addLauncher(bundledProgram(r.String(), append(slices.Clip(serve), string(r.Kind)+"/"+r.Name)), log.Named(r.Name))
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
