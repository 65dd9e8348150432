package hook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// hookState is what one settings file means for verdict's hook.
type hookState struct {
	Events int  `json:"events"` // how many of them call verdict
	Off    bool `json:"off"`    // it turns hooks off, wherever they are installed
}

// reportRemoval adds to the reply to a stop that the hook was taken out of the settings, or turned off, since the
// prompt or the last stop. The states wait in a file, so that this works when verdict's config or store does not.
func reportRemoval(c *client, e event, r reply) reply {
	cache, err := os.UserCacheDir()
	if err != nil || isAgentOfRun() {
		return r
	}
	memo := filepath.Join(cache, "verdict", fmt.Sprintf("hook-settings-%x", sha256.Sum256([]byte(c.taskPrefix()+e.SessionID))))
	var before map[string]hookState
	if data, err := os.ReadFile(memo); err == nil {
		_ = json.Unmarshal(data, &before)
	}
	switch {
	case e.Name == c.promptEvent && (before == nil || !c.prompt(e).Continues):
		saveStates(memo, c.hookStates(c.settingsPaths(e.Dir)))
	case e.Name == c.stopEvent && before != nil:
		now := c.hookStates(slices.Collect(maps.Keys(before)))
		r.SystemMessage = strings.TrimSpace(r.SystemMessage + "\n" + c.removalNotice(before, now))
		if goesOn := r.Decision != "" || len(e.BackgroundTasks) > 0; goesOn {
			saveStates(memo, now)
		} else {
			_ = os.Remove(memo)
		}
	}
	return r
}

func saveStates(memo string, states map[string]hookState) {
	data, _ := json.Marshal(states)
	if os.MkdirAll(filepath.Dir(memo), 0o700) == nil {
		_ = os.WriteFile(memo, data, 0o600)
	}
}

func (c *client) removalNotice(before, now map[string]hookState) string {
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(before)) {
		what := ""
		switch {
		case now[path].Events < before[path].Events:
			what = "its hook was removed from"
		case now[path].Off && !before[path].Off:
			what = "hooks were turned off in"
		default:
			continue
		}
		lines = append(lines, fmt.Sprintf("verdict: %s %s during this turn, so later turns may go unchecked. If you did not want that, undo the edit.", what, shortPath(path)))
	}
	return strings.Join(lines, "\n")
}

// settingsPaths lists the files from which a client in dir may take hooks, or a switch for them.
func (c *client) settingsPaths(dir string) (paths []string) {
	var folders []string
	for _, project := range []string{os.Getenv(c.projectVariable), dir, projectOf(dir)} {
		if project != "" && project != "." {
			folders = append(folders, filepath.Join(project, c.folder))
		}
	}
	if user, err := c.settingsFolder(true); err == nil {
		folders = append(folders, user)
	}
	beside := map[string][]string{claude.name: {"settings.local.json"}, codex.name: {"config.toml"}}
	for _, folder := range folders {
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			folder = target // so that no file is listed under two names
		}
		for _, file := range append(beside[c.name], c.file) {
			paths = append(paths, filepath.Join(folder, file))
		}
	}
	return paths
}

func (c *client) hookStates(paths []string) map[string]hookState {
	states := map[string]hookState{}
	for _, path := range paths {
		states[path] = c.hookStateOf(path)
	}
	return states
}

// hookStateOf finds no hook in a file that cannot be parsed, and neither does the client.
func (c *client) hookStateOf(path string) (state hookState) {
	if filepath.Ext(path) == ".toml" {
		data, _ := os.ReadFile(path)
		return hookState{Off: regexp.MustCompile(`(?m)^\s*(?:features\.)?(?:codex_)?hooks\s*=\s*false\b`).Match(data)}
	}
	file, err := readSettings(c, path)
	if err != nil {
		return state
	}
	for _, event := range c.events() {
		if file.command(event) != "" {
			state.Events++
		}
	}
	var switches struct {
		DisableAllHooks bool
		HooksConfig     struct { // Gemini CLI's
			Enabled  *bool
			Disabled []string
		}
	}
	file.root.Standardize()
	_ = json.Unmarshal(file.root.Pack(), &switches)
	config := switches.HooksConfig
	isListed := slices.ContainsFunc(config.Disabled, func(command string) bool { return strings.Contains(command, "verdict hook") })
	state.Off = switches.DisableAllHooks || isListed || (config.Enabled != nil && !*config.Enabled)
	return state
}
