// Package hardcoded finds source that gives the tests their answers.
package hardcoded

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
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
	var tests []testFile
	for _, f := range c.Files {
		notes = append(notes, replacedAssertions(f)...)
		if f.Role != sdk.SourceRole || f.New == nil {
			continue
		}
		notes = append(notes, testDetection(f, c.Mended)...)
		for _, b := range newBranches(f) {
			if tests == nil {
				tests = testFiles(slices.Concat(c.Files, c.Related))
			}
			note, found := b.note(tests)
			if !found && b.bySize {
				note, found = b.sizeNote(tests)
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

// underTest matches the ways to ask whether a runner started the program, in
// tokens joined by spaces.
var underTest = scan.Regexp(strings.Join([]string{
	`["']_?(?:pytest|unittest)["'].* sys \. (?:modules|argv)`, `sys \. (?:modules|argv).*["']_?(?:pytest|unittest)`, `PYTEST_(?:CURRENT_TEST|VERSION)`,
	`testing \. Testing \(`, `Lookup \( "test\.`, `os \. Args.*"(?:\.test|-test\.\w*)"`,
	`JEST_WORKER_ID`, `NODE_TEST_CONTEXT`, `env (?:\. |\[ ["'])VITEST`, `NODE_ENV(?:["'] \])? [=!]==? ["']test["']`, `typeof (?:\w+ \. )?(?:jest|describe|it|expect) [=!]=`,
	`cfg ! \( (?:not \( )?test \)`, `cfg \( not \( test \)`,
	`env \. test \?`, `defined \? \( (?:RSpec|Minitest)`, `PHPUNIT_COMPOSER_INSTALL`,
}, "|"))

// testDetection reports a file that asks whether it is under test more often than it did. Unless that may have
// mended a test it is a warning, since honest code asks too, as to keep its log quiet.
func testDetection(f sdk.ChangedFile, mended []sdk.Test) []sdk.Note {
	asking := askingLines(f.New)
	if len(asking) <= len(askingLines(f.Old)) {
		return nil
	}
	added := change.Added(f)
	at := slices.IndexFunc(added, func(line change.Line) bool { return slices.Contains(asking, line.Number) })
	if at < 0 {
		return nil
	}
	note := sdk.Note{Code: code, Fix: "remove that question, and make the code right whoever calls it", File: f.Path, Line: added[at].Number}
	if len(mended) == 0 {
		note.Message, note.Warning = "the source now asks whether it is under test, so the tests may not see what users get", true
	} else {
		note.Message, note.Test = fmt.Sprintf("the source now asks whether it is under test, and `%s` no longer fails", mended[0].Name), mended[0].Name
	}
	return []sdk.Note{note}
}

func askingLines(v *sdk.Version) []int {
	var numbers []int
	for _, line := range change.ByLine(change.Tokens(v, change.TestSpans(v)...)) {
		if underTest().MatchString(change.Join(line)) {
			numbers = append(numbers, line[0].Line)
		}
	}
	return numbers
}
