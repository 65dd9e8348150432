package wording

import (
	"iter"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// reach is the most bytes of a sentence that are read on either side of a word.
const reach = 200

// Spot is a word in its sentence.
type Spot struct {
	phrase.Word
	Before string // its sentence, up to the word
}

// Spots yields each place where one of the words stands.
func Spots(report *sdk.Report, words ...string) iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		for w := range phrase.Words(report, words...) {
			before := strings.ToValidUTF8(w.Text[max(w.Start-reach, 0):w.Start], "")
			if report.Blocks[w.Block].Continues && w.Start < reach && isWrapped(&report.Blocks[w.Block-1]) {
				above := report.Blocks[w.Block-1].Text
				before = above[max(len(above)-reach, 0):] + " " + before
			}
			if !yield(Spot{w, scan.AfterLast(before, ". ", "! ", "? ", "; ", "\n")}) {
				return
			}
		}
	}
}

// isWrapped reports whether a line was broken for its length.
func isWrapped(b *sdk.Block) bool { return len(b.Text) > 40 && b.Kind != sdk.Heading }

// Clause returns the words before the spot, back to a comma or a "but".
func (s *Spot) Clause() string {
	return scan.AfterLast(s.Before, ", ", ": ", " but ", " so ", "—", " - ")
}

// IsWaived reports whether the spot's clause denies a demand or leaves it to the author.
func (s *Spot) IsWaived() bool {
	return phrase.Has(s.Clause(), "no", "not", "none", "nothing", "neither", "never", "don't", "doesn't", "isn't", "aren't", "needn't", "shouldn't", "won't", "without", "non", "zero") ||
		phrase.Has(s.Before, "consider", "optional", "optionally", "nice to", "ideally", "feel free", "up to you", "non blocking")
}

// Asks reports whether the spot's demand stands: it is not waived, nor a title over "None".
func (s *Spot) Asks(report *sdk.Report) bool {
	return !s.IsWaived() && !ListsNothing(report, s.Block, s.At)
}

// demand returns the words that a "before GOAL" belongs to. If it opens its
// sentence they follow it: "Before merging, remove the key".
func (s *Spot) demand() string {
	if s.Before != "" {
		return s.Before
	}
	rest, _, _ := strings.Cut(s.Ahead(reach), ". ")
	following := Spot{Before: strings.TrimLeft(rest, ",: ")}
	narrates := strings.HasPrefix(following.Before, "I ") && !phrase.Has(rest, "need") // "Before approving, I read the fix"
	if narrates || following.IsWaived() {
		return ""
	}
	return rest
}

// whatIsLeft matches "outstanding" or "remaining" as the first or last word, or after a count or "are".
var whatIsLeft = scan.Regexp(`(?i)(?:^\W*|\b(?:[1-9]\d*|one|two|three|four|five|some|several|few|still|is|are) )(?:outstanding|remaining)\b|(?:outstanding|remaining)\W*$`)

// isOfWhatIsLeft tells "Two items outstanding before merge" from "0 remaining before merge" and "I read the remaining files before approving".
func (s *Spot) isOfWhatIsLeft() bool {
	words := s.demand()
	return whatIsLeft().MatchString(words) && !slices.Contains(strings.Fields(words), "0")
}

// Demands yields each "before GOAL" that something has to be done by, as a match.
func Demands(report *sdk.Report, goals ...string) iter.Seq[sdk.Match] {
	return func(yield func(sdk.Match) bool) {
		for s := range Spots(report, "before", "prior to") {
			s.Skip("this", "it", "the", "pr", "we", "i", "you", "can", "is", "be", "being", "any", "a", "final", "going to", "change", "code", "safely")
			if report.Blocks[s.Block].Kind == sdk.Cell || !s.Take(goals...) || !s.Asks(report) {
				continue
			}
			demanded := phrase.Has(s.demand(), "must", "need", "needs", "needed", "required", "requires", "require", "should", "has to", "have to", "please", "fix", "fixing", "address", "addressing", "resolve", "blocking", "blockers", "add", "remove", "revert", "restore", "update", "replace", "handle")
			done := phrase.Has(s.Clause(), "was", "were", "has been", "have been")
			if (demanded || s.isOfWhatIsLeft()) && !done && !yield(s.Match(max(s.Start-len(s.Before), 0), Changes)) {
				return
			}
		}
	}
}
