package runlog

import (
	"iter"
	"strconv"
	"strings"
	"time"
)

// Index is [strings.Index] for logs. It looks for the byte of the needle that is
// rarest in a sample of the text, which is many times faster when, as usual, the
// needle starts with a space or a line end and is not there.
func Index(text, needle string) int {
	const near, samples = 1 << 14, 509
	if i := strings.Index(text[:min(len(text), near)], needle); i >= 0 || len(text) <= near {
		return i
	}
	var seen [256]int
	for i := range samples {
		at := i * ((len(text) - 8) / samples)
		for _, c := range []byte(text[at : at+8]) {
			seen[c]++
		}
	}
	rare := 0
	for i := range len(needle) {
		if seen[needle[i]] < seen[needle[rare]] {
			rare = i
		}
	}
	for at := rare; ; at++ {
		i := strings.IndexByte(text[at:], needle[rare])
		if i < 0 {
			return -1
		}
		if at += i; strings.HasPrefix(text[at-rare:], needle) {
			return at - rare
		}
	}
}

// Has reports whether the text holds any of the needles.
func Has(text string, needles ...string) bool {
	for _, needle := range needles {
		if Index(text, needle) >= 0 {
			return true
		}
	}
	return false
}

// HasLine reports whether a line starts with any of the prefixes.
func HasLine(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) || Index(text, "\n"+prefix) >= 0 {
			return true
		}
	}
	return false
}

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

// LinesWith yields each line that holds the needle.
func LinesWith(text, needle string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			i := Index(text, needle)
			if i < 0 {
				return
			}
			var line string
			line, text, _ = strings.Cut(text[strings.LastIndexByte(text[:i], '\n')+1:], "\n")
			if !yield(line) {
				return
			}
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

// Starts reports whether s starts with any of the prefixes.
func Starts(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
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
	unit := strings.TrimLeft(s[i+1:], "0123456789. ")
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
