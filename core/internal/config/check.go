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
	c.checkChecks(p)
	c.checkPlugins(p)
}

// settleLadders takes a pattern that a file puts in one list of a ladder out of the other.
func (c *Config) settleLadders(file string) {
	for _, kind := range sdk.Kinds() {
		ladder := c.ladder(kind)
		if ladder == nil {
			continue
		}
		if !c.setIn(file, "ladder", string(kind), "weak") {
			ladder.Weak = without(ladder.Weak, ladder.Rungs)
		} else if !c.setIn(file, "ladder", string(kind), "rungs") {
			ladder.Rungs = without(ladder.Rungs, ladder.Weak)
		}
	}
}

func without(names, taken []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(taken, name) })
}

// checkChecks keeps a block that declares a check apart from one that sets a level.
func (c *Config) checkChecks(p *problems) {
	for _, k := range c.Checks {
		describesPattern := k.Paths != nil || k.Message != "" || k.Fix != ""
		switch where := c.Where("check", k.Name); {
		case k.Regex == "" && describesPattern:
			p.add(where, "check %q has no regex, so it takes only a level", k.Name)
		case k.Regex != "" && strings.Contains(k.Name, "."):
			p.add(where, "check %q has a regex, so it is no plugin's: choose a name without a dot", k.Name)
		}
	}
}

func (p *Pattern) checkRegex(value any) error {
	if p.Kind == sdk.LintKind {
		return isRegexWith("file", "line", "message")(value)
	}
	if p.Kind == sdk.Citation {
		return isRegexWith("value", "text")(value)
	}
	return isRegexWith("value")(value)
}

// checkValues refuses a value that could only ever be dropped.
func (p *Pattern) checkValues() error {
	if p.Kind == sdk.LintKind || p.Kind == sdk.Citation {
		return fmt.Errorf("a %s pattern has no values", p.Kind)
	}
	valid := map[sdk.Kind][]string{
		sdk.Stance:   {"APPROVE", "CHANGES"},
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
