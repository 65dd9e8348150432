package phrase

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Objection is the value of a match that refuses the work.
const Objection = "REJECT"

// Outcome moves past PROCEED, ITERATE or ABORT, and returns it in capitals.
// It leaves the words of code alone: "iterate over", "abort()", "ABORT_ERR".
func (c *Cursor) Outcome() string {
	start, end := c.afterSpaces(), *c
	if !end.Take("proceed", "iterate", "abort") {
		return ""
	}
	word, rest := c.Text[start:end.At], end.Rest()
	if rest != "" && (isAlphanumeric(rest[0]) || strings.HasPrefix(rest, "()") || (strings.IndexByte("_.-", rest[0]) >= 0 && len(rest) > 1 && ascii.IsLetter(rest[1]) && !end.Sees("_with", "-with"))) {
		return ""
	}
	if lower(word[0]) == 'i' && end.Sees("over", "through", "across") {
		return ""
	}
	*c = end
	return strings.ToUpper(word)
}

// Refusal moves past words that turn the work down, and reports whether it did.
// Advice on the code, such as "reject empty names" or "fail fast", is no refusal.
func (c *Cursor) Refusal() bool {
	end := *c
	switch {
	case end.Take("do not", "don't", "cannot", "can't", "should not", "must not", "not ready to", "not safe to", "not to", "not"):
		end.Take("_", "-", "yet")
		if !end.Take("proceed", "merge", "ship", "approved", "approve", "accepted", "ready", "mergeable") {
			return false
		}
	case end.Take("request changes", "requesting changes", "requested changes", "changes requested", "changes required", "changes needed",
		"needs changes", "needs work", "needs more work", "needs revision", "needs fixes", "needs rework", "needs iteration", "needs another iteration", "needs another round",
		"requires changes", "revision required", "no go"):
	case end.Take("rejected", "reject", "failed", "fails", "fail", "blocked", "block", "revise", "denied"):
		if !end.AboutWork() {
			return false
		}
	default:
		return false
	}
	*c = end
	return true
}

// AboutWork reports whether the verb before the cursor has the work as a whole
// for its object, or has none.
func (c *Cursor) AboutWork() bool {
	if rest := c.Rest(); len(rest) > 1 && (rest[0] == '-' || rest[0] == '_') && ascii.IsLetter(rest[1]) {
		return false
	}
	next := *c
	if next.AtBreak() || next.Take("because", "since", "due", "until", "pending", "for now", "as", "and", "now", "immediately", "with", "here", "yet", "in its", "in this", "in the current") {
		return true
	}
	if next.Take("this", "it", "the", "these"); next.At > c.At && next.AtBreak() {
		return true
	}
	return next.Take("task", "work", "change", "changes", "patch", "pr", "pull request", "merge", "run", "loop", "review", "implementation", "effort", "attempt", "migration", "release", "rollout", "approach")
}

// Outcomes appends the decision in a slot, and any that replaces it, as in
// "PROCEED → ITERATE".
func Outcomes(matches []sdk.Match, s Slot) []sdk.Match {
	linked := s.Take("is", "was", "remains", "stays", "stands at", "would be", "will be", "has to be", "must be", "changes to", "changes from", "changed", "to", "from")
	s.Skip(":", "now", "still", "therefore", "changed", "to", "from", "a", "(", "[", "<", `"`, "“", "'", "→", "->",
		"i recommend", "we recommend", "recommend", "that", "we should", "we can", "we", "i", "conditionally", "conditional", "strong")
	// "APPROVED - proceed to phase 2"
	if next := s.Cursor; next.Take("approved", "approve", "go") {
		if next.Skip("-", "—", "–", ",", "and", "to"); next.Sees("proceed") {
			s.Cursor = next
		}
	}
	// "Option B - ITERATE"
	if next := s.Cursor; next.Take("option") && next.Take("a", "b", "c", "d", "1", "2", "3", "4") && next.Take("-", "—", "–", ":") && next.Sees("iterate", "abort") {
		next.Skip()
		s.Cursor = next
	}
	for range 3 {
		start := s.At
		value := s.Outcome()
		if value == "" && s.Refusal() {
			value = Objection
		}
		capitals := IsCapitals(s.Text[start:s.At])
		// A recommendation is as often about the code: "abort the request on timeout".
		advice := value != "PROCEED" && value != Objection && Has(s.Label, "recommendation") && !s.AboutWork() && !s.Sees("on", "once more", "again", "to")
		if value == "" || (!capitals && (advice || (!s.Marked && !linked))) {
			break
		}
		matches = append(matches, s.Match(start, value))
		s.Skip("→", "->", "=>", "to")
		if next := s.Cursor; value == Objection && next.Take("-", "—", "–") && next.Sees("iterate", "abort") {
			next.Skip()
			s.Cursor = next
		}
	}
	return matches
}

// IsCapitals reports whether text has no lower-case letter.
func IsCapitals(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= 'a' && r <= 'z' })
}
