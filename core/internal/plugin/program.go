package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/internal/spawn"
)

// program is a command that serves plugins.
type program struct {
	title    string // what messages call it
	where    string // its block in the config
	external bool   // only it can say what it serves

	// command is called at each launch, so that pins are checked each time.
	command func() (spawn.Command, error)
}

func bundledProgram(title string, argv []string) program {
	return program{title: title, command: func() (spawn.Command, error) {
		cmd := exec.Command(argv[0], argv[1:]...) // this looks a bare name up in PATH
		return spawn.Command{Path: cmd.Path, Args: argv, Env: spawn.BundledEnv()}, cmd.Err
	}}
}

func externalProgram(cfg *config.Config, block *config.Plugin) program {
	command := func() (spawn.Command, error) {
		path, err := Executable(cfg, block)
		if err != nil {
			return spawn.Command{}, err
		}
		if block.SHA256 != "" {
			err := checkPin(path, block.SHA256, "")
			if err != nil && block.Source != "" {
				return spawn.Command{}, fmt.Errorf("%s is not as it was installed: run verdict install", path)
			} else if err != nil {
				return spawn.Command{}, err
			}
		}
		for _, file := range slices.Sorted(maps.Keys(block.Files)) {
			if err := checkPin(fromConfig(cfg, file), block.Files[file], "--files "); err != nil {
				return spawn.Command{}, err
			}
		}
		return spawn.Command{Path: path, Args: append([]string{path}, block.Command[1:]...), Dir: cfg.Dir, Env: environment(block.Env)}, nil
	}
	return program{title: fmt.Sprintf("plugin %q", block.Name), where: cfg.Where("plugin", block.Name), external: true, command: command}
}

// environment is what a plugin with this env in its block gets.
func environment(own map[string]string) []string {
	var pairs []string
	for name, value := range own {
		pairs = append(pairs, name+"="+value)
	}
	return spawn.Env(pairs...)
}

// Executable returns the absolute path of a plugin block's program. A name with
// no slash is looked up in PATH, and a relative path starts at the config's folder.
func Executable(cfg *config.Config, block *config.Plugin) (string, error) {
	name := block.Command[0]
	if strings.Contains(name, "/") {
		return fromConfig(cfg, name), nil
	}
	path, err := exec.LookPath(name)
	switch {
	case err == nil:
		return filepath.Abs(path)
	case isFile(fromConfig(cfg, name)):
		return "", fmt.Errorf("%s is not in PATH: for the file of that name write \"./%s\"", name, name)
	}
	return "", fmt.Errorf("%s is not in PATH: install it, or give its path", name)
}

// Files returns the absolute paths, sorted, of what the config's external
// plugins are made of: each executable, each argument that is a file, and each
// pinned file. An executable or a pinned file may be missing.
func Files(cfg *config.Config) []string {
	var paths []string
	for _, block := range cfg.Plugins {
		if path, err := Executable(cfg, block); err == nil {
			paths = append(paths, path)
		}
		paths = append(paths, OtherFiles(cfg, block)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// OtherFiles is the part of [Files] for one block, without its executable.
func OtherFiles(cfg *config.Config, block *config.Plugin) (paths []string) {
	for _, arg := range block.Command[1:] {
		if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "-") {
			arg = value
		}
		if path := fromConfig(cfg, arg); isFile(path) {
			paths = append(paths, path)
		}
	}
	for file := range block.Files {
		paths = append(paths, fromConfig(cfg, file))
	}
	return paths
}

func fromConfig(cfg *config.Config, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cfg.Dir, path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Digest returns a file's SHA-256, in hex.
func Digest(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("cannot read %s: it is not a file", shown(path))
	}
	sum := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(sum, file)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot read %s: %w", shown(path), failed.Err)
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

func checkPin(path, want, pinFlag string) error {
	got, err := Digest(path)
	if err != nil || strings.EqualFold(got, want) {
		return err
	}
	return fmt.Errorf("%s has sha256 %s..., which is not pinned\n  if you rebuilt it yourself, add the line printed by: verdict plugin pin %s%s",
		shown(path), got[:8], pinFlag, shown(path))
}

// shown shortens a path for a message, so that it still works in the user's shell.
func shown(path string) string {
	dir, _ := os.Getwd()
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
