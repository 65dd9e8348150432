package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// check finds the mistakes that span attributes.
func (c *Config) check(p *problems) {
	if _, err := c.Thresholds(""); err != nil {
		p.add(c.Where("gate", "mode"), "%v", err)
	}
	c.checkAgents(p)
	// A pattern that the project moves to one list of a ladder leaves the default's other list.
	for kind, ladder := range map[string]*Ladder{"confidence": &c.Confidence, "decision": &c.Decision} {
		if c.Where("ladder", kind, "weak") == "" {
			ladder.Weak = without(ladder.Weak, ladder.Rungs)
		} else if c.Where("ladder", kind, "rungs") == "" {
			ladder.Rungs = without(ladder.Rungs, ladder.Weak)
		}
	}
}

func without(names, taken []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(taken, name) })
}

// nameList is an attribute that names plugins.
type nameList struct {
	kind  sdk.Kind
	names []string
	where string
}

func (c *Config) nameLists() []nameList {
	lists := []nameList{
		{sdk.Confidence, c.Confidence.Rungs, c.Where("ladder.confidence.rungs")},
		{sdk.Confidence, c.Confidence.Weak, c.Where("ladder.confidence.weak")},
		{sdk.Decision, c.Decision.Rungs, c.Where("ladder.decision.rungs")},
		{sdk.Decision, c.Decision.Weak, c.Where("ladder.decision.weak")},
		{sdk.Feedback, c.Formats, c.Where("feedback.formats")},
		{sdk.EnvelopeKind, c.Envelopes, c.Where("envelopes.formats")},
		{sdk.Tests, c.Adapters, c.Where("runners.adapters")},
	}
	for _, t := range c.Tests {
		if t.Adapter != "" && t.Adapter != ExitCodeAdapter {
			lists = append(lists, nameList{sdk.Tests, []string{t.Adapter}, c.Where("tests", t.Name, "adapter")})
		}
	}
	return lists
}

// WhereNamed returns "file:line" for the list in the project's file that names
// a plugin, or "" if none does.
func (c *Config) WhereNamed(kind sdk.Kind, name string) string {
	for _, list := range c.nameLists() {
		if list.kind == kind && list.where != "" && slices.Contains(list.names, name) {
			return list.where
		}
	}
	return ""
}

// checkValues refuses a value that could only ever be dropped.
func (p *Pattern) checkValues() error {
	valid := map[sdk.Kind][]string{
		sdk.Decision: {"PROCEED", "ITERATE", "ABORT", "REJECT"},
		sdk.Feedback: {"CRITICAL", "WARNING", "SUGGESTION", "RECOMMENDATION"},
	}[p.Kind]
	for _, key := range slices.Sorted(maps.Keys(p.Values)) {
		switch value := p.Values[key]; {
		case valid == nil && !strings.ContainsAny(value, "0123456789"):
			return fmt.Errorf(`%s = %q is no confidence: write a number, such as "0.9", "90%%" or "4/5"`, key, value)
		case valid != nil && !slices.Contains(valid, strings.ToUpper(value)):
			return fmt.Errorf("%s = %q is no %s value: use one of %s", key, value, p.Kind, strings.Join(valid, ", "))
		}
	}
	return nil
}

func (p *Pattern) checkScope(value any) error {
	if p.Kind != sdk.Feedback {
		return errors.New("only a feedback pattern has a scope")
	}
	return oneOf("block", "section", "parent")(value)
}

// CheckNames makes sure that every name in a ladder or list is one of the known
// plugins or a pattern block. A name "acme.x" needs a plugin block "acme"; it
// is looked up only if known lists something of acme's, since asking starts it.
func (c *Config) CheckNames(known []sdk.Info) error {
	var p problems
	valid := map[sdk.Kind][]string{}
	listed := map[string]bool{}
	for _, info := range known {
		valid[info.Kind] = append(valid[info.Kind], info.Name)
		owner, _, _ := strings.Cut(info.Name, ".")
		listed[owner] = listed[owner] || owner != info.Name
	}
	for _, pattern := range c.Patterns {
		if slices.Contains(valid[pattern.Kind], pattern.Name) {
			p.add(c.Where("pattern", string(pattern.Kind), pattern.Name), "a bundled %s plugin is named %q: choose another name", pattern.Kind, pattern.Name)
		}
		valid[pattern.Kind] = append(valid[pattern.Kind], pattern.Name)
	}
	var blocks []string
	for _, plugin := range c.Plugins {
		blocks = append(blocks, plugin.Name)
	}
	for _, list := range c.nameLists() {
		for _, name := range list.names {
			owner, _, external := strings.Cut(name, ".")
			switch used := c.Used(list.kind); {
			case external && !slices.Contains(blocks, owner):
				p.add(list.where, "%q needs a block plugin %q { command = [...] }%s", name, owner, Suggest(owner, blocks))
			case !external && slices.Contains(blocks, name) && !slices.Contains(valid[list.kind], name):
				p.add(list.where, "name what plugin %q serves as \"%s.NAME\": verdict plugin list shows the names", name, name)
			case (!external || listed[owner]) && !slices.Contains(valid[list.kind], name):
				p.add(list.where, "unknown %s plugin %q%s", list.kind, name, Suggest(name, valid[list.kind]))
			case slices.Contains(used[slices.Index(used, name)+1:], name):
				p.add(list.where, "%q is named twice: keep one", name)
				return p.err()
			}
		}
	}
	return p.err()
}

// Warnings lists what is declared but has no effect.
func (c *Config) Warnings() []string {
	var warnings []string
	for _, pattern := range c.Patterns {
		if !slices.Contains(c.Used(pattern.Kind), pattern.Name) {
			list := fmt.Sprintf("ladder %q { rungs = [...] }", pattern.Kind)
			if pattern.Kind == sdk.Feedback {
				list = "feedback { formats = [...] }"
			}
			warnings = append(warnings, fmt.Sprintf("%s: pattern %q is not used: name it in %s",
				c.Where("pattern", string(pattern.Kind), pattern.Name), pattern.Name, list))
		}
	}
	for _, plugin := range c.Plugins {
		if !slices.ContainsFunc(c.nameLists(), func(list nameList) bool {
			return slices.ContainsFunc(list.names, func(name string) bool { return strings.HasPrefix(name, plugin.Name+".") })
		}) {
			warnings = append(warnings, fmt.Sprintf("%s: plugin %q is not used: name \"%s.NAME\" in a ladder or list",
				c.Where("plugin", plugin.Name), plugin.Name, plugin.Name))
		}
	}
	return warnings
}
