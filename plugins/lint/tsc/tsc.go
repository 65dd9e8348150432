// Package tsc reads the TypeScript compiler's diagnostics.
package tsc

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves out an error that names no file. That is about tsc's own
// settings, so the run has failed and has checked nothing.
var Plugin = &sdk.Linter{
	Name:  "tsc",
	Doc:   "tsc, plain or pretty; also MSBuild's compilers",
	Parse: parse,
}

// diagnostic is "a.ts(3,7): error TS2322: text", or with --pretty "a.ts:3:7 - error TS2322: text".
var diagnostic = scan.Regexp(`^(\S.*?)(?:\((\d{1,9}),[\d,]+\):|:(\d{1,9}):\d+ -) (?:error|warning) ([A-Z]+\d+): (.+)$`)

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	var notes []sdk.Note
	for line := range runlog.LinesWith(output.Text, " error ", " warning ") {
		if m := diagnostic().FindStringSubmatch(line); m != nil {
			notes = append(notes, sdk.Note{File: m[1], Line: runlog.Int(m[2] + m[3]), Code: m[4], Message: strings.TrimSpace(m[5])})
		}
	}
	if notes == nil {
		return nil, nil
	}
	return &sdk.Diagnostics{Notes: notes}, nil
}
