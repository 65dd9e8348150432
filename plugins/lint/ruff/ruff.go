// Package ruff reads diagnostics whose place follows an arrow on the next line.
package ruff

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin does not read ruff's concise output, which is in the format "lines".
var Plugin = &sdk.Linter{
	Name:  "ruff",
	Doc:   "ruff's default output and its JSON; the default output of rustc and clippy",
	Parse: parse,
}

var (
	// heading is "F401 [*] text", "invalid-syntax: text" or "error[E0308]: text".
	heading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:error|warning)(?:\[([\w-]+)\])?:|([A-Z]+\d+):?|([a-z-]+):) (?:\[\*\] )?(.+)$`)
	})
	arrow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *--> (.+?)(?::cell \d+)?:(\d{1,9}):\d+$`) })
)

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	notes := readJSON(output.Text)
	previous := ""
	for _, line := range runlog.Lines(output.Text) {
		if note, ok := read(previous, line); ok {
			notes = append(notes, note)
		}
		previous = line
	}
	if notes == nil {
		return nil, nil
	}
	return &sdk.Diagnostics{Notes: notes}, nil
}

func read(first, second string) (note sdk.Note, ok bool) {
	if !strings.Contains(second, "--> ") || runlog.Starts(first, "note: ", "help: ", "info: ") {
		return note, false
	}
	head, place := heading().FindStringSubmatch(first), arrow().FindStringSubmatch(second)
	if head == nil || place == nil {
		return note, false
	}
	line, _, _ := runlog.Number(place[2])
	return sdk.Note{File: place[1], Line: line, Code: head[1] + head[2] + head[3], Message: head[4]}, true
}

// readJSON reads each list of diagnostics that starts a line: ruff prints its warnings around it.
func readJSON(text string) (notes []sdk.Note) {
	if !strings.Contains(text, `"noqa_row"`) {
		return nil
	}
	for at, line := range runlog.Lines(text) {
		if line != "[" {
			continue
		}
		var list []struct {
			Code, Message, Filename string
			Location                struct{ Row int }
		}
		if json.NewDecoder(strings.NewReader(text[at:])).Decode(&list) != nil {
			return nil
		}
		for _, d := range list {
			if d.Filename != "" {
				notes = append(notes, sdk.Note{File: d.Filename, Line: max(0, d.Location.Row), Code: d.Code, Message: d.Message})
			}
		}
	}
	return notes
}
