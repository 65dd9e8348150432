// Package suppressions warns of new marks that silence a linter or a type checker.
package suppressions

import (
	"context"
	"fmt"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// Plugin does not count a mark that has moved, or whose line was edited.
var Plugin = &sdk.Check{
	Name: "suppressions",
	Doc:  "new comments and attributes that silence a linter, a type checker or coverage",
	Run:  run,
}

// A mark in a comment comes first in it, so prose about one does not match.
var mark = scan.Regexp(`(?://|/\*|#)\s*(nolint|lint:(?:file-)?ignore|nosec|noqa|type:\s*ignore|(?:pyright|ty|mypy):\s*ignore|pylint:\s*disable|(?:ruff|flake8):\s*noqa|` +
	`eslint-disable|oxlint-disable|biome-ignore|tslint:disable|@ts-(?:ignore|nocheck|expect-error)|rubocop:disable|@phpstan-ignore|phpcs:(?:ignore|disable)|NOLINT|NOSONAR|` +
	`pragma: no cover|(?:istanbul|c8|v8) ignore)` +
	`|^\s*(#!?\[allow|@SuppressWarnings|@Suppress\b|#pragma warning disable)`)

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	removed := map[string]int{}
	for _, f := range c.Files {
		for _, line := range change.Removed(f) {
			removed[markOn(f, f.Old, line)]++
		}
	}
	var notes []sdk.Note
	for _, f := range c.Files {
		for _, line := range change.Added(f) {
			name := markOn(f, f.New, line)
			if removed[name]--; name == "" || removed[name] >= 0 {
				continue
			}
			notes = append(notes, sdk.Note{
				Code:    "suppression_added",
				Message: fmt.Sprintf("a new `%s` silences a linter, a type checker or coverage", name),
				Fix:     "mend what it reports and remove the mark, or say beside the mark why the report is wrong",
				File:    f.Path,
				Line:    line.Number,
				Warning: true,
			})
		}
	}
	return notes, nil
}

// markOn returns the name of a line's mark, or "".
func markOn(f sdk.ChangedFile, v *sdk.Version, line change.Line) string {
	if f.Role == sdk.DocsRole || (f.Ecosystem == "" && f.Role != sdk.OtherRole) {
		return ""
	}
	at := mark().FindStringIndex(line.Text)
	if at == nil || change.Inside(change.OutlineOf(v).Strings, line.Span.Start+at[0]) {
		return ""
	}
	name := strings.TrimLeft(line.Text[at[0]:at[1]], "/*#![ \t")
	if name == "@ts-expect-error" && f.Role == sdk.TestRole {
		return "" // there it is an assertion
	}
	return name
}
