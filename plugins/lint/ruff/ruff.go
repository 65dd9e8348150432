// Package ruff reads diagnostics whose place follows an arrow on the next line.
package ruff

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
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
	heading = scan.Regexp(`^(?:(?:error|warning)(?:\[([\w-]+)\])?:|([A-Z]+\d+):?|([a-z-]+):) (?:\[\*\] )?(.+)$`)
	arrow   = scan.Regexp(`^ *--> (.+?)(?::cell \d+)?:(\d{1,9}):\d+$`)
)

type diagnostic struct {
	Code, Message, Filename string
	Location                struct{ Row int }
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	var notes []sdk.Note
	if strings.Contains(output.Text, `"noqa_row"`) {
		list, _ := runlog.Lists[diagnostic](output.Text, `"code"`)
		for _, d := range list {
			if d.Filename != "" {
				notes = append(notes, sdk.Note{File: d.Filename, Line: max(0, d.Location.Row), Code: d.Code, Message: d.Message})
			}
		}
	}
	previous := ""
	for _, line := range runlog.Lines(output.Text) {
		if strings.Contains(line, "--> ") && !scan.Starts(previous, "note: ", "help: ", "info: ") {
			if head, place := heading().FindStringSubmatch(previous), arrow().FindStringSubmatch(line); head != nil && place != nil {
				notes = append(notes, sdk.Note{File: place[1], Line: runlog.Int(place[2]), Code: head[1] + head[2] + head[3], Message: head[4]})
			}
		}
		previous = line
	}
	if notes == nil {
		return nil, nil
	}
	return &sdk.Diagnostics{Notes: notes}, nil
}
