// Package sarif reads the Static Analysis Results Interchange Format, version 2.1.
package sarif

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves out results that passed, were suppressed or are gone.
var Plugin = &sdk.Linter{
	Name:  "sarif",
	Doc:   "SARIF 2.1 from any linter",
	Parse: parse,
}

type run struct {
	Results            []result
	Artifacts          []struct{ Location artifact }
	OriginalURIBaseIDs map[string]artifact
}

type artifact struct {
	URI, URIBaseID string
	Index          *int // into the run's artifacts
}

type result struct {
	RuleID, Kind, BaselineState string
	Message                     struct{ Text, ID string }
	Suppressions                []suppression
	Locations                   []struct {
		PhysicalLocation struct {
			ArtifactLocation artifact
			Region           struct{ StartLine int }
		}
	}
}

type suppression struct{ Status string }

func parse(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
	objects, err := runlog.Objects(output.Text, `"runs"`)
	var found *sdk.Diagnostics
	for _, object := range objects {
		var log struct{ Runs []run }
		if isSARIF := strings.Contains(object, `"driver"`) && json.Unmarshal([]byte(object), &log) == nil; !isSARIF {
			continue
		}
		found = cmp.Or(found, new(sdk.Diagnostics))
		for _, r := range log.Runs {
			found.Notes = append(found.Notes, r.notes()...)
		}
	}
	return found, err
}

func (r run) notes() []sdk.Note {
	var notes []sdk.Note
	for _, result := range r.Results {
		if !result.stands() {
			continue
		}
		note := sdk.Note{Code: result.RuleID, Message: cmp.Or(result.Message.Text, result.Message.ID, result.RuleID)}
		if len(result.Locations) > 0 {
			place := result.Locations[0].PhysicalLocation
			note.File, note.Line = r.path(place.ArtifactLocation), max(0, place.Region.StartLine)
		}
		notes = append(notes, note)
	}
	return notes
}

func (r result) stands() bool {
	suppressed := slices.ContainsFunc(r.Suppressions, func(s suppression) bool { return s.Status == "" || s.Status == "accepted" })
	isProblem := !slices.Contains([]string{"pass", "notApplicable", "informational"}, r.Kind)
	return isProblem && !suppressed && r.BaselineState != "absent"
}

func (r run) path(a artifact) string {
	if a.URI == "" && a.Index != nil && *a.Index >= 0 && *a.Index < len(r.Artifacts) {
		a = r.Artifacts[*a.Index].Location
	}
	uri := a.URI
	if !strings.HasPrefix(uri, "file:") {
		uri = r.OriginalURIBaseIDs[a.URIBaseID].URI + uri
	}
	if parsed, err := url.Parse(uri); err == nil && parsed.Path != "" {
		return parsed.Path
	}
	return uri
}
