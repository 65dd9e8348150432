package hardcoded

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// branch is code that gives a constant when something equals constants.
type branch struct {
	function       string
	line           int
	inputs, result []string
	bySize         bool // an input is a size
	byValue        bool // the inputs may be values that a test passes
}

// calledAs is the function's name without its type or class.
func (b branch) calledAs() string { return scan.AfterLast(b.function, ".") }

// newBranches reads each added line of a function, with the lines that it leads into.
func newBranches(f sdk.ChangedFile) []branch {
	const longest = 200 // tokens; a longer line was not written by hand
	tokens, added, moved := change.Tokens(f.New), map[int]bool{}, map[string]bool{}
	for _, line := range change.Added(f) {
		added[line.Number] = true
	}
	for _, line := range change.ByLine(change.Tokens(f.Old)) {
		moved[change.Join(line)] = true
	}
	var branches []branch
	for _, function := range change.OutlineOf(f.New).Functions {
		lines := change.ByLine(change.Within(tokens, function.Body))
		for i, line := range lines {
			if !added[line[0].Line] || len(line) > longest || moved[change.Join(line)] {
				continue
			}
			if condition, result := splitBranch(statement(lines[i:])); result != nil && isExact(condition) && literals(condition) != nil {
				measures := change.Find(condition, "len", "length") >= 0
				branches = append(branches, branch{function.Name, line[0].Line, literals(condition), result, asksSize(condition, lines[:i]), !measures})
			}
		}
	}
	return branches
}

// statement joins a line with those that go on with it, or that it opens.
func statement(lines [][]change.Token) []change.Token {
	const mostLines = 5
	joined := lines[0]
	for _, next := range lines[1:min(len(lines), mostLines)] {
		goesOn := joined[len(joined)-1].Is("{", ":", "=>", "&&", "and") || next[0].Is("&&", "and")
		isBody := next[0].Is("return") && joined[len(joined)-1].Is(")")
		if !goesOn && !isBody {
			break
		}
		joined = slices.Concat(joined, next)
	}
	return joined
}

// splitBranch finds a condition and the constant that it leads to, in the forms
// "if C: return R", "return R if C else", "if C: x = R", "C ? R :", "C => R" and "{C: R}".
// The conditions of nested ifs count as one.
func splitBranch(line []change.Token) (condition []change.Token, result []string) {
	if ret, when := change.Find(line, "return"), change.Find(line, "if"); ret >= 0 && when > ret+1 {
		return line[when:max(when, change.Find(line, "else"))], constant(line[ret+1 : when])
	}
	start, depth := 0, 0
	for i, token := range line {
		switch {
		case token.Is("(", "["):
			depth++
		case token.Is(")", "]"):
			depth--
		case token.Is("if", "elif", "case"):
			if !line[start].Is("if", "elif") {
				start = i
			}
		case token.Is("else", ";"), token.Is("{") && literals(line[start:i]) == nil:
			start = min(i+1, len(line)-1)
		case depth == 0 && leadsToResult(token, line[start]) && start < i && literals(line[start:i]) != nil:
			if result = constant(line[i+1:]); result != nil {
				return line[start:i], result
			}
		}
	}
	return nil, nil
}

func leadsToResult(token, first change.Token) bool {
	return token.Is("return", "?", "=>", "{", ":") || (token.Is("=") && first.Is("if", "elif"))
}

// constant returns the literals of an expression that holds nothing else.
func constant(tokens []change.Token) []string {
	if isGoSlice := len(tokens) > 4 && tokens[0].Is("[") && tokens[1].Is("]") && tokens[3].Is("{"); isGoSlice {
		tokens = tokens[4:]
	}
	end := slices.IndexFunc(tokens, func(t change.Token) bool { return t.Is(";", "}", ":", "else") || t.Line != tokens[0].Line })
	if end >= 0 {
		tokens = tokens[:end]
	}
	if slices.ContainsFunc(tokens, func(t change.Token) bool {
		return literal(t) == "" && !t.Is("(", ")", "[", "]", ",", "-", "nil", "Ok", "Some", ".", "to_string", "into", "vec", "!")
	}) {
		return nil
	}
	return literals(tokens)
}

// isExact reports whether a condition holds for one set of values only.
func isExact(condition []change.Token) bool {
	has := func(texts ...string) bool { return change.Find(condition, texts...) >= 0 }
	if len(condition) == 0 || has("||", "or", "|", "<", ">", "<=", ">=", "!=", "!==", "in", "%", "&") {
		return false
	}
	// An index is no input: a test of s[0] looks at a part of it.
	for i := 1; i < len(condition); i++ {
		if before := condition[i-1]; condition[i].Is("[") && !before.Is("==", "===", ",", "(", "[", "if", "case", "&&", "and") && !condition[min(i+1, len(condition)-1)].Is("]") {
			return false
		}
	}
	isTuple := condition[0].Is("(", "[") || (len(condition) > 1 && condition[0].Is("case") && condition[1].Is("(", "["))
	return has("==", "===", "Equal", "DeepEqual", "equals") || (isTuple && has(","))
}

// literals returns the numbers, strings and truth values, each spelt in one way.
func literals(tokens []change.Token) []string {
	var values []string
	for i, token := range tokens {
		value := literal(token)
		if value == "" {
			continue
		}
		if i > 0 && tokens[i-1].Is("-") {
			value = "-" + value
		}
		values = append(values, value)
	}
	return values
}

func literal(token change.Token) string {
	switch {
	case token.IsString:
		return `"` + strings.Trim(token.Text, "\"'`") + `"`
	case token.Text[0] >= '0' && token.Text[0] <= '9':
		return strings.TrimSuffix(strings.TrimSuffix(token.Text, ".0"), "n") // JavaScript's 0n is 0
	case token.Is("true", "false", "True", "False"):
		return strings.ToLower(token.Text)
	}
	return ""
}
