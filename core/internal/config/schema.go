package config

import (
	"maps"
	"slices"
	"time"

	"github.com/verdict/verdict/sdk"
)

// blockType is one kind of block. Decoding and Show both work from this table.
type blockType struct {
	name   string
	labels []string // what each label is, for messages
	first  []string // the values that the first label may take; nil for any

	// open returns the settings of the block with these labels, making it if need be.
	open func(labels []string) []setting
	// existing lists the labels of the blocks in effect; nil for an unlabelled block.
	existing func() [][]string
}

func single(name string, settings ...setting) blockType {
	return blockType{name: name, open: func([]string) []setting { return settings }}
}

// declared is a block type of which a project adds any number to list.
func declared[T any](name string, labels, first []string, list *[]*T,
	labelsOf func(*T) []string, create func([]string) *T, settings func(*T) []setting,
) blockType {
	return blockType{
		name: name, labels: labels, first: first,
		open: func(labels []string) []setting {
			i := slices.IndexFunc(*list, func(v *T) bool { return slices.Equal(labelsOf(v), labels) })
			if i < 0 {
				i, *list = len(*list), append(*list, create(labels))
			}
			return settings((*list)[i])
		},
		existing: func() (all [][]string) {
			for _, v := range *list {
				all = append(all, labelsOf(v))
			}
			return all
		},
	}
}

func (c *Config) blockTypes() []blockType {
	agent := lasting(10*time.Second, time.Hour)
	return []blockType{
		c.ladderType(),
		single("feedback", setting{name: "formats", into: &c.Formats}),
		single("envelopes", setting{name: "formats", into: &c.Envelopes}),
		single("runners", setting{name: "adapters", into: &c.Adapters}),
		c.modeType(),
		single("gate", c.Gate.settings()...),
		single("timeouts",
			setting{name: "implementer", into: &c.Timeouts.Implementer, check: agent},
			setting{name: "reviewer", into: &c.Timeouts.Reviewer, check: agent},
			setting{name: "owner", into: &c.Timeouts.Owner, check: agent},
			setting{name: "tests", into: &c.Timeouts.Tests, check: lasting(time.Millisecond, 24*time.Hour)},
			setting{name: "plugin", into: &c.Timeouts.Plugin, check: lasting(time.Millisecond, time.Hour)}),
		single("loop", c.Loop.settings()...),
		single("bundled", setting{name: "run", into: &c.Bundled, check: oneOf(Shared, Isolated, InProcess)}),
		single("limits", setting{name: "input_mb", into: &c.InputMB, check: between(1, 1024)}),
		single("store", setting{name: "url", into: &c.StoreURL, secret: true}),
		declared("tests", []string{"name"}, nil, &c.Tests,
			func(t *Tests) []string { return []string{t.Name} },
			func(l []string) *Tests { return &Tests{Name: l[0]} }, (*Tests).settings),
		declared("agent", []string{"role", "name"}, []string{Implementer, Reviewer, Owner}, &c.Agents,
			func(a *Agent) []string { return []string{a.Role, a.Name} },
			func(l []string) *Agent { return &Agent{Role: l[0], Name: l[1]} }, (*Agent).settings),
		declared("plugin", []string{"name"}, nil, &c.Plugins,
			func(p *Plugin) []string { return []string{p.Name} },
			func(l []string) *Plugin { return &Plugin{Name: l[0]} }, (*Plugin).settings),
		declared("pattern", []string{"kind", "name"}, []string{"confidence", "decision", "feedback"}, &c.Patterns,
			func(p *Pattern) []string { return []string{string(p.Kind), p.Name} },
			func(l []string) *Pattern { return &Pattern{Kind: sdk.Kind(l[0]), Name: l[1]} }, (*Pattern).settings),
		{name: "cues", open: c.cueSettings},
	}
}

func (c *Config) ladderType() blockType {
	return blockType{
		name: "ladder", labels: []string{"kind"}, first: []string{"confidence", "decision"},
		open: func(labels []string) []setting {
			ladder := &c.Confidence
			if labels[0] == "decision" {
				ladder = &c.Decision
			}
			return []setting{{name: "rungs", into: &ladder.Rungs}, {name: "weak", into: &ladder.Weak}}
		},
		existing: func() [][]string { return [][]string{{"confidence"}, {"decision"}} },
	}
}

func (c *Config) modeType() blockType {
	return blockType{
		name: "mode", labels: []string{"name"},
		open: func(labels []string) []setting {
			mode, known := c.Modes[labels[0]]
			if !known {
				mode = new(Mode)
				c.Modes[labels[0]] = mode
			}
			return []setting{
				{name: "pass_rate", into: &mode.PassRate, check: between(0, 1), required: !known},
				{name: "consensus", into: &mode.Consensus, check: between(0, 1), required: !known},
				{name: "max_iterations", into: &mode.MaxIterations, check: between(1, 100), required: !known},
			}
		},
		existing: func() (all [][]string) {
			for _, name := range slices.Sorted(maps.Keys(c.Modes)) {
				all = append(all, []string{name})
			}
			return all
		},
	}
}

func (g *Gate) settings() []setting {
	return []setting{
		{name: "mode", into: &g.Mode},
		{name: "pass_rate", into: &g.PassRate, check: between(0, 1)},
		{name: "consensus", into: &g.Consensus, check: between(0, 1)},
		{name: "max_iterations", into: &g.MaxIterations, check: between(1, 100)},
		{name: "coverage", into: &g.Coverage},
		{name: "quorum", into: &g.Quorum, check: between(1, 1000)},
		{name: "require_changes", into: &g.RequireChanges, check: oneOf("auto", "true", "false")},
		{name: "allow_test_edits", into: &g.AllowTestEdits},
		{name: "on_critical", into: &g.OnCritical, check: oneOf("iterate", "abort")},
		{name: "stall_rounds", into: &g.StallRounds, check: between(1, 100)},
		{name: "known_failures", into: &g.KnownFailures},
		{name: "protect", into: &g.Protect, check: areGlobs},
		{name: "ignore", into: &g.Ignore, check: areGlobs},
	}
}

func (t *Tests) settings() []setting {
	return []setting{
		{name: "command", into: &t.Command, check: isCommand, required: true},
		{name: "adapter", into: &t.Adapter},
		{name: "file", into: &t.File},
		{name: "dir", into: &t.Dir},
		{name: "retries", into: &t.Retries, check: between(0, 10)},
	}
}

func (p *Plugin) settings() []setting {
	return []setting{
		{name: "command", into: &p.Command, check: isCommand, required: true},
		{name: "sha256", into: &p.SHA256, check: areDigests},
		{name: "files", into: &p.Files, check: areDigests},
		{name: "env", into: &p.Env},
	}
}

func (p *Pattern) settings() []setting {
	return []setting{
		{name: "doc", into: &p.Doc},
		{name: "regex", into: &p.Regex, check: func(any) error { return p.checkRegex() }, required: true},
		{name: "values", into: &p.Values, check: func(any) error { return p.checkValues() }},
		{name: "scope", into: &p.Scope, check: p.checkScope},
	}
}

// cue is one list in Config.Cues.
type cue struct {
	cues map[string][]string
	name string
}

func (c *Config) cueSettings([]string) []setting {
	var settings []setting
	for _, name := range slices.Sorted(maps.Keys(c.Cues)) {
		settings = append(settings, setting{name: name, into: cue{c.Cues, name}})
	}
	return settings
}
