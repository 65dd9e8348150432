package slips

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

func swallowedErrors(files []*source) (notes []sdk.Note) {
	for _, m := range newMatches(files, func(l language) string { return l.swallow }) {
		attempt, drops := m.attempt, true
		if m.Ecosystem == "go" {
			attempt, drops = m.goAttempt, m.dropsGoError()
		}
		if drops && !m.isExplained() && !mayFail(attempt()) {
			notes = append(notes, m.note("error_swallowed", "any error here is dropped without a word",
				"handle the error or pass it on, or say in a comment there why it does not matter"))
		}
	}
	return notes
}

// mayFail recognises an attempt whose failure is expected. It cleans up, only finds out whether something
// is there or can be parsed, or reports on the side. Or it returns, so that the code after it handles the failure.
func mayFail(attempt string) bool {
	const (
		cleansUp = `(?:close|stop|kill|terminate|cancel|abort|shutdown|disconnect|dispose|destroy|clean|release|unlink|remove|rm|delete)\w*(?:\?\.)?\(`
		findsOut = `(?:access|l?stat|exists)(?:Sync)?\(|import\b|require\(|parse\(|loads\(`
		reports  = `telemetry|analytics|track|log(?:ger|ging)?\.`
	)
	return expression(`(?i)(?:\b|_)(?:` + cleansUp + `|` + findsOut + `|` + reports + `|return\b)`).MatchString(attempt)
}

// goAttempt returns the statement whose error a branch looks at.
func (m match) goAttempt() string {
	if before := m.before(); strings.Contains(before, ";") {
		return before
	}
	return m.lineAbove(m.Start)
}

// attempt returns the code that a handler guards: what follows the last "try" that is indented no further than it.
func (m match) attempt() string {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	own := wholeLines(m.now, m.Span)
	for at := m.Start; at > 0; {
		start := strings.LastIndexByte(m.now[:at], '\n') + 1
		line := m.now[start:at]
		if indent(line) <= indent(m.now[own.Start:own.End]) && expression(`\b(?:try|begin|def)\b`).MatchString(line) {
			return m.now[start:m.Start]
		}
		at = start - 1
	}
	return ""
}

// dropsGoError reports whether a branch for every error is empty, or returns nil as the function's error.
func (m match) dropsGoError() bool {
	isForEveryError := expression(`(?:\bif|;) $`).MatchString(m.before()) && !strings.HasPrefix(m.now[m.End:], " else")
	if isAnswer := strings.Contains(m.text(), "return false, nil"); isAnswer || !isForEveryError {
		return false
	}
	signatures := expression(`\bfunc\b[^\n]*\{`).FindAllString(m.now[m.function().Span.Start:m.Start], -1)
	returnsError := len(signatures) > 0 && expression(`\berror\)? \{$`).MatchString(signatures[len(signatures)-1])
	return returnsError || !strings.Contains(m.text(), "return")
}
