package tap

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// explain sets a failure's message and place from what follows its line: a YAML
// block, whose keys differ by producer, or else plain or commented text.
func explain(test *sdk.Test, diagnostics string) {
	if !strings.HasPrefix(strings.TrimSpace(diagnostics), "---") {
		for _, summary := range [...]string{"\n# tests ", "\n# Looks like"} {
			diagnostics, _, _ = strings.Cut(diagnostics, summary)
		}
		runlog.Explain(test, uncomment(diagnostics))
		return
	}
	var message, compared, frames, defined strings.Builder
	var block *strings.Builder // takes the lines of a "key: |-" value
	blockIndent := -1
	for _, line := range runlog.Lines(diagnostics) {
		indent, body := runlog.Indent(line)
		if blockIndent >= 0 && (indent > blockIndent || body == "") {
			if block == &frames {
				frames.WriteString("at " + strings.TrimPrefix(body, "at ") + "\n")
			} else if block != nil {
				block.WriteString(line[min(indent, blockIndent+2):] + "\n")
			}
			continue
		}
		key, value, _ := strings.Cut(body, ":")
		value, block, blockIndent = unquote(strings.TrimSpace(value)), nil, -1
		switch key {
		case "error", "message":
			block = &message
		case "stack":
			block = &frames
		case "at", "location":
			defined.WriteString("at " + value + "\n")
		case "expected", "actual", "wanted", "found":
			if value != "" && !scan.Starts(value, "|", ">", `"`) { // not one of several lines
				compared.WriteString(key + ": " + value + "\n")
			}
		}
		if scan.Starts(value, "|", ">") {
			blockIndent = indent
		} else if block == &message {
			message.WriteString(value + "\n")
		}
	}
	runlog.Explain(test, frames.String()+defined.String())
	test.Message = runlog.Message(message.String() + compared.String())
}

func unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '\'' || value[0] == '"') {
		return value[1 : n-1]
	}
	return value
}

// uncomment returns the first lines of a text, without their "# ".
func uncomment(text string) string {
	var out strings.Builder
	for _, line := range runlog.Lines(runlog.Message(text)) {
		out.WriteString(strings.TrimPrefix(strings.TrimPrefix(line, "#"), " ") + "\n")
	}
	return strings.TrimRight(out.String(), "\n")
}
