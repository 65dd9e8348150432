package runlog

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/internal/scan"
)

// Lines yields each line, without its end, and the offset at which it starts.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			n := strings.IndexByte(text[at:], '\n')
			if n < 0 {
				n = len(text) - at
			}
			if !yield(at, text[at:at+n]) {
				return
			}
			at += n + 1
		}
	}
}

// Indent splits a line into the width of its leading spaces and the rest.
func Indent(line string) (int, string) {
	n := 0
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n, line[n:]
}

// Number reads the one to nine digits that s starts with.
func Number(s string) (n int, rest string, ok bool) {
	i := 0
	for ; i < len(s) && s[i]-'0' < 10; i++ {
		if i == 9 {
			return 0, s, false
		}
		n = n*10 + int(s[i]-'0')
	}
	return n, s[i:], i > 0
}

// Int returns the count that s starts with, or 0.
func Int(s string) int {
	n, _, _ := Number(strings.TrimSpace(s))
	return n
}

// Counts reads a list such as "2 failed, 4 passed", keyed by what follows each
// number. It returns nil unless every item has that form.
func Counts(list, separator string) map[string]int {
	var counts map[string]int
	for item := range strings.SplitSeq(list, separator) {
		n, word, ok := Number(strings.TrimSpace(item))
		if !ok || len(word) < 2 || word[0] != ' ' {
			return nil
		}
		if counts == nil {
			counts = map[string]int{}
		}
		counts[word[1:]] += n
	}
	return counts
}

// Duration reads "0.5s", "12 ms" and the like.
func Duration(s string) (time.Duration, bool) {
	if len(s) < 2 || len(s) > 32 || s[0]-'0' > 9 {
		return 0, false
	}
	d, err := time.ParseDuration(strings.ReplaceAll(s, " ", ""))
	return d, err == nil
}

// Untimed removes a closing time in parentheses, as in "adds (12 ms)".
func Untimed(s string) (string, bool) {
	if !strings.HasSuffix(s, "s)") {
		return s, false
	}
	i := strings.LastIndexByte(s, '(')
	if i < 1 || s[i-1] != ' ' || s[i+1]-'0' > 9 {
		return s, false
	}
	unit := s[i+1:]
	for unit[0]-'0' < 10 || unit[0] == '.' || unit[0] == ' ' {
		unit = unit[1:]
	}
	if unit != "s)" && unit != "ms)" {
		return s, false
	}
	return s[:i-1], true
}

// Percent reads "83.3" or "83.3%", or returns nil.
func Percent(s string) *float64 {
	value, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(s), "%"), 64)
	if err == nil && value >= 0 && value <= 100 {
		return &value
	}
	return nil
}

// Head returns the first n lines that are not blank, less their common indent.
func Head(text string, n int) string {
	var lines []string
	indent := len(text)
	for _, line := range Lines(text) {
		if len(lines) == n {
			break
		}
		if line = strings.TrimRight(line, " \t"); line != "" {
			lines = append(lines, line)
			indent = min(indent, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i := range lines {
		lines[i] = lines[i][indent:]
	}
	return strings.Join(lines, "\n")
}

// Title bounds the name of a group, which every test in it repeats.
func Title(name string) string {
	const limit = 500
	if len(name) <= limit {
		return name
	}
	return strings.ToValidUTF8(name[:limit], "")
}

// Until returns the text before the first line for which stop is true. It looks
// at a bounded number of lines, so that a log is read in linear time.
func Until(text string, stop func(line string) bool) string {
	text = text[:min(len(text), 1<<14)]
	left := 5 * MessageLines
	for at, line := range Lines(text) {
		if left--; left < 0 || stop(line) {
			return text[:at]
		}
	}
	return text
}

// UntilAny is Until for a line that starts with one of the prefixes. "" stands for a blank line.
func UntilAny(text string, prefixes ...string) string {
	return Until(text, func(line string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return line == prefix || prefix != "" && strings.HasPrefix(line, prefix) })
	})
}

// Message returns as much of a failure's text as an adapter keeps.
func Message(text string) string { return Head(text, MessageLines) }

// Between returns what follows the first opener, up to the next closer or the end.
func Between(text, opener, closer string) string {
	_, text, _ = strings.Cut(text, opener)
	text, _, _ = strings.Cut(text, closer)
	return text
}

// Fields reads a list such as "Tests run: 3, Failures: 1", keyed by each label in lower case.
// Items without a count are left out.
func Fields(list string) map[string]int {
	fields := map[string]int{}
	for item := range strings.SplitSeq(list, ",") {
		label, value, _ := strings.Cut(item, ":")
		if n, _, ok := Number(strings.TrimSpace(value)); ok {
			fields[strings.ToLower(strings.TrimSpace(label))] = n
		}
	}
	return fields
}

var place = scan.Regexp(`^(.+?):(\d{1,9})(?:\D|$)`)

// CutPlace reads the "file:12" that starts the text.
func CutPlace(text string) (file string, line int, ok bool) {
	if m := place().FindStringSubmatch(text); m != nil {
		return m[1], Int(m[2]), true
	}
	return "", 0, false
}
