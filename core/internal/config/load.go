package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// The defaults are written in HCL and compiled to Go, because parsing them would
// take a quarter of a short command's time.
//go:generate go test -run DefaultsAreCompiled -update

// Find returns the nearest verdict.hcl from dir up to the repository's root, or
// "". Outside a repository only dir itself is searched: a config names programs
// to run, and a folder such as /tmp belongs to everyone.
func Find(dir string) string { return find(dir, exists) }

func find(dir string, isConfig func(path string) bool) string {
	found := ""
	for at := dir; ; at = filepath.Dir(at) {
		if path := filepath.Join(at, FileName); found == "" && isConfig(path) {
			found = path
		}
		if exists(filepath.Join(at, ".git")) || (at == dir && found != "") {
			return found
		}
		if at == filepath.Dir(at) {
			return ""
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Loader reads configs. Its zero value reads files on disk and in the cache.
type Loader struct {
	Version string // verdict's own, for required_version

	// ReadFile reads the config's local files: itself, its lock and its includes.
	ReadFile func(path string) ([]byte, error)

	// Fetch, if set, gives the includes that are not local, in place of the cache.
	// locked is nil if the lock has no entry. Plugins then need not be installed.
	Fetch      func(include Include, locked *LockedInclude) ([]byte, error)
	IgnoreLock bool
}

// Load is [Loader.Load] for the zero Loader.
func Load(dir, path, wantSHA256 string) (*Config, error) { return Loader{}.Load(dir, path, wantSHA256) }

// Parse reads source as the file at path, which messages name relative to dir.
// With an empty path it gives the defaults.
func Parse(dir, path string, source []byte) (*Config, error) {
	return Loader{ReadFile: os.ReadFile}.parse(dir, path, source)
}

// Load reads the file at path, or else the one that Find gives for dir, which
// is absolute. Unless wantSHA256 is empty, the config must have that digest.
func (l Loader) Load(dir, path, wantSHA256 string) (*Config, error) {
	if path == "" {
		path = l.find(dir)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if path == "" {
		if wantSHA256 != "" {
			return nil, fmt.Errorf("--config-sha256 was given but there is no %s: restore it, or name it with --config", FileName)
		}
		return Parse(dir, "", nil)
	}
	if l.ReadFile == nil {
		l.ReadFile = os.ReadFile
	}
	source, err := l.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("config %s does not exist: check --config and VERDICT_CONFIG, or run verdict init", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	c, err := l.parse(dir, path, source)
	if wantSHA256 != "" && !strings.EqualFold(c.SHA256, wantSHA256) {
		if len(c.files) > 1 {
			path += ", with its lock and includes,"
		}
		return nil, fmt.Errorf("%s has sha256 %s, not the %s of --config-sha256: restore the file, or pass the new digest", path, c.SHA256, wantSHA256)
	}
	return c, err
}

func (l Loader) find(dir string) string {
	if l.ReadFile == nil {
		return Find(dir)
	}
	return find(dir, func(path string) bool {
		_, err := l.ReadFile(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// parse returns a config with its digest even if there are mistakes.
func (l Loader) parse(dir, path string, source []byte) (*Config, error) {
	c := defaults()
	if c.Dir = dir; path == "" {
		return c, nil
	}
	c.Path, c.Dir, c.Source, c.places = path, filepath.Dir(path), source, map[string]hcl.Range{}
	load := &loading{Loader: l, config: c, dir: dir}
	load.record(path, source)
	if load.layer(Include{Source: Source{Path: filepath.Clean(path)}}, source); len(load.problems) == 0 {
		c.check(&load.problems)
	}
	if len(load.problems) == 0 {
		load.findPlugins()
	}
	c.SHA256 = combine(load.digests)
	return c, load.problems.err()
}

// Files returns the absolute paths of the local files that make up the config:
// its own, those that it includes by path, and the lock, which pins all the rest.
func (c *Config) Files() []string { return slices.Clone(c.files) }

// DigestOnDisk returns what SHA256 would be for the config's files as they are now.
func (c *Config) DigestOnDisk() string {
	digests := make([]string, len(c.files))
	for i, path := range c.files {
		if data, err := os.ReadFile(path); err == nil {
			digests[i] = Digest(data)
		}
	}
	return combine(digests)
}

// combine gives the digest of several files. That of one file is its own.
func combine(digests []string) string {
	if len(digests) == 1 {
		return digests[0]
	}
	return Digest([]byte(strings.Join(digests, "\n")))
}

// Digest returns the SHA-256 of data, in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
