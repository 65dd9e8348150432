package findings

import (
	"strings"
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
	cuePrefix // the first words of a longer phrase
)

// cueNames gives each list's name in the config, in the order of the constants.
var cueNames = [...]string{"finding_closed", "finding_open", "finding_detail", "finding_none", "section_summary", "section_plan", "section_other"}

// cues finds the config's phrases in text that [plain] has prepared.
type cues struct {
	phrases  map[string]cue
	unspaced []string // phrases in scripts that have no spaces between words
}

func newCues(lists map[string][]string) *cues {
	c := &cues{phrases: make(map[string]cue, 320)}
	for bit, name := range cueNames {
		for _, phrase := range lists[name] {
			if phrase = plain(phrase); phrase == "" {
				continue
			}
			c.phrases[phrase] |= 1 << bit
			for at := range len(phrase) {
				if phrase[at] == ' ' {
					c.phrases[phrase[:at]] |= cuePrefix
				}
			}
			if isUnspaced(phrase) {
				c.unspaced = append(c.unspaced, phrase)
			}
		}
	}
	return c
}

func (c *cues) is(text string, set cue) bool { return c.phrases[text]&set != 0 }

// cut removes the longest phrase of a set from the start of text.
func (c *cues) cut(text string, set cue) (rest string, ok bool) {
	rest = text
	for end, sets := 0, cuePrefix; end < len(text) && sets&cuePrefix != 0; {
		word, _, _ := strings.Cut(text[end:], " ")
		end += len(word) + 1
		if sets = c.phrases[text[:end-1]]; sets&set != 0 {
			rest, ok = text[min(end, len(text)):], true
		}
	}
	if !ok && isUnspaced(text) {
		for _, phrase := range c.unspaced {
			if strings.HasPrefix(text, phrase) && c.is(phrase, set) {
				return strings.TrimPrefix(text[len(phrase):], " "), true
			}
		}
	}
	return rest, ok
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

func isUnspaced(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r >= 0x3000 && r != utf8.RuneError
}

// plain returns the words of text in lower case, with one space between them.
func plain(text string) string {
	simple := true
	for i := 0; i < len(text) && simple; i++ {
		simple = text[i]-'a' < 26 || (text[i] == ' ' && i > 0 && i+1 < len(text) && text[i-1] != ' ')
	}
	if simple {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	gap := false
	for _, r := range text {
		if r < utf8.RuneSelf && (byte(r)|0x20-'a' < 26 || ascii.IsDigit(byte(r))) && !gap {
			out.WriteByte(byte(r) | 0x20)
			continue
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			gap = out.Len() > 0
			continue
		}
		if gap {
			out.WriteByte(' ')
		}
		out.WriteRune(unicode.ToLower(r))
		gap = false
	}
	return out.String()
}

// clip is text.Clip, for the many functions here whose parameter is named text.
func clip(s string, n int) string { return text.Clip(s, n) }

// oneOf reports whether a word is in a list that has a space on either side of each.
func oneOf(word, list string) bool {
	for at := 0; word != ""; {
		n := strings.Index(list[at:], word)
		if n < 0 {
			break
		}
		if at += n + len(word); list[at-len(word)-1] == ' ' && at < len(list) && list[at] == ' ' {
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
