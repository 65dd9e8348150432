// Package eslint reads ESLint's output.
package eslint

import (
	"context"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads warnings as well as errors.
var Plugin = &sdk.Linter{
	Name:  "eslint",
	Doc:   "ESLint's default output and its JSON",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	var notes []sdk.Note
	files, isJSON := runlog.Lists[file](output.Text, `"filePath"`)
	for _, f := range files {
		for _, m := range f.Messages {
			notes = append(notes, sdk.Note{File: f.FilePath, Line: max(0, m.Line), Code: m.RuleID, Message: m.Message})
		}
	}
	notes = append(notes, readStylish(output.Text)...)
	if notes == nil && !isJSON {
		return nil, nil
	}
	return &sdk.Diagnostics{Notes: notes}, nil
}

type file struct {
	FilePath string
	Messages []struct {
		RuleID, Message string
		Line            int
	}
}

// row is "  3:7  error  text  rule", under the file's path. A parsing error has no rule.
var row = scan.Regexp(`^ +(\d{1,9}):\d+ +(?:error|warning|✖|⚠) +(.+?)(?: {2,}([\w@/-]+))? *$`)

func readStylish(text string) []sdk.Note {
	var notes []sdk.Note
	path, inTable := "", false
	for _, line := range runlog.Lines(text) {
		m := row().FindStringSubmatch(line)
		switch {
		case m != nil && path != "":
			notes, inTable = append(notes, sdk.Note{File: path, Line: runlog.Int(m[1]), Code: m[3], Message: m[2]}), true
		case line == "":
			inTable = false
		case !inTable && line[0] != ' ': // within a table it is the rest of a message
			path = line
		}
	}
	return notes
}
