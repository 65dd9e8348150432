package hook

import (
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/verdict/verdict/core"
)

var claude = client{
	name: "claude", title: "Claude Code",

	promptEvent: "UserPromptSubmit", stopEvent: "Stop",
	prompt: claudePrompt, stop: claudeStop,
	projectVariable: "CLAUDE_PROJECT_DIR",
	// An editor's extension can set the variable in the user's own terminals too.
	isOwnShell: func() bool { return os.Getenv("CLAUDECODE") != "" && !term.IsTerminal(int(os.Stdin.Fd())) },

	folder: ".claude", file: "settings.json", homeVariable: "CLAUDE_CONFIG_DIR",
	timeoutUnit: time.Second,
	trustStep:   "Start a new session, and trust the folder if Claude Code asks.",
}

// claudePrompt knows the notice by which Claude Code tells the agent that background work has ended.
func claudePrompt(e event) core.Turn {
	return core.Turn{Text: e.Prompt, Continues: strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification>")}
}

// claudeStop waits for a subagent, which may be halfway through its edits. It
// does not wait for a command, since one such as a dev server never ends.
func claudeStop(e event) core.Turn {
	turn := core.Turn{Text: e.LastMessage}
	for _, task := range e.BackgroundTasks {
		isAtWork := slices.Contains([]string{"", "pending", "running"}, task.Status)
		turn.Busy = turn.Busy || (task.Type == "subagent" && isAtWork)
	}
	return turn
}
