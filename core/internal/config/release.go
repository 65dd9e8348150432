package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
)

// ArchiveURL returns the address of an installable plugin's archive for a platform.
func (p *Plugin) ArchiveURL(goos, goarch string) string {
	return strings.NewReplacer("{version}", p.Version, "{os}", goos, "{arch}", goarch).Replace(p.Source)
}

// Checksum returns the digest of the plugin's archive for this machine.
func (p *Plugin) Checksum(checksums map[string]string) (string, error) {
	name := path.Base(p.ArchiveURL(runtime.GOOS, runtime.GOARCH))
	if checksums[name] == "" {
		return "", fmt.Errorf("plugin %q has no checksum for %s: ask its author for a %s/%s build, then run verdict install --upgrade", p.Name, name, runtime.GOOS, runtime.GOARCH)
	}
	return checksums[name], nil
}

func isReleaseURL(value any) error {
	source, _ := value.(string)
	filled := (&Plugin{Source: source, Version: "1"}).ArchiveURL("os", "arch")
	if strings.ContainsAny(filled, "{}") {
		return errors.New("only {version}, {os} and {arch} can stand in braces")
	}
	if err := CheckURL(filled); err != nil {
		return err
	}
	folder, _ := path.Split(source)
	switch {
	case !strings.HasSuffix(source, ".tar.gz") || strings.ContainsAny(source, "?#"):
		return errors.New("it must end with the name of a .tar.gz archive, and have no query")
	case strings.Contains(folder, "{os}") || strings.Contains(folder, "{arch}"):
		return errors.New("{os} and {arch} belong in the archive's name, so that one checksums.txt lies beside them all")
	}
	return nil
}

func isReleaseVersion(value any) error {
	version, _ := value.(string)
	if !isName(strings.NewReplacer(".", "", "+", "").Replace(version)) {
		return errors.New(`it must be one exact version, such as "1.2.0"`)
	}
	return nil
}

// settlePlugins lets a file's command replace the release that an earlier file
// gave a plugin, and the reverse.
func (c *Config) settlePlugins(file string) {
	for _, p := range c.Plugins {
		setsCommand, setsSource := c.setIn(file, "plugin", p.Name, "command"), c.setIn(file, "plugin", p.Name, "source")
		switch {
		case setsCommand && !setsSource && !c.setIn(file, "plugin", p.Name, "version"):
			p.Source, p.Version = "", ""
		case setsSource && !setsCommand && !c.setIn(file, "plugin", p.Name, "sha256"):
			p.Command, p.SHA256 = nil, ""
		}
	}
}

func (c *Config) checkPlugins(p *problems) {
	for _, plugin := range c.Plugins {
		where, installable := c.Where("plugin", plugin.Name), plugin.Source != ""
		switch {
		case !installable && plugin.Command == nil:
			p.add(where, "this plugin block needs command = ..., or a source and a version")
		case installable && (plugin.Command != nil || plugin.SHA256 != ""):
			p.add(where, "plugin %q has a source, so it takes no command or sha256: the lock pins it", plugin.Name)
		case installable != (plugin.Version != ""):
			p.add(where, "plugin %q must have both a source and a version, or neither", plugin.Name)
		}
	}
}

// findInstalled gives an installable plugin the command and the pin of its copy in the cache.
func (p *Plugin) findInstalled(lock *Lock) error {
	missing := fmt.Errorf("plugin %q is not installed: run verdict install", p.Name)
	locked, err := lock.Plugin(p)
	if err != nil {
		return err
	}
	if locked == nil {
		return missing
	}
	digest, err := p.Checksum(locked.Checksums)
	if err != nil {
		return err
	}
	cache, err := FindCache()
	if err != nil {
		return err
	}
	files := cache.Plugin(digest, p.Name)
	pin, _ := os.ReadFile(files.Pin)
	if len(pin) == 0 || !exists(files.Executable) {
		return missing
	}
	p.Command, p.SHA256 = []string{files.Executable}, string(pin)
	return nil
}
