package findings

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

const roundNouns = " review reviews round rounds cycle cycles iteration pass "

// namesEarlierRound knows plain words such as "cycle 1" and "the previous review".
func namesEarlierRound(text string) bool {
	words := strings.Fields(text)
	for i, word := range words {
		ahead := strings.Join(words[i+1:min(i+3, len(words))], " ")
		switch {
		case oneOf(word, " round cycle iteration ") && firstWord(ahead) == "1",
			oneOf(word, earlierWords) && anyOf(ahead, roundNouns+"findings blocker blockers "):
			return true
		}
	}
	return false
}

// recalls reports whether line i only tells what an earlier round found, in a review that now approves.
func (r *review) recalls(i int) bool {
	if !r.approves || r.blocks[i].Kind != sdk.Line {
		return false
	}
	const reach = 4 // lines of the paragraph
	first, last := i, i
	for first > max(i-reach, 0) && r.blocks[first].Continues {
		first--
	}
	for last < min(i+reach, len(r.blocks)-1) && r.blocks[last+1].Continues {
		last++
	}
	return namesEarlierRound(r.wordsIn(span{first, i + 1})) && !r.keepsOpen(r.wordsIn(span{first, last + 1}))
}

// wordsIn returns the plain words of some blocks.
func (r *review) wordsIn(s span) string {
	var lines []string
	for _, b := range r.blocks[s.from:s.to] {
		lines = append(lines, plain(clip(b.Text, 600)))
	}
	return strings.Join(lines, " ")
}

// keepsOpen reports whether plain text says that a finding stands, or tells of one more.
func (r *review) keepsOpen(text string) bool {
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		previous, word, rest := words[i-1], words[i], strings.Join(words[i+1:min(i+4, len(words))], " ")
		describesPast := strings.HasSuffix(firstWord(rest), "ing") && !oneOf(previous, " is are s ") // "a test still pinning the old value"
		switch {
		case oneOf(word, " remain remains unresolved unfixed open persists stands missed but however "),
			word == "still" && !describesPast,
			oneOf(word, " not t never partially partly ") && r.cues.has(rest, cueClosed),
			oneOf(word, " new another is are ") && anyOf(rest, " critical blocker blockers blocking "),
			oneOf(previous, " i we ") && oneOf(word, " found see "):
			return true
		}
	}
	return false
}

// isPassedCheck knows the title of something that the reviewer checked again: "Blocker 1 — PASS".
func isPassedCheck(b *sdk.Block) bool {
	title, _, _ := strings.Cut(b.Text, " PASS (")
	isTicked := strings.Contains(b.Emoji, "✅") && (title != b.Text || strings.HasSuffix(title, " PASS"))
	return (b.Kind == sdk.Heading || b.Kind == sdk.Title) && (isTicked || strings.HasSuffix(title, "— PASS"))
}
