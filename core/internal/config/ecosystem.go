package config

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/sdk"
)

func ecosystemSettings(e *sdk.Ecosystem) []setting {
	return []setting{
		{name: "doc", into: &e.Doc},
		{name: "markers", into: &e.Markers, check: areFileNames},
		{name: "command", into: &e.Command, check: isCommand},
		{name: "adapter", into: &e.Adapter},
		{name: "sources", into: &e.Sources, check: areGlobs},
		{name: "tests", into: &e.Tests, check: areGlobs},
		{name: "settings", into: &e.Settings, check: areGlobs},
		{name: "docs", into: &e.Docs, check: areGlobs},
		{name: "dependencies", into: &e.Dependencies, check: areGlobs},
		{name: "caches", into: &e.Caches, check: areGlobs},
		{name: "dependency_variables", into: &e.DependencyVariables},
		{name: "shared_caches", into: &e.SharedCaches},
	}
}

func areFileNames(value any) error {
	names, _ := value.([]string)
	for _, name := range names {
		if strings.Contains(name, "/") {
			return fmt.Errorf(`%q is a path: give the name of a file in the project's own folder, as in "*.rockspec"`, name)
		}
	}
	return areGlobs(value)
}

// Ecosystem returns the block with this name, or one that sets nothing.
func (c *Config) Ecosystem(name string) *sdk.Ecosystem {
	for _, block := range c.Ecosystems {
		if block.Name == name {
			return block
		}
	}
	return &sdk.Ecosystem{Name: name}
}

// Overlay sets in e the attributes that the block of its name has.
func (c *Config) Overlay(e *sdk.Ecosystem) {
	block := c.Ecosystem(e.Name)
	if block.Command != nil {
		// What the plugin knows of its own command does not hold for this one.
		e.Detect, e.Adapter = nil, ""
	}
	targets := ecosystemSettings(e)
	for i, s := range ecosystemSettings(block) {
		if c.Where("ecosystem", e.Name, s.name) == "" {
			continue
		}
		switch into := targets[i].into.(type) {
		case *string:
			*into = *s.into.(*string)
		case *[]string:
			*into = *s.into.(*[]string)
		}
	}
}
