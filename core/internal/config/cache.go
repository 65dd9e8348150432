package config

import (
	"errors"
	"os"
	"path/filepath"
)

// Cache is the folder that verdict install fills. What is in it is named by its
// digest, so any number of projects and versions share it.
type Cache string

// FindCache returns $XDG_CACHE_HOME/verdict, else the platform's equivalent.
func FindCache() (Cache, error) {
	base := os.Getenv("XDG_CACHE_HOME")
	if base == "" {
		base, _ = os.UserCacheDir()
	}
	if !filepath.IsAbs(base) {
		return "", errors.New("there is no folder to keep includes and plugins in: set XDG_CACHE_HOME to the absolute path of one")
	}
	return Cache(filepath.Join(base, "verdict")), nil
}

// IncludePath returns where the config file with this digest is kept.
func (c Cache) IncludePath(digest string) string {
	return filepath.Join(string(c), "includes", digest+".hcl")
}

// ReadInclude returns the config file with this digest, if it is there and intact.
func (c Cache) ReadInclude(digest string) ([]byte, bool) {
	data, err := os.ReadFile(c.IncludePath(digest))
	return data, err == nil && Digest(data) == digest
}

// CachedPlugin holds the paths of an installed plugin.
type CachedPlugin struct {
	Archive    string
	Executable string
	Pin        string // a file with the executable's digest
}

// Plugin returns where the archive with this digest, and the plugin in it, are kept.
func (c Cache) Plugin(digest, name string) CachedPlugin {
	dir := filepath.Join(string(c), "plugins", digest)
	return CachedPlugin{filepath.Join(dir, "archive.tar.gz"), filepath.Join(dir, name), filepath.Join(dir, name+".sha256")}
}
