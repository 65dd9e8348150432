package findings

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// describe notes what a block's own text shows.
func (r *review) describe(i int) {
	b, n := &r.blocks[i], &r.nodes[i]
	n.hidden = b.Aside || b.Quoted || b.FrontMatter
	switch {
	case n.hidden:
	case b.Kind >= sdk.Cell:
		n.label, n.value = plain(clip(b.Label, 60)), b.Text
	case b.Kind <= sdk.Item && b.Text != "":
		label, value, ok := cutLabel(b.Text)
		if ok || b.Kind == sdk.Heading || b.Kind == sdk.Title {
			label, _, _ = strings.Cut(label, " (")
			name := plain(clip(label, 60))
			if n.detail = r.isDetail(name); ok || n.detail {
				n.label, n.value = name, value
			}
		}
		if !n.detail {
			n.numbered, n.id = numbering(b.Text)
		}
	}
}

const maxLabel = 48

// cutLabel splits "label: value". Without a label it returns the whole text.
func cutLabel(text string) (label, value string, ok bool) {
	at := len(scan.BeforeFirst(clip(text, maxLabel), ":", "："))
	if at > 0 && at < len(clip(text, maxLabel)) && (at+1 == len(text) || !ascii.IsDigit(text[at+1])) {
		return text[:at], strings.TrimLeft(text[at:], ":： "), true
	}
	return text, "", false
}

// isDetail reports whether a plain label names a finding's part: "fix", "suggested fix".
func (r *review) isDetail(label string) bool {
	const qualifiers = " recommended suggested proposed required current expected actual affected potential attack failure "
	first, rest, _ := strings.Cut(label, " ")
	return r.cues.is(label, cueDetail) || oneOf(first, qualifiers) && r.cues.is(rest, cueDetail)
}

// numbering reports whether text opens with a number or an id, and returns an
// id that is made to be cited: "WR-01" or "Finding 3", but not "3.".
func numbering(text string) (numbered bool, id string) {
	first, rest, _ := strings.Cut(clip(text, 48), " ")
	word := strings.Trim(first, "[]():.,")
	switch {
	case word == "":
		return false, ""
	case strings.Trim(word, "0123456789.#") == "":
		return word != first || strings.ContainsAny(word, ".#") || strings.Trim(firstWord(rest), "-—–") == "", ""
	case isID(word):
		return true, strings.ReplaceAll(word, "-", "")
	}
	// One or two words, then a number and a break: "Issue #3:", "Critical finding 1 —".
	for name, n := word, 0; n < 2 && ascii.IsUpper(word[0]) && word == first; n++ {
		next, tail, _ := strings.Cut(rest, " ")
		number := strings.Trim(next, "#:.)")
		breaks := number != strings.TrimPrefix(next, "#") || tail == "" || strings.IndexByte("-([\xe2", tail[0]) >= 0
		if number != "" && len(number) < 5 && strings.Trim(number, "0123456789.") == "" && breaks {
			if oneOf(strings.ToLower(word), " priority tier phase part round section area level ") {
				return true, ""
			}
			return true, strings.ToUpper(name) + number
		}
		name, rest = name+next, tail
	}
	return false, ""
}

// isID reports whether a word is like WR-01 or F3. P1 is a severity.
func isID(word string) bool {
	return scan.IsID(word) && (word[0] != 'P' || len(strings.TrimRight(word, "ab")) > 2)
}
