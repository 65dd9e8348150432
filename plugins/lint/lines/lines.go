// Package lines reads diagnostics in the form that compilers use.
package lines

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the rule's name from where flake8, pylint, mypy, gcc and golangci-lint put it.
var Plugin = &sdk.Linter{
	Name:  "lines",
	Doc:   `"file:line:col: message" lines, as from go vet, mypy, flake8 and gcc`,
	Parse: parse,
}

var (
	// A path has no colon but a drive's. "vet: " comes before go vet's type errors.
	diagnostic   = scan.Regexp(`^(?:vet: )?((?:[A-Za-z]:)?[^\s:"<{][^:"]*):(\d{1,9})(:\d+)?(?::|\s-)\s*(\S.*)$`)
	leadingCode  = scan.Regexp(`^([A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?(.+)$`)
	trailingCode = scan.Regexp(`^(.+?) +(?:\[([\w=+/@.-]+)\]|\(([a-z][a-z0-9-]+|[A-Z]+\d+)\))$`)
)

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	var notes []sdk.Note
	for _, line := range runlog.Lines(output.Text) {
		if !strings.Contains(line, ":") {
			continue
		}
		m := diagnostic().FindStringSubmatch(line)
		if m == nil || strings.HasPrefix(m[4], "note: ") {
			continue
		}
		hasSeverity := scan.Starts(m[4], "error: ", "warning: ")
		if !isPath(m[1], m[3] != "" || hasSeverity) {
			continue
		}
		note := sdk.Note{File: m[1], Line: runlog.Int(m[2]), Message: m[4]}
		if code := leadingCode().FindStringSubmatch(note.Message); code != nil {
			note.Code, note.Message = code[1], code[2]
		} else if code := trailingCode().FindStringSubmatch(note.Message); code != nil {
			note.Code, note.Message = code[2]+code[3], code[1]
		}
		notes = append(notes, note)
	}
	if notes == nil {
		return nil, nil
	}
	return &sdk.Diagnostics{Notes: notes}, nil
}

// isPath tells a file from the start of a time, as in "2026/01/05 10:00:00: ready", and from a sentence.
// So a path may have a space only on a line that is plainly a compiler's, with a column or a severity.
func isPath(text string, isCompilers bool) bool {
	last := text[strings.LastIndexByte(text, ' ')+1:]
	endsInHour := strings.Trim(last, "0123456789-T[") == ""
	return !endsInHour && (last == text || isCompilers && strings.Contains(last, "."))
}
