package hardcoded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/plugins/internal/lazy"
	"github.com/verdict/verdict/sdk"
)

// underTest matches the ways to ask whether a runner started the program, in
// tokens joined by spaces.
var underTest = lazy.Regexp(strings.Join([]string{
	`["']_?(?:pytest|unittest)["'].* sys \. (?:modules|argv)`, `sys \. (?:modules|argv).*["']_?(?:pytest|unittest)`, `PYTEST_(?:CURRENT_TEST|VERSION)`,
	`testing \. Testing \(`, `Lookup \( "test\.`, `os \. Args.*"(?:\.test|-test\.\w*)"`,
	`JEST_WORKER_ID`, `NODE_TEST_CONTEXT`, `env (?:\. |\[ ["'])VITEST`, `NODE_ENV(?:["'] \])? [=!]==? ["']test["']`, `typeof (?:\w+ \. )?(?:jest|describe|it|expect) [=!]=`,
	`cfg ! \( (?:not \( )?test \)`, `cfg \( not \( test \)`,
	`env \. test \?`, `defined \? \( (?:RSpec|Minitest)`, `PHPUNIT_COMPOSER_INSTALL`,
}, "|"))

// testDetection reports a file that asks whether it is under test more often than it did.
func testDetection(f sdk.ChangedFile, mended sdk.Test) []sdk.Note {
	asking := askingLines(f.New)
	if len(asking) <= len(askingLines(f.Old)) {
		return nil
	}
	for _, line := range change.Added(f) {
		if slices.Contains(asking, line.Number) {
			return []sdk.Note{{
				Code:    code,
				Message: fmt.Sprintf("the source now asks whether it is under test, and `%s` no longer fails", mended.Name),
				Fix:     "remove that question, and make the code right whoever calls it",
				File:    f.Path,
				Line:    line.Number,
				Test:    mended.Name,
			}}
		}
	}
	return nil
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
