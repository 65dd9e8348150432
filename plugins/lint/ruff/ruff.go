// Package ruff reads diagnostics whose place follows an arrow on the next line.
package ruff

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin does not read ruff's concise output, which is in the format "lines".
var Plugin = &sdk.Linter{
	Name:  "ruff",
	Doc:   "the default output of ruff, and of rustc and clippy",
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
	var notes []sdk.Note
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
