package findings

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/ascii"
)

// cue is a set of the config's word lists.
type cue uint8

const (
	cueClosed cue = 1 << iota
	cueOpen
	cueDetail
	cueNone
	cueSummary
	cuePlan
	cueOther
)

// cueNames gives each list's name in the config, in the order of the constants.
var cueNames = [...]string{"finding_closed", "finding_open", "finding_detail", "finding_none", "section_summary", "section_plan", "section_other"}

// cues finds the config's phrases in text that [plain] has prepared.
type cues struct {
	lists   map[string][]string
	phrases map[string]cue
	longest int // in bytes
}

// lastCues saves a stream of reviews from indexing the same lists for each.
var lastCues atomic.Pointer[cues]

func cuesOf(lists map[string][]string) *cues {
	if c := lastCues.Load(); c != nil && maps.EqualFunc(c.lists, lists, slices.Equal) {
		return c
	}
	c := &cues{lists: maps.Clone(lists), phrases: map[string]cue{}}
	for bit, name := range cueNames {
		for _, phrase := range lists[name] {
			if phrase = plain(phrase); phrase != "" {
				c.phrases[phrase] |= 1 << bit
				c.longest = max(c.longest, len(phrase))
			}
		}
	}
	lastCues.Store(c)
	return c
}

func (c *cues) is(text string, set cue) bool { return c.phrases[text]&set != 0 }

// cut removes the longest phrase of a set from the start of text.
func (c *cues) cut(text string, set cue) (rest string, ok bool) {
	unspaced := text >= "\u3000" // Chinese, Japanese and Korean sort after the ideographic space
	for end := min(len(text), c.longest); end > 0; end-- {
		endsWord := end == len(text) || text[end] == ' ' || unspaced
		if endsWord && c.is(text[:end], set) {
			return strings.TrimPrefix(text[end:], " "), true
		}
	}
	return text, false
}

func (c *cues) opens(text string, set cue) bool {
	_, ok := c.cut(text, set)
	return ok
}

func (c *cues) has(text string, set cue) bool {
	for ; text != ""; _, text, _ = strings.Cut(text, " ") {
		if c.opens(text, set) {
			return true
		}
	}
	return false
}

func (c *cues) ends(text string, set cue) bool {
	for ; text != ""; _, text, _ = strings.Cut(text, " ") {
		if c.is(text, set) {
			return true
		}
	}
	return false
}

// plain returns the words of text in lower case, with one space between them.
func plain(text string) string {
	out := make([]byte, 0, 256)
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf && (ascii.IsLetter(byte(r)) || ascii.IsDigit(byte(r))):
			out = append(out, byte(r)|0x20) // digits have that bit
		case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			out = utf8.AppendRune(out, unicode.ToLower(r))
		case len(out) > 0 && out[len(out)-1] != ' ':
			out = append(out, ' ')
		}
	}
	return strings.TrimSuffix(string(out), " ")
}

// clip is text.Clip, for the many functions here whose parameter is named text.
func clip(s string, n int) string { return text.Clip(s, n) }

// oneOf reports whether a word is in a list that has a space on either side of each.
func oneOf(word, list string) bool {
	for at := 1; word != "" && at < len(list); at++ {
		n := strings.Index(list[at:], word)
		if n < 0 {
			break
		}
		if at += n; list[at-1] == ' ' && strings.HasPrefix(list[at+len(word):], " ") {
			return true
		}
	}
	return false
}

// anyOf reports whether any word of plain text is in such a list.
func anyOf(text, list string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if oneOf(word, list) {
			return true
		}
	}
	return false
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}
