package hook

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// Settings are committed, and so reach teammates who lack verdict. Some clients take a command that is not found
// for a refusal of every prompt. So the call sits in a script that lets such a teammate work, and tells them
// once for each process of the client. It names sh, since a client may use the user's own shell,
// and replaces that shell, so that $PPID is the client.
const (
	guardStart = `exec sh -c 'command -v verdict >/dev/null && exec `
	guardEnd   = `; cat >/dev/null; set -C; true 2>/dev/null >"${TMPDIR:-/tmp}/verdict-missing-$PPID" && echo "$0"; exit 0' '%s'`

	missingNotice = "verdict is not on PATH, so the work of this session is not checked."
)

// call is how the client calls verdict, with the default timeout.
func (c *client) call() string { return "verdict hook " + c.name }

// guarded returns a command for the settings. call must hold no single quote.
func (c *client) guarded(call string) string {
	return guardStart + call + fmt.Sprintf(guardEnd, fmt.Sprintf(c.plainNotice, missingNotice))
}

// needsGuard reports whether a command is a bare call, which would stop a teammate who lacks verdict.
func (c *client) needsGuard(command string) bool {
	return strings.HasPrefix(command, c.call()) && isOnlyHook(command) && !strings.Contains(command, "'")
}

// withTimeout sets the flag in a command's call of the hook, and leaves the rest as it is.
func (c *client) withTimeout(command string, timeout time.Duration) string {
	call := `(verdict["']? +hook +` + c.name + `)\b`
	command = regexp.MustCompile(call+`([^;&|\n]*?) +--timeout[ =]+[\w.]+`).ReplaceAllString(command, "$1$2")
	if timeout == defaultTimeout {
		return command
	}
	return regexp.MustCompile(call).ReplaceAllString(command, "$1 --timeout "+timeout.String())
}

// isOnlyHook reports whether a command calls the hook and does nothing else. Any other is the user's, and is never removed.
func isOnlyHook(command string) bool {
	for _, c := range clients {
		end := strings.TrimPrefix(c.guarded(""), guardStart)
		if strings.HasPrefix(command, guardStart) && strings.HasSuffix(command, end) {
			command = strings.TrimSuffix(strings.TrimPrefix(command, guardStart), end)
		}
	}
	return hookedClient(command) != "" && !strings.ContainsAny(command, ";&|<>()`#\n")
}

// hookedClient returns NAME if some part of a command runs "verdict hook NAME", by whatever path, and else "".
func hookedClient(command string) (name string) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return ""
	}
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			continue
		}
		var words []string
		for _, word := range call.Args {
			if text := command[word.Pos().Offset():word.End().Offset()]; text != "exec" {
				words = append(words, strings.Trim(text, `"'`))
			}
		}
		switch {
		case len(words) < 3 || name != "":
		case words[0] == "sh" && words[1] == "-c":
			name = hookedClient(words[2])
		case filepath.Base(words[0]) == "verdict" && words[1] == "hook":
			name = words[2]
		}
	}
	return name
}
