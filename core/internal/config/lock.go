package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Lock pins what verdict install fetched.
type Lock struct {
	Includes map[string]*LockedInclude // by name; "org.base" is the include "base" of the include "org"
	Plugins  map[string]*LockedPlugin
}

// LockedInclude pins a fetched config file.
type LockedInclude struct {
	Source string // as its block writes it
	Commit string // for a file from git
	SHA256 string
}

// LockedPlugin pins a plugin's release.
type LockedPlugin struct {
	Source, Version string            // as its block writes them
	Checksums       map[string]string // each platform's archive, by its file name, to its SHA-256
}

// NewLock returns an empty lock.
func NewLock() *Lock {
	return &Lock{Includes: map[string]*LockedInclude{}, Plugins: map[string]*LockedPlugin{}}
}

// LockPath returns where the config's lock belongs: verdict.lock.hcl, for verdict.hcl.
func (c *Config) LockPath() string { return strings.TrimSuffix(c.Path, ".hcl") + ".lock.hcl" }

// Include returns the entry for an include, or nil if it has none yet.
// An entry for another source is an error.
func (l *Lock) Include(name, source string) (*LockedInclude, error) {
	locked := l.Includes[name]
	if locked != nil && locked.Source != source {
		return nil, fmt.Errorf("include %q is locked to %s: run verdict install --upgrade to change that", name, locked.Source)
	}
	return locked, nil
}

// Plugin returns the entry for a plugin, or nil if it has none yet.
// An entry for another release is an error.
func (l *Lock) Plugin(p *Plugin) (*LockedPlugin, error) {
	locked := l.Plugins[p.Name]
	if locked != nil && (locked.Source != p.Source || locked.Version != p.Version) {
		return nil, fmt.Errorf("plugin %q is locked to version %s from %s: run verdict install --upgrade to change that", p.Name, locked.Version, locked.Source)
	}
	return locked, nil
}

func (i *LockedInclude) settings() []setting {
	return []setting{
		{name: "source", into: &i.Source, required: true},
		{name: "commit", into: &i.Commit, check: isCommit},
		{name: "sha256", into: &i.SHA256, check: areDigests, required: true},
	}
}

func (p *LockedPlugin) settings() []setting {
	return []setting{
		{name: "source", into: &p.Source, required: true},
		{name: "version", into: &p.Version, required: true},
		{name: "checksums", into: &p.Checksums, check: areDigests, required: true},
	}
}

func isCommit(value any) error {
	if id, _ := value.(string); strings.Trim(id, "0123456789abcdef") != "" {
		return errors.New("it must be a commit's id, in hex")
	}
	return nil
}

func parseLock(name string, source []byte) (*Lock, error) {
	var p problems
	lock := NewLock()
	for _, block := range parseBody(name, source, &p).Blocks {
		var settings []setting
		switch entry := strings.Join(block.Labels, "."); block.Type {
		case "include":
			lock.Includes[entry] = new(LockedInclude)
			settings = lock.Includes[entry].settings()
		case "plugin":
			lock.Plugins[entry] = new(LockedPlugin)
			settings = lock.Plugins[entry].settings()
		default:
			p.at(block.TypeRange, "unknown block %q", block.Type)
		}
		new(Config).decodeBlock(block, settings, nil, &p)
	}
	if len(p) > 0 {
		return nil, fmt.Errorf("%w\n  restore the lock, or write a new one with verdict install --upgrade", p[0])
	}
	return lock, nil
}

// Bytes returns the lock's file.
func (l *Lock) Bytes() []byte {
	parts := []string{"# Written by verdict install. Commit this file, and change it with verdict install --upgrade.\n"}
	add := func(kind, name string, settings []setting) {
		var attributes []Attribute
		for _, s := range settings {
			attributes = append(attributes, Attribute{s.name, s.into})
		}
		parts = append(parts, Block(kind, []string{name}, attributes...))
	}
	for _, name := range slices.Sorted(maps.Keys(l.Includes)) {
		add("include", name, l.Includes[name].settings())
	}
	for _, name := range slices.Sorted(maps.Keys(l.Plugins)) {
		add("plugin", name, l.Plugins[name].settings())
	}
	return []byte(strings.Join(parts, "\n"))
}
