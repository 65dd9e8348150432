package wording

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// reach is the most bytes of a sentence that are read on either side of a word.
const reach = 200

// Spot is a word in its sentence. The cursor stands after the word.
type Spot struct {
	phrase.Slot
	Start  int    // where the word starts
	Before string // its sentence, up to there
}

// Spots yields each place where one of the words stands.
func Spots(report *sdk.Report, words ...string) iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		for i := range report.Blocks {
			text := report.Blocks[i].Text
			for start, end := range phrase.Find(text, words...) {
				before := strings.ToValidUTF8(text[max(start-reach, 0):start], "")
				if report.Blocks[i].Continues && start < reach && isWrapped(&report.Blocks[i-1]) {
					above := report.Blocks[i-1].Text
					before = above[max(len(above)-reach, 0):] + " " + before
				}
				for _, stop := range [...]string{". ", "! ", "? ", "; ", "\n"} {
					if at := strings.LastIndex(before, stop); at >= 0 {
						before = before[at+len(stop):]
					}
				}
				if !yield(Spot{Slot: phrase.Slot{Cursor: phrase.Cursor{Text: text, At: end}, Block: i}, Start: start, Before: before}) {
					return
				}
			}
		}
	}
}

// isWrapped reports whether a line was broken for its length.
func isWrapped(b *sdk.Block) bool { return len(b.Text) > 40 && b.Kind != sdk.Heading }

// Clause returns the words before the spot, back to a comma or a "but".
func (s *Spot) Clause() string {
	clause := s.Before
	for _, joint := range [...]string{", ", ": ", " but ", " so ", "—", " - "} {
		if at := strings.LastIndex(clause, joint); at >= 0 {
			clause = clause[at+len(joint):]
		}
	}
	return clause
}

// IsWaived reports whether the spot's clause denies a demand or leaves it to the author.
func (s *Spot) IsWaived() bool {
	return phrase.Has(s.Clause(), "no", "not", "none", "nothing", "neither", "never", "don't", "doesn't", "isn't", "aren't", "needn't", "shouldn't", "won't", "without", "non", "zero") ||
		phrase.Has(s.Before, "consider", "optional", "optionally", "nice to", "ideally", "feel free", "up to you", "non blocking")
}

// demand returns the words that a "before GOAL" belongs to. If it opens its
// sentence they follow it: "Before merging, remove the key".
func (s *Spot) demand() string {
	if s.Before != "" {
		return s.Before
	}
	rest, _, _ := strings.Cut(s.Rest()[:min(len(s.Rest()), reach)], ". ")
	following := Spot{Before: strings.TrimLeft(rest, ",: ")}
	narrates := strings.HasPrefix(following.Before, "I ") && !phrase.Has(rest, "need") // "Before approving, I read the fix"
	if narrates || following.IsWaived() {
		return ""
	}
	return rest
}

// Demands yields each "before GOAL" that something has to be done by, as a match.
func Demands(report *sdk.Report, goals ...string) iter.Seq[sdk.Match] {
	return func(yield func(sdk.Match) bool) {
		for s := range Spots(report, "before", "prior to") {
			s.Skip("this", "it", "the", "pr", "we", "i", "you", "can", "is", "be", "being", "any", "a", "final", "going to", "change", "code", "safely")
			if report.Blocks[s.Block].Kind == sdk.Cell || !s.Take(goals...) || s.IsWaived() || ListsNothing(report, s.Block, s.At) {
				continue
			}
			demanded := phrase.Has(s.demand(), "must", "need", "needs", "needed", "required", "requires", "require", "should", "has to", "have to", "please", "fix", "fixing", "address", "addressing", "resolve", "blocking", "blockers", "add", "remove", "revert", "restore", "update", "replace", "handle")
			done := phrase.Has(s.Clause(), "was", "were", "has been", "have been")
			if demanded && !done && !yield(s.Match(max(s.Start-len(s.Before), 0), Changes)) {
				return
			}
		}
	}
}
