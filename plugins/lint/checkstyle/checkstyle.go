// Package checkstyle reads Checkstyle's XML, which many linters can write.
package checkstyle

import (
	"context"
	"errors"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin does not read a report that is cut off, since what it lacks is unknown.
var Plugin = &sdk.Linter{
	Name:  "checkstyle",
	Doc:   "Checkstyle XML from any linter",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	reports, err := runlog.Documents(output.Text, "checkstyle")
	if reports == nil || errors.Is(err, runlog.ErrMalformed) {
		return nil, nil
	}
	found := &sdk.Diagnostics{}
	for _, report := range reports {
		for file := range report.All("file") {
			for e := range file.All("error") {
				if e.Attr("severity") != "ignore" {
					found.Notes = append(found.Notes, sdk.Note{File: file.Attr("name"), Line: e.Int("line"), Code: e.Attr("source"), Message: e.Attr("message")})
				}
			}
		}
	}
	return found, err
}
