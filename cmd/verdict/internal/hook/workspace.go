package hook

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
)

// configName is the file that makes a folder a workspace.
const configName = "verdict.hcl"

// workspaceOf returns the folder to judge. The agent's folder moves with each
// cd, and the project's stays, unless the agent has gone into another worktree or project.
func workspaceOf(agentDir, project string) string {
	if project == "" {
		return agentDir
	}
	top, mainTop := checkoutOf(agentDir)
	projectTop, _ := checkoutOf(project)
	if isLinked := top != mainTop; isLinked && top != projectTop {
		// The project may be one folder of its repository.
		if rel, err := filepath.Rel(projectTop, project); err == nil && exists(filepath.Join(top, rel)) {
			return filepath.Join(top, rel)
		}
		return top
	}
	if isInside(agentDir, project) || !isProject(projectOf(agentDir)) {
		return project
	}
	return agentDir
}

// enter makes dir the workspace. A worktree lacks a config that is not committed, so it uses the main checkout's.
func enter(a *app.App, dir string) {
	a.Options.Dir = dir
	top, mainTop := checkoutOf(dir)
	hasConfig := a.Options.Config != "" || os.Getenv("VERDICT_CONFIG") != "" || exists(filepath.Join(dir, configName))
	if top == mainTop || hasConfig {
		return
	}
	rel, _ := filepath.Rel(top, dir)
	if path := filepath.Join(mainTop, rel, configName); exists(path) {
		a.Options.Config = path
	}
}

// checkoutOf returns the top of the checkout around dir, or "", and that of the
// main checkout, which differs in a worktree. A submodule is part of the checkout around it.
func checkoutOf(dir string) (top, mainTop string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		marker := filepath.Join(dir, ".git")
		if info, err := os.Stat(marker); err == nil && info.IsDir() {
			return dir, dir
		}
		pointer, _ := os.ReadFile(marker) // "gitdir: MAIN/.git/worktrees/NAME"
		worktrees := filepath.Dir(strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")))
		if !filepath.IsAbs(worktrees) {
			worktrees = filepath.Join(dir, worktrees)
		}
		if len(pointer) > 0 && filepath.Base(worktrees) == "worktrees" {
			return dir, filepath.Dir(filepath.Dir(worktrees))
		}
	}
	return "", ""
}

// holdsHome reports whether dir is the home folder or above it, and no workspace.
// A hook in the user's settings runs there too, and must not copy all their files.
func holdsHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && dir != "" && isInside(home, dir) && !isProject(dir)
}

// projectOf returns the nearest folder with a config or a repository, or else dir.
// The home folder does not count, since the settings there are the user's.
func projectOf(dir string) string {
	home, _ := os.UserHomeDir()
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		if isProject(at) {
			return at
		}
	}
	return dir
}

func isProject(dir string) bool {
	return exists(filepath.Join(dir, configName)) || exists(filepath.Join(dir, ".git"))
}

func isInside(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
