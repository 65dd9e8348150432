package hook

import (
	"os"
	"strings"
	"time"

	"github.com/verdict/verdict/core"
)

var gemini = client{
	name: "gemini", title: "Gemini CLI",

	promptEvent: "BeforeAgent", stopEvent: "AfterAgent",
	prompt: geminiPrompt, stop: geminiStop,
	projectVariable: "GEMINI_PROJECT_DIR",
	isOwnShell:      func() bool { return os.Getenv("GEMINI_CLI") != "" },

	folder: ".gemini", file: "settings.json", homeVariable: "GEMINI_CLI_HOME", homeIsParent: true,
	timeoutUnit: time.Millisecond, allowsComments: true,
	trustStep: "Start gemini, and trust the folder. A project's hooks stay off without that, even with --skip-trust.",
}

// geminiPrompt knows verdict's own feedback, which Gemini CLI sends back as if the user had typed it.
func geminiPrompt(e event) core.Turn {
	return core.Turn{Text: e.Prompt, Continues: strings.Contains(e.Prompt, blockHeading)}
}

// geminiStop gets all that the agent has said since the prompt, the answers that were blocked included.
func geminiStop(e event) core.Turn {
	return core.Turn{Text: e.AllMessages, Cumulative: true}
}
