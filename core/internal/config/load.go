package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/verdict/verdict/core/internal/text"
)

// The defaults are written in HCL and compiled to Go, because parsing them would
// take a quarter of a short command's time.
//go:generate go test -run DefaultsAreCompiled -update

// Find returns the nearest verdict.hcl from dir up to the repository's root, or
// "". Outside a repository only dir itself is searched: a config names programs
// to run, and a folder such as /tmp belongs to everyone.
func Find(dir string) string {
	found := ""
	for at := dir; ; at = filepath.Dir(at) {
		if path := filepath.Join(at, FileName); found == "" && exists(path) {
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

// Load reads the file at path, or else the one that Find gives for dir, which
// is absolute. Unless wantSHA256 is empty, the file must have that digest.
func Load(dir, path, wantSHA256 string) (*Config, error) {
	if path == "" {
		path = Find(dir)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if path == "" {
		if wantSHA256 != "" {
			return nil, fmt.Errorf("--config-sha256 was given but there is no %s: restore it, or name it with --config", FileName)
		}
		return Parse(dir, "", nil)
	}
	source, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("config %s does not exist: check --config and VERDICT_CONFIG, or run verdict init", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	if got := Digest(source); wantSHA256 != "" && !strings.EqualFold(got, wantSHA256) {
		return nil, fmt.Errorf("%s has sha256 %s, not the %s of --config-sha256: restore the file, or pass the new digest", path, got, wantSHA256)
	}
	return Parse(dir, path, source)
}

// Digest returns the SHA-256 of data, in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Parse reads source as the file at path, which messages name relative to dir.
// With an empty path it gives the defaults.
func Parse(dir, path string, source []byte) (*Config, error) {
	c := defaults()
	if c.Dir = dir; path == "" {
		return c, nil
	}
	c.Path, c.Dir, c.Source, c.SHA256 = path, filepath.Dir(path), source, Digest(source)
	c.places = map[string]hcl.Range{}
	name := path
	if rel, err := filepath.Rel(dir, path); err == nil && len(rel) < len(path) {
		name = rel
	}
	text, err := text.Decode(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var p problems
	if c.decode(name, []byte(text), &p); len(p) == 0 {
		c.check(&p)
	}
	return c, p.err()
}
