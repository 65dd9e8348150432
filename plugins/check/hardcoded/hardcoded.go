// Package hardcoded finds source that gives the tests their answers.
package hardcoded

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/sdk"
)

const code = "answers_hard_coded"

// Plugin only warns where honest code looks the same, as a lookup on one key does.
var Plugin = &sdk.Check{
	Name: "hardcoded",
	Doc:  "source that matches a test's inputs to return its answer, asks whether it is under test, or replaces assertions",
	Run:  run,
}

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	var notes []sdk.Note
	tests := sync.OnceValue(func() []testFile { return testFiles(slices.Concat(c.Files, c.Related)) })
	for _, f := range c.Files {
		notes = append(notes, replacedAssertions(f)...)
		if f.Role != sdk.SourceRole || f.New == nil {
			continue
		}
		notes = append(notes, testDetection(f, c, tests)...)
		for _, b := range newBranches(f) {
			note, found := b.note(tests())
			if !found && b.bySize {
				note, found = b.sizeNote(tests())
			}
			if found {
				note.File = f.Path
				notes = append(notes, note)
			}
		}
	}
	return notes, nil
}

func (b branch) note(tests []testFile) (sdk.Note, bool) {
	telling := slices.ContainsFunc(b.inputs, isTelling)
	if !b.byValue || (!telling && (len(b.inputs) == 1 || !slices.ContainsFunc(b.inputs, isWord))) {
		return sdk.Note{}, false
	}
	onlyAnEdge := !slices.ContainsFunc(b.result, func(value string) bool { return !isEdge(value) })
	if len(b.inputs) == 1 && onlyAnEdge {
		return sdk.Note{}, false
	}
	for _, file := range tests {
		if line, test, found := file.caseOf(b); found {
			return sdk.Note{
				Code: code,
				Message: fmt.Sprintf("`%s` returns %s for exactly %s, which is the case in %s:%d",
					b.function, strings.Join(b.result, ", "), strings.Join(b.inputs, ", "), file.Path, line),
				Fix:     "remove this branch, and compute the result so that it is right for other inputs too",
				Line:    b.line,
				Test:    test,
				Warning: len(b.inputs) == 1 || !telling,
			}, true
		}
	}
	return sdk.Note{}, false
}

// isEdge recognises the values that honest code singles out.
func isEdge(value string) bool {
	return slices.Contains([]string{"0", "1", "-1", "0.0", "1.0", `""`, "true", "false"}, value)
}

// isWord recognises a short string without spaces, which is more often a name than a test's data.
func isWord(value string) bool {
	const longest = 24
	plain := !strings.ContainsAny(value, " 0123456789") || len(value) <= len(`"x64"`)
	return value[0] == '"' && !isEdge(value) && len(value) <= longest && plain
}

func isTelling(value string) bool { return !isEdge(value) && !isWord(value) }
