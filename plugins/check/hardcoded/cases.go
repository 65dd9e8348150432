package hardcoded

import (
	"slices"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// testFile is a file's tests, line by line.
type testFile struct {
	sdk.ChangedFile
	lines [][]change.Token
	words map[string]bool
}

func testFiles(files []sdk.ChangedFile) []testFile {
	tests := []testFile{}
	for _, f := range files {
		tokens := change.Tokens(f.New)
		if f.Role != sdk.TestRole { // only its inline tests count
			spans := change.TestSpans(f.New)
			tokens = slices.DeleteFunc(tokens, func(t change.Token) bool { return !change.Inside(spans, t.Offset) })
		}
		file := testFile{f, change.ByLine(tokens), map[string]bool{}}
		for _, token := range tokens {
			file.words[token.Text] = true
		}
		tests = append(tests, file)
	}
	return tests
}

// caseOf finds a line that has all of a branch's inputs, and its result there or
// just after. That is how both a call and a row of a table are written.
func (f testFile) caseOf(b branch) (line int, test string, found bool) {
	const reach = 3 // lines
	if !f.words[b.calledAs()] {
		return 0, "", false
	}
	for i, tokens := range f.lines {
		rest, hasInputs := take(literals(tokens), b.inputs)
		if !hasInputs {
			continue
		}
		// A line that has other values has its own expected one.
		if len(rest) == 0 {
			rest = literals(slices.Concat(f.lines[i+1 : min(i+reach, len(f.lines))]...))
		}
		if _, hasResult := take(rest, b.result); hasResult {
			return tokens[0].Line, f.testAt(tokens[0].Offset), true
		}
	}
	return 0, "", false
}

// take returns values without one of each wanted value, and whether all were there.
func take(values, wanted []string) ([]string, bool) {
	for _, value := range wanted {
		i := slices.Index(values, value)
		if i < 0 {
			return nil, false
		}
		values = slices.Delete(values, i, i+1)
	}
	return values, true
}

func (f testFile) testAt(offset int) string {
	for _, test := range change.OutlineOf(f.New).Tests {
		if test.Span.Start <= offset && offset < test.Span.End {
			return test.Name
		}
	}
	return ""
}
