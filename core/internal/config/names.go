package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// mention is one place where the config names a plugin.
type mention struct {
	kind  sdk.Kind
	name  string
	where string // empty in the defaults
}

func (c *Config) mentions() (all []mention) {
	add := func(kind sdk.Kind, where string, names ...string) {
		for _, name := range names {
			all = append(all, mention{kind, name, where})
		}
	}
	addAdapter := func(name, where string) {
		if name != "" && name != ExitCodeAdapter {
			add(sdk.Tests, where, name)
		}
	}
	for _, kind := range sdk.Kinds() {
		if use := c.use(kind); use.ladder != nil {
			add(kind, c.Where(use.block, string(kind), "rungs"), use.ladder.Rungs...)
			add(kind, c.Where(use.block, string(kind), "weak"), use.ladder.Weak...)
		} else if use.names != nil {
			add(kind, c.Where(use.block, use.attribute), *use.names...)
		}
	}
	for _, t := range c.Tests {
		addAdapter(t.Adapter, c.Where("tests", t.Name, "adapter"))
	}
	for _, e := range c.Ecosystems {
		add(sdk.EcosystemKind, c.Where("ecosystem", e.Name), e.Name)
		addAdapter(e.Adapter, c.Where("ecosystem", e.Name, "adapter"))
	}
	for _, k := range c.Checks {
		add(sdk.CheckKind, c.Where("check", k.Name), k.Name)
	}
	for _, l := range c.Lints {
		if l.Format != "" {
			add(sdk.LintKind, c.Where("lint", l.Name, "format"), l.Format)
		}
	}
	return all
}

// WhereNamed returns "file:line" for the place in the project's file that names
// a plugin, or "" if none does.
func (c *Config) WhereNamed(kind sdk.Kind, name string) string {
	for _, m := range c.mentions() {
		if m.kind == kind && m.name == name && m.where != "" {
			return m.where
		}
	}
	return ""
}

// declared describes the blocks that can stand for a plugin by themselves.
func (c *Config) declared() (infos []sdk.Info) {
	for _, p := range c.Patterns {
		infos = append(infos, sdk.Info{Kind: p.Kind, Name: p.Name, Doc: cmp.Or(p.Doc, p.Regex)})
	}
	for _, k := range c.Checks {
		if k.Regex != "" {
			infos = append(infos, sdk.Info{Kind: sdk.CheckKind, Name: k.Name, Doc: cmp.Or(k.Message, k.Regex)})
		}
	}
	for _, e := range c.Ecosystems {
		if !isExternal(e.Name) {
			infos = append(infos, e.Info())
		}
	}
	return infos
}

// Declared describes the plugins that the config itself declares. A block that
// only adjusts one of the known ecosystems is none.
func (c *Config) Declared(known []sdk.Info) []sdk.Info {
	return slices.DeleteFunc(c.declared(), func(info sdk.Info) bool {
		return info.Kind == sdk.EcosystemKind && slices.Contains(namesOfKind(known, info.Kind), info.Name)
	})
}

func namesOfKind(infos []sdk.Info, kind sdk.Kind) (names []string) {
	for _, info := range infos {
		if info.Kind == kind {
			names = append(names, info.Name)
		}
	}
	return names
}

// CheckNames makes sure that every plugin that the project's file names is known
// or declared in it. A name "acme.x" needs a plugin block "acme"; it is looked up
// only if known lists something of acme's, since asking starts it.
func (c *Config) CheckNames(known []sdk.Info) error {
	var p problems
	declared := c.Declared(known)
	for _, info := range declared {
		c.checkDeclared(info, namesOfKind(known, info.Kind), &p)
	}
	known = slices.Concat(known, declared)
	for _, m := range c.mentions() {
		// A program may bundle fewer plugins than the defaults name.
		if m.where == "" {
			continue
		}
		used := c.Used(m.kind)
		if fault := c.mentionFault(m, known); fault != "" {
			p.add(m.where, "%s", fault)
		} else if slices.Contains(used[slices.Index(used, m.name)+1:], m.name) {
			p.add(m.where, "%q is named twice: keep one", m.name)
			break
		}
	}
	return p.err()
}

func (c *Config) checkDeclared(info sdk.Info, bundled []string, p *problems) {
	where := cmp.Or(c.Where("pattern", string(info.Kind), info.Name), c.Where(string(info.Kind), info.Name))
	if slices.Contains(bundled, info.Name) {
		p.add(where, "a bundled %s plugin is named %q: choose another name", info.Kind, info.Name)
	}
	if info.Kind != sdk.EcosystemKind {
		return
	}
	if e := c.Ecosystem(info.Name); e.Command != nil && len(e.Markers) == 0 {
		p.add(where, "ecosystem %q has a command and no markers, so it would find no project: add markers = [...]", info.Name)
	}
}

// mentionFault says what is wrong with a name, or returns "".
func (c *Config) mentionFault(m mention, known []sdk.Info) string {
	valid := namesOfKind(known, m.kind)
	var blocks []string
	for _, plugin := range c.Plugins {
		blocks = append(blocks, plugin.Name)
	}
	owner, _, external := strings.Cut(m.name, ".")
	ownerWasAsked := slices.ContainsFunc(known, func(info sdk.Info) bool { return strings.HasPrefix(info.Name, owner+".") })
	switch {
	case slices.Contains(valid, m.name):
		return ""
	case external && !slices.Contains(blocks, owner):
		return fmt.Sprintf("%q needs a block plugin %q { command = [...] }%s", m.name, owner, Suggest(owner, blocks))
	case external && !ownerWasAsked:
		return ""
	case slices.Contains(blocks, m.name):
		return fmt.Sprintf(`name what plugin %q serves as "%s.NAME": verdict plugin list shows the names`, m.name, m.name)
	}
	return fmt.Sprintf("unknown %s plugin %q%s", m.kind, m.name, Suggest(m.name, valid))
}

// Warnings lists what is declared but has no effect.
func (c *Config) Warnings() []string {
	warnings := slices.Clone(c.unchecked)
	for _, pattern := range c.Patterns {
		if slices.Contains(c.Used(pattern.Kind), pattern.Name) {
			continue
		}
		use := c.use(pattern.Kind)
		block := use.block
		if use.ladder != nil {
			block += " " + quote(string(pattern.Kind))
		}
		warnings = append(warnings, fmt.Sprintf("%s: pattern %q is not used: name it in %s { %s = [...] }",
			c.Where("pattern", string(pattern.Kind), pattern.Name), pattern.Name, block, use.attribute))
	}
	for _, plugin := range c.Plugins {
		if !slices.ContainsFunc(c.mentions(), func(m mention) bool { return strings.HasPrefix(m.name, plugin.Name+".") }) {
			warnings = append(warnings, fmt.Sprintf(
				`%s: plugin %q is not used: name "%[2]s.NAME" in a ladder or list, or add check "%[2]s.NAME" {} or ecosystem "%[2]s.NAME" {}`,
				c.Where("plugin", plugin.Name), plugin.Name))
		}
	}
	return warnings
}
