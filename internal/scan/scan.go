// Package scan looks for marks in text, for the plugins and for the rules that read an agent's words.
package scan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/internal/ascii"
)

// Starts reports whether text starts with any of the marks.
func Starts(text string, marks ...string) bool {
	for _, mark := range marks {
		if strings.HasPrefix(text, mark) {
			return true
		}
	}
	return false
}

// Ends reports whether text ends in any of the marks.
func Ends(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasSuffix(text, mark) })
}

// Holds reports whether text holds any of the marks.
func Holds(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// After returns what follows the first of the marks that text starts with, and any spaces. It is "" if there is none.
func After(text string, marks ...string) string {
	for _, mark := range marks {
		if rest, ok := strings.CutPrefix(text, mark); ok {
			return strings.TrimLeft(rest, " ")
		}
	}
	return ""
}

// BeforeFirst returns what precedes the first of any of the marks.
func BeforeFirst(text string, marks ...string) string {
	for _, mark := range marks {
		text, _, _ = strings.Cut(text, mark)
	}
	return text
}

// AfterLast returns what follows the last of any of the marks.
func AfterLast(text string, marks ...string) string {
	start := 0
	for _, mark := range marks {
		if at := strings.LastIndex(text, mark); at >= 0 {
			start = max(start, at+len(mark))
		}
	}
	return text[start:]
}

// Regexp compiles an expression when it is first used, so that other commands do not wait for it.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// IsCapitals reports whether text has no lower-case letter.
func IsCapitals(text string) bool { return text == strings.ToUpper(text) }

// IsID reports whether a word is like a finding's id: WR-01, S-H2, F3a.
func IsID(word string) bool {
	word = strings.TrimRight(word, "ab")
	isShaped := len(word) > 1 && ascii.IsUpper(word[0]) && ascii.IsDigit(word[len(word)-1])
	return isShaped && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.#") == ""
}
