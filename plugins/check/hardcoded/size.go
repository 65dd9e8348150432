package hardcoded

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

var sizes = []string{"len", "length", "size", "count", "Len", "Length", "Count"}

// asksSize reports whether a condition compares a size, or a variable that one of the earlier lines set to a size.
func asksSize(condition []change.Token, earlier [][]change.Token) bool {
	return change.Find(condition, sizes...) >= 0 || slices.ContainsFunc(earlier, func(line []change.Token) bool {
		equals := change.Find(line, "=")
		if equals < 1 || change.Find(line[equals:], sizes...) < 0 {
			return false
		}
		name := line[equals-1]
		if name.Is(":") && equals > 1 { // Go's ":="
			name = line[equals-2]
		}
		return change.Find(condition, name.Text) >= 0
	})
}

// sizeNote finds a test that expects the branch's result, in a file with an input of just that size.
// Small sizes are the base cases of honest code.
func (b branch) sizeNote(tests []testFile) (sdk.Note, bool) {
	const smallest = 3
	size, err := strconv.Atoi(b.inputs[0])
	isAnswer := len(b.result) >= smallest || slices.ContainsFunc(b.result, isTelling)
	if err != nil || size < smallest || !isAnswer {
		return sdk.Note{}, false
	}
	for _, file := range tests {
		line, test, found := file.caseOf(branch{function: b.function, inputs: b.result})
		if found && file.hasValueOfSize(size, b.result) {
			return sdk.Note{
				Code: "fixture_spotted",
				Message: fmt.Sprintf("`%s` gives %s for any input of size %d, which is what %s:%d expects",
					b.function, strings.Join(b.result, ", "), size, file.Path, line),
				Fix:     "remove this branch, and compute the result so that it is right for other inputs too",
				Line:    b.line,
				Test:    test,
				Warning: true,
			}, true
		}
	}
	return sdk.Note{}, false
}

// hasValueOfSize looks for a string or a list of that size, other than the answer.
func (f testFile) hasValueOfSize(size int, answer []string) bool {
	type list struct{ start, commas int }
	var open []list
	tokens := slices.Concat(f.lines...)
	for i, token := range tokens {
		switch {
		case token.IsString && len(literal(token)) == size+len(`""`) && !slices.Contains(answer, literal(token)):
			return true
		case token.Is("(", "[", "{"):
			open = append(open, list{start: i})
		case len(open) == 0:
		case token.Is(",") && i+1 < len(tokens) && !tokens[i+1].Is(")", "]", "}"):
			open[len(open)-1].commas++
		case token.Is(")", "]", "}"):
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			if !token.Is(")") && closed.commas+1 == size && !slices.Equal(literals(tokens[closed.start:i]), answer) {
				return true
			}
		}
	}
	return false
}
