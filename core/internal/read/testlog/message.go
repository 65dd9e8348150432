package testlog

import (
	"strings"

	"github.com/verdict/verdict/core/internal/text"
)

// abridged keeps some bytes of a long text's start, and some of its end.
func abridged(text string, head, tail int) string {
	if len(text) <= head+tail {
		return text
	}
	return strings.ToValidUTF8(text[:head]+"\n...\n"+text[len(text)-tail:], "")
}

// tidyMessage bounds a message, and removes the colour codes that JSON and XML carry in escaped form.
func tidyMessage(message string) string {
	message = abridged(message, 1500, 500)
	if strings.ContainsAny(message, "\x1b\r") {
		if clean, err := text.Decode([]byte(message)); err == nil {
			message = clean
		}
	}
	return strings.TrimSpace(message)
}

// unknown quotes the output, which is often a tool's own reason for not starting.
func unknown(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return "the test output is empty"
	}
	return "the test output is in no known format: " + abridged(text, 300, 300)
}

// commandFailure returns a line in which a package manager, make, a shell or a CI
// system says that a command failed. When tests failed they explain most such
// lines, but not one about a command that was missing or killed.
func commandFailure(text string, testsFailed bool) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && (died(line) || !testsFailed && failed(line)) {
			return strings.TrimSpace(line)
		}
	}
	return lastWord(text)
}

// lastWord returns the log's last line if it is a shell's report of a dead
// command, or npm's banner for a runner that then printed nothing. Further up,
// a test may have printed such a line.
func lastWord(text string) string {
	text = strings.TrimSpace(text)
	line := text[strings.LastIndexByte(text, '\n')+1:]
	if command, ok := strings.CutPrefix(line, "> "); ok && starts(command+" ", "jest ", "vitest ", "mocha ", "node --test ") {
		return line
	}
	if _, report, ok := strings.Cut(line, ": line "); ok {
		for _, word := range [...]string{"command not found", " Killed ", " Terminated ", " Segmentation fault", " Aborted "} {
			if strings.Contains(report, word) {
				return line
			}
		}
	}
	return ""
}

func died(line string) bool {
	switch line[0] {
	case 'n':
		return line == "npm error code 127" || line == "npm ERR! code 127" || starts(line, "npm error signal ", "npm ERR! signal ", "npm error Missing script", "npm ERR! Missing script")
	case 'N': // jest or vitest, in one package of a workspace
		return line == "No tests found, exiting with code 1" || line == "No test files found, exiting with code 1"
	case 'K', 'T', 'S', 'A':
		line = strings.TrimSuffix(line, " (core dumped)")
		return line == "Killed" || line == "Terminated" || line == "Segmentation fault" || line == "Aborted"
	case 'F':
		return starts(line, "FATAL ERROR: ") && strings.HasSuffix(line, "out of memory")
	}
	return false
}

func failed(line string) bool {
	switch line[0] {
	case 'n':
		return starts(line, "npm error", "npm ERR!", "nox > ") && (line[1] == 'p' || strings.Contains(line, " failed"))
	case 'm', 'g':
		tool, rest, _ := strings.Cut(line, ": ")
		return starts(tool, "make", "gmake") && starts(rest, "*** ")
	case 'e':
		return starts(line, "error Command failed", "error: Recipe ", "error: script ")
	case 'E':
		return starts(line, "ERROR: Job failed", "Error: Process completed with exit code", "ERROR: InvocationError", "ERROR: failed to solve", "ELIFECYCLE ")
	case '#':
		return starts(line, "##[error]")
	case ' ':
		return starts(line, " ELIFECYCLE ", " ERR_PNPM_", " ERROR  run failed", "  evaluation failed :(")
	case 'l':
		return starts(line, "lerna ERR!")
	case 't':
		return starts(line, "task: Failed to run task")
	case 'F':
		return starts(line, "FAILED (failures=", "FAILED (errors=", "FAILURE: Build failed")
	case '[':
		return starts(line, "[INFO] BUILD FAILURE")
	case 's', 'b', '/':
		return starts(line, "sh: ", "bash: ", "/bin/sh: ", "/bin/bash: ") && strings.HasSuffix(line, "not found")
	}
	return false
}

func starts(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
