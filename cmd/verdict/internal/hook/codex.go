package hook

import (
	"os"
	"time"

	"github.com/verdict/verdict/core"
)

var codex = client{
	name: "codex", title: "Codex",

	promptEvent: "UserPromptSubmit", stopEvent: "Stop",
	prompt:     func(e event) core.Turn { return core.Turn{Text: e.Prompt} },
	stop:       func(e event) core.Turn { return core.Turn{Text: e.LastMessage} },
	isOwnShell: func() bool { return os.Getenv("CODEX_THREAD_ID") != "" },

	folder: ".codex", file: "hooks.json", homeVariable: "CODEX_HOME",
	timeoutUnit: time.Second,
	trustStep:   "Start codex, trust the project, and trust both hooks under /hooks. Until then Codex skips them silently.",
}
