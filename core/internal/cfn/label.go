package cfn

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// labelled yields the text after each "label:", up to the end of the input. The
// label is in lower case. It matches in any case, through emphasis and JSON's
// quotes, and with underscores for spaces.
func labelled(text, label string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folded := fold(text)
		for at := 0; ; {
			i := strings.Index(folded[at:], label)
			if i < 0 {
				return
			}
			at += i + len(label)
			rest, ok := strings.CutPrefix(strings.TrimLeft(text[at:], "*_\" "), ":")
			if ok && !yield(strings.TrimLeft(rest, "*_ \t")) {
				return
			}
		}
	}
}

// fold keeps byte offsets, which strings.ToLower does not.
func fold(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b + 'a' - 'A'
		} else if b == '_' {
			folded[i] = ' '
		}
	}
	return string(folded)
}

// labelledCount returns the first whole number after the label, or nil.
func labelledCount(text, label string) *int {
	for rest := range labelled(text, label) {
		after := strings.TrimLeft(rest, "0123456789")
		if n, err := strconv.ParseInt(rest[:len(rest)-len(after)], 10, 32); err == nil && !strings.HasPrefix(after, "%") {
			return new(int(n))
		}
	}
	return nil
}

// labelledText returns the JSON string or the line after the first of the labels to occur.
func labelledText(text string, labels ...string) string {
	for _, label := range labels {
		for rest := range labelled(text, label) {
			line, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
			var quoted string
			decoder := json.NewDecoder(strings.NewReader(line))
			if decoder.Decode(&quoted) == nil {
				after := strings.TrimSpace(line[decoder.InputOffset():])
				if after == "" || after[0] == ',' || after[0] == '}' {
					return quoted
				}
			}
			return strings.TrimSpace(line)
		}
	}
	return ""
}
