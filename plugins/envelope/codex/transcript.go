package codex

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Without --json, Codex writes a transcript to stderr: a banner, the prompt,
// each message after a line "codex", and at last "tokens used" or an error.
// Then it writes the last message to stdout, which 2>&1 adds to the transcript.
const (
	banner      = "OpenAI Codex v"
	messageMark = "\ncodex\n"
	totalMark   = "\ntokens used\n"
	errorMark   = "ERROR: "
)

// readTranscript returns nil for output that is no transcript.
func readTranscript(output string) *sdk.Message {
	output = strings.TrimSpace(output)
	if failed := readLastError(output); failed != nil || !hasBanner(output) {
		return failed
	}
	body, total, finished := cutLast(output, totalMark)
	_, answer, _ := strings.Cut(total, "\n")
	if strings.TrimSpace(answer) != "" {
		return &sdk.Message{Text: answer}
	}
	if cause, failed := strings.CutPrefix(scan.AfterLast(body, "\n"), errorMark); failed {
		return failure(cause)
	}
	if _, answer, found := cutLast(body, messageMark); finished && found && strings.TrimSpace(answer) != "" {
		return &sdk.Message{Text: answer}
	}
	return &sdk.Message{Error: events.CutOff()}
}

// hasBanner allows only Codex's notices before it, so that a report may quote a transcript.
func hasBanner(output string) bool {
	head, rest, found := strings.Cut(output[:min(len(output), 4096)], banner)
	for line := range strings.Lines(head) {
		found = found && scan.Starts(line, "WARNING:", "warning:", "Reading ", "- To ")
	}
	return found && strings.Contains(rest, "\n--------\n")
}

// readLastError knows the end of a transcript by Codex's own words for a request that failed.
func readLastError(output string) *sdk.Message {
	cause, found := strings.CutPrefix(scan.AfterLast(output, "\n"), errorMark)
	if found && scan.Starts(strings.ReplaceAll(cause, "’", "'"), "stream disconnected", "unexpected status", "exceeded retry limit",
		"Reconnecting...", "You've hit your usage limit", "We're currently experiencing high demand") {
		return failure(cause)
	}
	return nil
}

func failure(cause string) *sdk.Message {
	return &sdk.Message{Error: &sdk.AgentError{Kind: sdk.OtherError, Message: cause}}
}

func cutLast(text, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):], true
	}
	return text, "", false
}
