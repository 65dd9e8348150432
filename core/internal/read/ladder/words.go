package ladder

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// window is how far from a match, in bytes, the rules look.
const window = 240

// words is text as lower-case words with single spaces between them.
type words string

// wordsOf splits text at everything but letters, digits and apostrophes, and at
// the humps of camelCase.
func wordsOf(text string) words {
	text = strings.ReplaceAll(head(text), "’", "'")
	out := make([]byte, 0, window)
	for i := range len(text) {
		c := text[i]
		inWord := len(out) > 0 && out[len(out)-1] != ' '
		switch {
		case ascii.IsUpper(c):
			if inWord && ascii.IsLower(text[i-1]) {
				out = append(out, ' ')
			}
			out = append(out, c|0x20)
		case ascii.IsLower(c), ascii.IsDigit(c), c >= 0xc3 && c != 0xe2, // 0xe2 opens punctuation and symbols
			c == '\'' && inWord && i+1 < len(text) && ascii.IsLetter(text[i+1]),
			!utf8.RuneStart(c) && inWord && out[len(out)-1] >= utf8.RuneSelf:
			out = append(out, c)
		case inWord:
			out = append(out, ' ')
		}
	}
	return words(strings.TrimSuffix(string(out), " "))
}

// has reports whether any of the phrases is among the words.
func (w words) has(phrases ...string) bool {
	for rest := w; rest != ""; rest = rest.rest() {
		if rest.starts(phrases...) {
			return true
		}
	}
	return false
}

func (w words) starts(phrases ...string) bool {
	for _, p := range phrases {
		if len(p) > len(w) || p == "" || p[0] != w[0] {
			continue
		}
		if string(w[:len(p)]) == p && (len(w) == len(p) || w[len(p)] == ' ') {
			return true
		}
	}
	return false
}

func (w words) is(phrases ...string) bool { return slices.Contains(phrases, string(w)) }

func (w words) first() words { first, _, _ := strings.Cut(string(w), " "); return words(first) }
func (w words) rest() words  { _, rest, _ := strings.Cut(string(w), " "); return words(rest) }
func (w words) last() words  { return w[strings.LastIndexByte(string(w), ' ')+1:] }

func (w words) count() int {
	if w == "" {
		return 0
	}
	return strings.Count(string(w), " ") + 1
}

// cues are the config's cue words, in the form of [words].
type cues struct{ negation, target, earlier, example, hearsay, condition, overall, final []string }

func newCues(lists map[string][]string) cues {
	list := func(name string) []string {
		phrases := make([]string, len(lists[name]))
		for i, phrase := range lists[name] {
			phrases[i] = string(wordsOf(phrase))
		}
		return phrases
	}
	return cues{
		negation: list("negation"), target: list("target"), earlier: list("earlier"), example: list("example"),
		hearsay: list("hearsay"), condition: list("condition"), overall: list("overall"), final: list("final"),
	}
}

// context is the text around a match.
type context struct {
	before, after string // within the line and the window
	lead          string // what precedes the label; all of before if the label is elsewhere
	sentence      string // the match's sentence, up to the match
	clause        string // its clause, up to the match
}

func contextOf(c *candidate) context {
	x := context{before: scan.AfterLast(tail(c.block.Text[:c.Start]), "\n")}
	x.after, _, _ = strings.Cut(head(c.block.Text[c.End:]), "\n")
	x.lead = x.before
	if at := strings.LastIndex(x.before, c.Label); at >= 0 && c.Label != "" {
		x.lead = x.before[:at]
	}
	// A label is never split, whatever it holds: "Confidence (0-1, my own): 0.9".
	labelled := x.before[len(x.lead):]
	sentence := lastSentence(x.lead)
	x.sentence, x.clause = sentence+labelled, lastClause(sentence)+labelled
	x.clause = scan.AfterLast(x.clause, " so ", " but ", " and ", " therefore ")
	return x
}

func lastSentence(text string) string {
	if strings.Contains(text, ".g.") {
		text = strings.ReplaceAll(text, ".g.", " g ")
	}
	return scan.AfterLast(text, ". ", "! ", "? ", "; ", " | ", " · ", " so ", " but ")
}

func lastClause(sentence string) string {
	if clause := scan.AfterLast(sentence, ", ", " - ", "—", "–", ") "); !wordsOf(sentence).starts("e g", "for example", "for instance") {
		return clause
	}
	return sentence
}

// firstSentence returns text up to and with the mark that ends its first sentence.
func firstSentence(text string) string {
	for i := range len(text) {
		if strings.IndexByte(".!?", text[i]) >= 0 && (i+1 == len(text) || text[i+1] == ' ') {
			return text[:i+1]
		}
	}
	return text
}

func firstClause(sentence string) string {
	return scan.BeforeFirst(sentence, ",", " - ", "—", ";", ":", "(")
}

// fieldOf splits a line such as "Severity: high". The name is empty for any other line.
func fieldOf(b *sdk.Block) (name words, value string) {
	if at := strings.IndexByte(b.Text[:min(len(b.Text), 48)], ':'); at > 0 && strings.Count(b.Text[:at], "(") == strings.Count(b.Text[:at], ")") {
		return wordsOf(b.Text[:at]), strings.TrimSpace(b.Text[at+1:])
	}
	return "", ""
}

func head(text string) string { return text[:min(len(text), window)] }
func tail(text string) string { return text[max(len(text)-window, 0):] }

func startsWithDigit(text string) bool { return text != "" && ascii.IsDigit(text[0]) }
func hasDigit(text string) bool        { return strings.ContainsAny(text, "0123456789") }
