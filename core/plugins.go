package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
)

// lacking returns the bundled plugins that judging needs and a program's own list
// does not hold. Such a list chooses how text is read, not whether a round is checked.
func lacking(own []sdk.Plugin) []sdk.Plugin {
	needed := []sdk.Kind{sdk.EcosystemKind, sdk.CheckKind, sdk.Stance, sdk.Citation, sdk.LintKind}
	return slices.DeleteFunc(plugins.All(), func(p sdk.Plugin) bool {
		info := p.Info()
		isSame := func(other sdk.Plugin) bool { return other.Info().Kind == info.Kind && other.Info().Name == info.Name }
		return !slices.Contains(needed, info.Kind) || slices.ContainsFunc(own, isSame)
	})
}

// Plugins lists every plugin that the config can name, by kind and then by
// place. It starts the external ones; if one fails, the others are still listed.
func (h *Host) Plugins(ctx context.Context) ([]result.Plugin, error) {
	infos, err := h.plugins.List(ctx)
	list := make([]result.Plugin, 0, len(infos)+len(h.config.Patterns))
	add := func(info sdk.Info, origin string) {
		p := result.Plugin{Kind: string(info.Kind), Name: info.Name, Origin: origin, Doc: info.Doc}
		if i := slices.Index(h.plugins.Used(info.Kind), info.Name); i >= 0 {
			p.Place, p.Weak = new(i+1), h.config.IsWeak(info.Kind, info.Name)
		}
		list = append(list, p)
	}
	for _, info := range infos {
		if strings.Contains(info.Name, ".") {
			add(info, "external")
		} else {
			add(info, "bundled")
		}
	}
	for _, info := range h.config.Declared(infos) {
		add(info, "pattern")
	}
	kinds := sdk.Kinds()
	slices.SortStableFunc(list, func(a, b result.Plugin) int {
		unused := new(len(list) + 1)
		return cmp.Or(slices.Index(kinds, sdk.Kind(a.Kind))-slices.Index(kinds, sdk.Kind(b.Kind)), *cmp.Or(a.Place, unused)-*cmp.Or(b.Place, unused))
	})
	return list, err
}

// Enlist returns the HCL that puts a plugin to use: a block that names it, or the
// ladder or list now in effect with this name first. The name has the form "BLOCK.NAME".
func (h *Host) Enlist(kind sdk.Kind, name string) (string, error) { return h.config.Enlist(kind, name) }

// Pin returns the attributes of a plugin block that pin an executable and other
// files as they are now. Given neither, it returns every plugin block of the
// config, pinned. Paths start from the workspace.
func (h *Host) Pin(executable string, files []string) (string, error) {
	if executable != "" || len(files) > 0 {
		pins, err := h.pins(executable, files)
		return config.Attributes(pins...), err
	}
	if len(h.config.Plugins) == 0 {
		return "", errors.New("the config has no plugin block to pin: add one, or name the plugin's executable")
	}
	out := ""
	for _, block := range h.config.Plugins {
		if block.Source != "" {
			out += fmt.Sprintf("# The lock pins plugin %q.\n", block.Name)
			continue
		}
		var pins []config.Attribute
		path, err := plugin.Executable(h.config, block)
		if err == nil {
			pins, err = h.pins(path, plugin.OtherFiles(h.config, block))
		}
		if err != nil {
			return "", fmt.Errorf("%s: cannot pin plugin %q: %w", h.config.Where("plugin", block.Name), block.Name, err)
		}
		out += config.Block("plugin", []string{block.Name}, append([]config.Attribute{{Name: "command", Value: block.Command}, {Name: "env", Value: block.Env}}, pins...)...)
	}
	return out, nil
}

func (h *Host) pins(executable string, files []string) (attributes []config.Attribute, err error) {
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(h.options.Dir, path)
	}
	if executable != "" {
		digest, err := plugin.Digest(absolute(executable))
		if err != nil {
			return nil, err
		}
		attributes = append(attributes, config.Attribute{Name: "sha256", Value: digest})
	}
	pins := map[string]string{}
	for _, path := range files {
		digest, err := plugin.Digest(absolute(path))
		if err != nil {
			return nil, err
		}
		// The config's paths start from its own folder. One far from it stays absolute.
		if rel, err := filepath.Rel(h.config.Dir, absolute(path)); err == nil && (filepath.IsLocal(rel) || !filepath.IsAbs(path) || len(rel) < len(path)) {
			path = rel
		}
		pins[path] = digest
	}
	return append(attributes, config.Attribute{Name: "files", Value: pins}), nil
}
