package hook

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

func installCommand(a *app.App) *cobra.Command {
	var forUser bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:       "install [claude|codex|gemini]...",
		Short:     "Add the hook to an agent's settings",
		Long:      "Add the hook to the project's settings for each agent that is named, or else for each one that is found.",
		ValidArgs: clientNames(),
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = foundClients()
			}
			if len(names) == 0 {
				return fmt.Errorf("found none of %s: install one, or name it, as in verdict hook install claude", strings.Join(clientNames(), ", "))
			}
			files, err := loadAll(names, forUser)
			if err = errors.Join(err, checkTimeout(timeout)); err != nil {
				return err
			}
			for _, file := range files {
				if err := install(a, file, timeout, cmd.Flags().Changed("timeout")); err != nil {
					return err
				}
			}
			warnIfNotOnPath(a)
			return nil
		},
	}
	userFlag(cmd, &forUser)
	timeoutFlag(cmd, &timeout)
	return cmd
}

func install(a *app.App, file *settingsFile, timeout time.Duration, replace bool) error {
	c := file.client
	if !file.addHooks(c.handler(timeout), replace) {
		a.Out.Printf("%s: already installed in %s\n", c.title, shortPath(file.path))
		return nil
	}
	if err := file.save(); err != nil {
		return err
	}
	a.Out.Printf("%s: installed in %s\n  %s\n", c.title, shortPath(file.path), c.trustStep)
	return nil
}

func uninstallCommand(a *app.App) *cobra.Command {
	var forUser bool
	cmd := &cobra.Command{
		Use:       "uninstall [claude|codex|gemini]...",
		Short:     "Remove the hook from an agent's settings",
		ValidArgs: clientNames(),
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = clientNames()
			}
			files, err := loadAll(names, forUser)
			if err != nil {
				return err
			}
			for _, file := range files {
				if err := uninstall(a, file); err != nil {
					return err
				}
			}
			return nil
		},
	}
	userFlag(cmd, &forUser)
	return cmd
}

func uninstall(a *app.App, file *settingsFile) error {
	if !file.removeHooks() {
		a.Out.Printf("%s: not installed in %s\n", file.client.title, shortPath(file.path))
		return nil
	}
	if err := file.save(); err != nil {
		return err
	}
	a.Out.Printf("%s: removed from %s\n", file.client.title, shortPath(file.path))
	return nil
}

func userFlag(cmd *cobra.Command, forUser *bool) {
	cmd.Flags().BoolVar(forUser, "user", false, "use your own settings, which hold for every project")
}

// loadAll reads every file before any is written, so that a bad one changes nothing.
func loadAll(names []string, forUser bool) (files []*settingsFile, err error) {
	for _, name := range names {
		c, err := clientNamed(name)
		if err != nil {
			return nil, err
		}
		file, err := c.loadSettings(forUser)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (c *client) loadSettings(forUser bool) (*settingsFile, error) {
	folder, err := c.settingsFolder(forUser)
	if err != nil {
		return nil, fmt.Errorf("cannot find the settings of %s: %w", c.title, err)
	}
	return readSettings(c, filepath.Join(folder, c.file))
}

func (c *client) settingsFolder(forUser bool) (string, error) {
	moved := os.Getenv(c.homeVariable)
	switch {
	case !forUser:
		dir, err := os.Getwd()
		return filepath.Join(projectOf(dir), c.folder), err
	case moved == "":
		home, err := os.UserHomeDir()
		return filepath.Join(home, c.folder), err
	case c.homeIsParent:
		return filepath.Join(moved, c.folder), nil
	}
	return moved, nil
}

// foundClients names those that are on PATH or, as with an editor's extension, have only their settings.
func foundClients() (names []string) {
	for _, c := range clients {
		_, notOnPath := exec.LookPath(c.name)
		inProject, _ := c.settingsFolder(false)
		inHome, _ := c.settingsFolder(true)
		if notOnPath == nil || exists(inProject) || exists(inHome) {
			names = append(names, c.name)
		}
	}
	return names
}

func warnIfNotOnPath(a *app.App) {
	if _, err := exec.LookPath("verdict"); err != nil {
		a.Err.Printf("verdict: warning: verdict is not on PATH, so the hook cannot start and every stop is allowed: put it there\n")
	}
}

// shortPath names a file from the working directory, if it is inside that.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil && isInside(path, dir) {
		path, _ = filepath.Rel(dir, path)
	}
	return path
}
