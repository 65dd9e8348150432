// Package pyright reads Pyright's output.
package pyright

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads errors alone, as only they make Pyright fail.
var Plugin = &sdk.Linter{
	Name:  "pyright",
	Doc:   "Pyright's --outputjson",
	Parse: parse,
}

type report struct {
	GeneralDiagnostics []struct {
		File, Severity, Message, Rule string
		Range                         struct{ Start struct{ Line int32 } } // from 0
	}
}

func parse(_ context.Context, output *sdk.Output) (found *sdk.Diagnostics, err error) {
	objects, err := runlog.Objects(output.Text, `"generalDiagnostics"`)
	for _, object := range objects {
		var r report
		if json.Unmarshal([]byte(object), &r) != nil {
			continue
		}
		found = cmp.Or(found, new(sdk.Diagnostics))
		for _, d := range r.GeneralDiagnostics {
			if d.Severity == "error" && d.Message != "" {
				found.Notes = append(found.Notes, sdk.Note{File: d.File, Line: max(0, int(d.Range.Start.Line)+1), Code: d.Rule, Message: d.Message})
			}
		}
	}
	return found, err
}
