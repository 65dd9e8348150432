package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// kindUse says how a config puts the plugins of one kind to use: by naming them in
// a list, or, where names is nil, by a block each. Bundled plugins of the second
// sort are in use without being named.
type kindUse struct {
	block     string
	attribute string    // that holds the list
	names     *[]string // the list; a ladder's rungs
	ladder    *Ladder
}

// use is the table of plugin kinds. It gives the zero value for an unknown one.
func (c *Config) use(kind sdk.Kind) kindUse {
	ladder := func(l *Ladder) kindUse { return kindUse{"ladder", "rungs", &l.Rungs, l} }
	switch kind {
	case sdk.Confidence:
		return ladder(&c.Confidence)
	case sdk.Decision:
		return ladder(&c.Decision)
	case sdk.Stance:
		return ladder(&c.Stance)
	case sdk.Citation:
		return ladder(&c.Citation)
	case sdk.Feedback:
		return kindUse{block: "feedback", attribute: "formats", names: &c.Formats}
	case sdk.Tests:
		return kindUse{block: "runners", attribute: "adapters", names: &c.Adapters}
	case sdk.EnvelopeKind:
		return kindUse{block: "envelopes", attribute: "formats", names: &c.Envelopes}
	case sdk.LintKind, sdk.EcosystemKind, sdk.CheckKind:
		return kindUse{block: string(kind)}
	}
	return kindUse{}
}

// ladder returns nil for a kind that has none.
func (c *Config) ladder(kind sdk.Kind) *Ladder { return c.use(kind).ladder }

// Used returns the names that the config puts to use for one kind, in order.
func (c *Config) Used(kind sdk.Kind) []string { return c.UsedWith(kind, nil) }

// UsedWith is Used, with those of the kind's bundled plugins that are in use
// without being named. The project's own come first, then external ones.
func (c *Config) UsedWith(kind sdk.Kind, bundled []string) []string {
	use := c.use(kind)
	if use.ladder != nil {
		return slices.Concat(use.ladder.Rungs, use.ladder.Weak)
	}
	if use.names != nil {
		return *use.names
	}
	var own, external []string
	for _, info := range c.declared() {
		if info.Kind == kind && !slices.Contains(bundled, info.Name) {
			own = append(own, info.Name)
		}
	}
	for _, m := range c.mentions() {
		if m.kind == kind && isExternal(m.name) && !slices.Contains(external, m.name) {
			external = append(external, m.name)
		}
	}
	return slices.DeleteFunc(slices.Concat(own, external, bundled), func(name string) bool {
		return kind == sdk.CheckKind && c.Level(name) == LevelOff
	})
}

func isExternal(name string) bool { return strings.Contains(name, ".") }

// IsWeak reports whether a pattern is a weak rung of its ladder.
func (c *Config) IsWeak(kind sdk.Kind, name string) bool {
	ladder := c.ladder(kind)
	return ladder != nil && slices.Contains(ladder.Weak, name)
}

// Level returns what a check's notes do to a round.
func (c *Config) Level(check string) string {
	for _, k := range c.Checks {
		if k.Name == check {
			return k.Level
		}
	}
	return LevelFail
}

// Enlist returns the HCL that puts a plugin to use, ahead of the others in its list.
func (c *Config) Enlist(kind sdk.Kind, name string) (string, error) {
	use := c.use(kind)
	switch {
	case use.block == "":
		var kinds []string
		for _, known := range sdk.Kinds() {
			kinds = append(kinds, string(known))
		}
		return "", fmt.Errorf("unknown kind %q%s", kind, Suggest(string(kind), kinds))
	case kind == sdk.LintKind:
		owner, _, _ := strings.Cut(name, ".")
		return Block(use.block, []string{owner}, Attribute{"command", []string{"make", "lint"}}, Attribute{"format", name}), nil
	case kind == sdk.CheckKind:
		return Block(use.block, []string{name}, Attribute{"level", LevelFail}), nil
	case use.names == nil:
		return Block(use.block, []string{name}), nil
	}
	var labels []string
	if use.ladder != nil {
		labels = []string{string(kind)}
	}
	others := without(slices.Clone(*use.names), []string{name})
	return Block(use.block, labels, Attribute{use.attribute, append([]string{name}, others...)}), nil
}

// Only returns a copy of c whose ladders and lists hold just these plugins, and
// whose other blocks name no others. isWeak picks the weak rungs.
func (c *Config) Only(infos []sdk.Info, isWeak func(sdk.Info) bool) *Config {
	only := *c
	only.Lints, only.Checks, only.Ecosystems = nil, nil, nil
	for _, kind := range sdk.Kinds() {
		if use := only.use(kind); use.ladder != nil {
			*use.ladder = Ladder{}
		} else if use.names != nil {
			*use.names = nil
		}
	}
	for _, info := range infos {
		switch use := only.use(info.Kind); {
		case use.ladder != nil && isWeak(info):
			use.ladder.Weak = append(use.ladder.Weak, info.Name)
		case use.names != nil:
			*use.names = append(*use.names, info.Name)
		case info.Kind == sdk.CheckKind:
			check := Check{Name: info.Name}
			if i := slices.IndexFunc(c.Checks, func(k *Check) bool { return k.Name == info.Name }); i >= 0 {
				check = *c.Checks[i]
			}
			check.Level = LevelFail
			only.Checks = append(only.Checks, &check)
		case info.Kind == sdk.EcosystemKind:
			only.Ecosystems = append(only.Ecosystems, c.Ecosystem(info.Name))
		}
	}
	return &only
}
