package hook

import (
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/core"
)

// client is an agent's CLI: its dialect of hooks, and where it keeps its settings.
type client struct {
	name  string // its program, and its name in verdict's commands
	title string

	promptEvent, stopEvent string
	// prompt and stop take from an event what the client says in its own way.
	prompt, stop func(event) core.Turn
	// projectVariable holds the folder that the client was started in, if it sets one.
	projectVariable string
	// isOwnShell reports whether this process was started by the client's agent.
	isOwnShell func() bool

	folder, file   string // the settings are folder/file, in the project or the home folder
	homeVariable   string // moves the user's settings
	homeIsParent   bool   // homeVariable replaces the home folder, and not folder
	timeoutUnit    time.Duration
	allowsComments bool
	trustStep      string // what the user must do before an installed hook runs
}

var clients = []*client{&claude, &codex, &gemini}

func clientNames() (names []string) {
	for _, c := range clients {
		names = append(names, c.name)
	}
	return names
}

func clientNamed(name string) (*client, error) {
	for _, c := range clients {
		if c.name == name {
			return c, nil
		}
	}
	return nil, fmt.Errorf("there is no hook for %q: use one of %s", name, strings.Join(clientNames(), ", "))
}

// taskPrefix starts the task id of each of the client's sessions.
func (c *client) taskPrefix() string { return c.name + "-" }

// events lists those that verdict answers.
func (c *client) events() []string { return []string{c.promptEvent, c.stopEvent} }

// event is what a client sends on stdin.
type event struct {
	Name      string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Dir       string `json:"cwd"`
	Prompt    string `json:"prompt"`
	Subagent  string `json:"agent_id"` // if set, the prompt is this one's brief, and not the user's
	Mode      string `json:"permission_mode"`

	WasBlocked      bool                            `json:"stop_hook_active"`
	LastMessage     string                          `json:"last_assistant_message"`
	AllMessages     string                          `json:"prompt_response"`
	BackgroundTasks []struct{ Type, Status string } `json:"background_tasks"`
}

// reply is what a client reads from stdout. The zero value lets the agent go on,
// or stop. Add no field lightly: Codex allows the stop if it does not know one.
type reply struct {
	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"` // the agent's next instruction
	Continue      *bool  `json:"continue,omitempty"`
	StopReason    string `json:"stopReason,omitempty"`    // shown to the user
	SystemMessage string `json:"systemMessage,omitempty"` // likewise

	Aside *aside `json:"hookSpecificOutput,omitempty"`
}

// aside is what the agent reads beside a prompt.
type aside struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// handler and group are how every client's settings name a hook.
type (
	handler struct {
		Command string `json:"command"`
		Timeout int64  `json:"timeout"`
		Type    string `json:"type"`
	}
	group struct {
		Hooks []handler `json:"hooks"`
	}
)

// handler always names a timeout, since some events' defaults are too short for a test run.
func (c *client) handler(timeout time.Duration) handler {
	command := "verdict hook " + c.name
	if timeout != defaultTimeout {
		command += " --timeout " + timeout.String()
	}
	return handler{Type: "command", Command: command, Timeout: int64(timeout / c.timeoutUnit)}
}

// settings returns a settings file that holds only verdict's hooks.
func (c *client) settings(timeout time.Duration) any {
	groups := []group{{Hooks: []handler{c.handler(timeout)}}}
	return map[string]map[string][]group{"hooks": {c.promptEvent: groups, c.stopEvent: groups}}
}
