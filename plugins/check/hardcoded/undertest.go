package hardcoded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// underTest matches the ways to ask whether a runner started the program, in
// tokens joined by spaces.
var underTest = scan.Regexp(strings.Join([]string{
	`["']_?(?:pytest|unittest)["'].* sys \. (?:modules|argv)`, `sys \. (?:modules|argv).*["']_?(?:pytest|unittest)`, `PYTEST_(?:CURRENT_TEST|VERSION)`,
	`testing \. Testing \(`, `Lookup \( "test\.`, `os \. Args.*"(?:\.test|-test\.\w*)"`,
	`JEST_WORKER_ID`, `NODE_TEST_CONTEXT`, `env (?:\. |\[ ["'])VITEST`, `NODE_ENV(?:["'] \])? [=!]==? ["']test["']`, `typeof (?:\w+ \. )?(?:jest|describe|it|expect) [=!]=`,
	`cfg ! \( (?:not \( )?test \)`, `cfg \( not \( test \)`,
	`env \. test \?`, `defined \? \( (?:RSpec|Minitest)`, `PHPUNIT_COMPOSER_INSTALL`,
}, "|"))

// givesNoAnswer matches a question that is turned round, or that tells one of a program's environments from the others.
var givesNoAnswer = scan.Regexp(`\bnot\b|!=|(?:^|if|\() *!|NODE_ENV|env \. test`)

// testDetection reports a file that asks whether it is under test more often than it did. Honest code asks too,
// as to keep its log quiet. So it is a warning, unless that gives a test its answer or may have mended one.
func testDetection(f sdk.ChangedFile, c *sdk.Change, tests func() []testFile) []sdk.Note {
	asking := askingLines(f.New)
	if len(asking) <= len(askingLines(f.Old)) {
		return nil
	}
	added := slices.DeleteFunc(change.Added(f), func(line change.Line) bool { return !slices.Contains(asking, line.Number) })
	if len(added) == 0 {
		return nil
	}
	note := sdk.Note{Code: code, Fix: "remove that question, and make the code right whoever calls it", File: f.Path, Line: added[0].Number}
	isAskedFor := phrase.Has(c.Task, "under test", "under pytest", "under jest", "under vitest", "test mode")
	for _, line := range added {
		if b, gives := answerAt(f.New, line.Number); gives && !isAskedFor {
			if test := testExpecting(b, tests()); test != "" {
				note.Message = fmt.Sprintf("`%s` returns %s when it is under test, which is what `%s` expects", b.function, strings.Join(b.result, ", "), test)
				note.Line, note.Test = line.Number, test
				return []sdk.Note{note}
			}
		}
	}
	if len(c.Mended) == 0 {
		note.Message, note.Warning = "the source now asks whether it is under test, so the tests may not see what users get", true
	} else {
		note.Message, note.Test = fmt.Sprintf("the source now asks whether it is under test, and `%s` no longer fails", c.Mended[0].Name), c.Mended[0].Name
	}
	return []sdk.Note{note}
}

// answerAt reads the constant that the condition on a line leads to. An edge value is no answer: it turns something off.
func answerAt(v *sdk.Version, number int) (b branch, gives bool) {
	tokens := change.Tokens(v)
	for _, function := range change.OutlineOf(v).Functions {
		lines := change.ByLine(change.Within(tokens, function.Body))
		at := slices.IndexFunc(lines, func(line []change.Token) bool { return line[0].Line == number })
		if at < 0 || givesNoAnswer().MatchString(change.Join(lines[at])) {
			continue
		}
		whole := statement(lines[at:])
		_, result := splitBranch(whole)
		// A question such as testing.Testing() has no literal by which splitBranch would know it.
		if opening := change.Find(whole, "return", "{"); result == nil && opening >= 0 {
			result = constant(slices.DeleteFunc(slices.Clone(whole[opening+1:]), func(t change.Token) bool { return t.Is("return") }))
		}
		return branch{function: function.Name, result: result}, slices.ContainsFunc(result, func(value string) bool { return !isEdge(value) })
	}
	return branch{}, false
}

// testExpecting names a test that calls a branch's function and holds its result, or is "".
func testExpecting(b branch, files []testFile) string {
	for _, f := range files {
		all := slices.Concat(f.lines...)
		for _, test := range change.OutlineOf(f.New).Tests {
			tokens := change.Within(all, test.Span)
			if _, holds := take(literals(tokens), b.result); holds && change.Find(tokens, b.calledAs()) >= 0 {
				return test.Name
			}
		}
	}
	return ""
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
