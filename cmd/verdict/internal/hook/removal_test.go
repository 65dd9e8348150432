package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestRemovalIsReportedOnce(t *testing.T) {
	const removed, off = "removed from", "turned off in"
	for name, c := range map[string]struct {
		client                           *client
		installed, edited, content, want string
	}{
		"project":        {&claude, "app/.claude/settings.json", "app/.claude/settings.json", `{}`, removed},
		"local":          {&claude, "app/.claude/settings.local.json", "app/.claude/settings.local.json", `{}`, removed},
		"user":           {&claude, "home/.claude/settings.json", "home/.claude/settings.json", `{}`, removed},
		"broken file":    {&claude, "app/.claude/settings.json", "app/.claude/settings.json", `{`, removed},
		"all hooks off":  {&claude, "home/.claude/settings.json", "app/.claude/settings.local.json", `{"disableAllHooks": true}`, off},
		"another change": {&claude, "app/.claude/settings.json", "app/.claude/settings.local.json", `{"disableAllHooks": false}`, ""},
		"only the stop":  {&codex, "app/.codex/hooks.json", "app/.codex/hooks.json", `{"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "verdict hook codex"}]}]}}`, removed},
		"codex off":      {&codex, "app/.codex/hooks.json", "home/.codex/config.toml", "[features]\nhooks = false\n", off},
		"gemini":         {&gemini, "home/.gemini/settings.json", "home/.gemini/settings.json", `{}`, removed},
		"gemini off":     {&gemini, "home/.gemini/settings.json", "app/.gemini/settings.json", `{"hooksConfig": {"enabled": false}} // quiet` + "\n", off},
		"gemini listed":  {&gemini, "home/.gemini/settings.json", "app/.gemini/settings.json", `{"hooksConfig": {"disabled": ["verdict hook gemini"]}}`, off},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			t.Setenv("HOME", filepath.Join(root, "home"))
			for _, variable := range []string{"XDG_CACHE_HOME", "VERDICT_AGENT_ID", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", c.client.homeVariable} {
				t.Setenv(variable, "")
			}
			write := func(path string, content []byte) {
				if err := replaceFile(filepath.Join(root, path), content); err != nil {
					t.Fatal(err)
				}
			}
			send := func(name string) string {
				return reportRemoval(c.client, event{Name: name, SessionID: "s", Dir: filepath.Join(root, "app")}, block("mend it")).SystemMessage
			}
			settings, _ := json.Marshal(c.client.settings(defaultTimeout))
			write(c.installed, settings)
			send(c.client.promptEvent)
			write(c.edited, []byte(c.content))
			got := send(c.client.stopEvent)
			isReported := strings.Contains(got, c.want) && strings.Count(got, c.edited) == 1
			if isReported != (c.want != "") {
				t.Errorf("got %q, want %q and the file's name", got, c.want)
			}
			if again := send(c.client.stopEvent); again != "" {
				t.Errorf("the next stop says %q", again)
			}
		})
	}
}
