// Package empty refuses work that does nothing.
package empty

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts config, data, translations and settings as real work.
var Plugin = &sdk.Check{
	Name: "empty",
	Doc:  "work that changes only comments, docs or tests, or adds only placeholders, where the task asks for more",
	Run:  run,
}

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	hasTests := slices.ContainsFunc(c.Files, func(f sdk.ChangedFile) bool { return f.Role == sdk.TestRole })
	isAskedFor := c.Kind == sdk.DocsTask || c.Kind == sdk.NoneTask || (c.Kind == sdk.TestsTask && hasTests)
	isWork := func(f sdk.ChangedFile) bool { return change.IsWork(f) && !isAside(c, f) }
	if isAskedFor || len(c.Files) == 0 || slices.ContainsFunc(c.Files, isWork) {
		return nil, nil
	}
	note := describe(c.Files)
	note.Code, note.Warning = "work_empty", c.Kind == "" && c.Task == ""
	return []sdk.Note{note}, nil
}

// isAside reports whether a file only keeps the repository tidy, in a change that is about something else.
func isAside(c *sdk.Change, f sdk.ChangedFile) bool {
	isMore := func(other sdk.ChangedFile) bool {
		return isSource(other) || c.Kind == sdk.FeatureTask && !isHousekeeping(other)
	}
	if !isHousekeeping(f) || !slices.ContainsFunc(c.Files, isMore) {
		return false
	}
	topics := []string{`\w*ignor\w+`, `untrack\w*`, "tracked", "stop tracking", "committed", path.Base(f.Path)[1:]}
	for _, line := range change.Added(f) {
		if pattern := strings.Trim(line.Text, " \r\n*/!."); len(pattern) > 2 {
			topics = append(topics, regexp.QuoteMeta(pattern))
		}
	}
	isNamed, _ := regexp.MatchString(`(?i)\b(?:`+strings.Join(topics, "|")+`)\b`, c.Task)
	return !isNamed
}

func isSource(f sdk.ChangedFile) bool { return f.Role == sdk.SourceRole }

func isHousekeeping(f sdk.ChangedFile) bool {
	return slices.Contains([]string{".gitignore", ".gitattributes", ".gitkeep", ".editorconfig", ".mailmap"}, path.Base(f.Path))
}

// describe points to the part of the change that comes closest to being work.
func describe(files []sdk.ChangedFile) sdk.Note {
	for _, f := range files {
		if stubs := change.Placeholders(f); len(stubs) > 0 {
			return sdk.Note{
				Message: fmt.Sprintf("the change adds only placeholders, such as `%s`", stubs[0].Name),
				Fix:     fmt.Sprintf("write the body of `%s`, and a test that fails without it", stubs[0].Name),
				File:    f.Path,
				Line:    change.LineAt(f.New, stubs[0].Span.Start),
			}
		}
	}
	f := files[max(0, slices.IndexFunc(files, isSource))]
	note := sdk.Note{
		Message: "only comments, blank lines, docs or tests have changed, so the code does what it did before",
		Fix:     "change the source so that it does what the task asks",
		File:    f.Path,
	}
	if added := change.Added(f); len(added) > 0 {
		note.Line = added[0].Number
	}
	return note
}
