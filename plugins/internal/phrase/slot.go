package phrase

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Slot is a place where a label's value would stand.
type Slot struct {
	Cursor
	Block  int
	Label  string
	Marked bool // a colon or the layout ties it to the label, not only a space
	Below  bool // the label is the heading or line above
}

// Match returns a match of the text from start to the cursor.
func (s *Slot) Match(start int, value string) sdk.Match {
	return sdk.Match{Block: s.Block, Start: start, End: s.At, Label: s.Label, Value: value}
}

// Slots yields the places that a label with one of these nouns points at: the
// rest of its line, the line below, the cells beside it or the cells under it.
func Slots(report *sdk.Report, nouns ...string) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		s := newSieve(nouns)
		for i := range report.Blocks {
			b := &report.Blocks[i]
			if b.Kind == sdk.Cell && s.names(b.Label, nouns) && !yield(whole(report, i, b.Label)) {
				return
			}
			c := Cursor{Text: b.Text}
			for start := s.next(&c, nouns); start >= 0; start = s.next(&c, nouns) {
				slot := afterNoun(b.Text, start, c.At)
				slot.Block, c.At = i, slot.At
				if !yield(slot) || (slot.AtEnd() && !beyond(report, slot, yield)) {
					return
				}
			}
		}
	}
}

// Keys yields the JSON values whose key names one of these nouns, and the
// values that sum up an object with such a key.
func Keys(report *sdk.Report, nouns ...string) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for i := range report.Blocks {
			b := &report.Blocks[i]
			if b.Kind != sdk.Value || b.Parent < 0 {
				continue
			}
			key := b.Label
			if outer := report.Blocks[b.Parent].Label; key != "" && Names(outer, nouns...) && Only(key, "overall", "value", "score", "level") {
				key = outer
			}
			if Names(key, nouns...) && !yield(whole(report, i, key)) {
				return
			}
		}
	}
}

// Names reports whether text is a label for one of the nouns, and no more.
func Names(text string, nouns ...string) bool { return newSieve(nouns).names(text, nouns) }

func (s *sieve) names(text string, nouns []string) bool {
	if len(text) > reach {
		return false
	}
	c := Cursor{Text: text}
	for start := s.next(&c, nouns); start >= 0; start = s.next(&c, nouns) {
		if slot := afterNoun(text, start, c.At); slot.AtEnd() {
			return true
		}
	}
	return false
}

func whole(report *sdk.Report, block int, label string) Slot {
	return Slot{Cursor: Cursor{Text: report.Blocks[block].Text}, Block: block, Label: label, Marked: true}
}

// beyond yields the slots of a label that ends its block.
func beyond(report *sdk.Report, label Slot, yield func(Slot) bool) bool {
	b := &report.Blocks[label.Block]
	if b.Kind == sdk.Cell {
		for i := label.Block + 1; b.Parent == label.Block-1 && i < len(report.Blocks) && report.Blocks[i].Parent == b.Parent; i++ {
			if !yield(whole(report, i, label.Label)) {
				return false
			}
		}
		return true
	}
	titled := b.Kind == sdk.Heading || b.Kind == sdk.Title || (len(b.Text) <= 24 && !strings.HasSuffix(b.Text, "."))
	if b.Kind == sdk.Code || b.Kind == sdk.Value || (!titled && !label.Marked) {
		return true
	}
	for i := label.Block + 1; i < len(report.Blocks); i++ {
		switch below := &report.Blocks[i]; {
		case below.Kind == sdk.Code, below.Kind == sdk.Rule, below.Aside != b.Aside, below.Quoted != b.Quoted:
			if b.Aside || b.Quoted {
				return true // only the writer's own label looks past these, which keeps it linear
			}
		case below.Kind == sdk.Heading && below.Parent != label.Block:
			return true
		default:
			slot := whole(report, i, label.Label)
			slot.Below = true
			return yield(slot)
		}
	}
	return true
}

// afterNoun reads the rest of a label, and what ties it to its value.
func afterNoun(text string, start, end int) Slot {
	s := Slot{Cursor: Cursor{text, end}}
	s.Skip("_", "score", "level", "rating", "value", "estimate", "assessment", "overall", "pct", "percentage", "percent")
	ahead := s.Ahead(reach)
	switch {
	case s.Sees("("):
		// "Confidence (0-1):" has a hint in brackets; "confidence (0.9)" has its value there.
		if n := strings.IndexByte(ahead, ')'); n > 0 {
			after := Cursor{text, s.At + n + 1}
			if after.Sees(":", "=") || (after.AtEnd() && (strings.ContainsAny(ahead[:n], "-–") || ahead[1:n] == "%")) {
				s.At = after.At
			}
		}
	case s.Sees("in", "that", "for", "on", "about", "after", "before", "to", "of the", "of this", "this"):
		n := strings.IndexAny(ahead, ":,;!?\n")
		if n >= 0 && ahead[n] == ':' && !strings.Contains(ahead[:n], ". ") {
			s.At += n
		} else if n = verbBeforeValue(ahead); n > 0 {
			s.At += n
		}
	}
	from := ClauseStart(text, start)
	s.Label = strings.TrimSpace(text[from:s.At])
	inTag := strings.HasSuffix(text[:from], "<")
	inBrackets := text[:start] == "[" && s.Take("]")
	s.Marked = s.Take(":", "：", "=", "\":", "- ", "—", "–", "→", "->") || (inTag && s.Take(">")) || inBrackets
	return s
}

// verbBeforeValue finds the last "is" of the clause that text starts with.
func verbBeforeValue(text string) int {
	return strings.LastIndex(scan.BeforeFirst(text, ",", ";", ":", "!", "?", "\n", ". "), " is ")
}
