package phrase

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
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
	word := c.Text[start:end.At]
	isName := end.inWord() || end.Ahead(2) == "()" || end.joins("_.-", ascii.IsLetter) && !end.Sees("_with", "-with")
	if isName || lower(word[0]) == 'i' && end.Sees("over", "through", "across") {
		return ""
	}
	*c = end
	return strings.ToUpper(word)
}

// Refusal moves past words that turn the work down, and reports whether it did.
// Advice on the code, such as "reject empty names" or "fail fast", is no refusal.
func (c *Cursor) Refusal() bool {
	return c.Try(func() bool {
		if c.Take("do not", "don't", "cannot", "can't", "should not", "must not", "not ready to", "not safe to", "not to", "not") {
			c.Take("_", "-", "yet")
			return c.Take("proceed", "merge", "ship", "approved", "approve", "accepted", "ready", "mergeable")
		}
		return c.Take("request changes", "requesting changes", "requested changes", "changes requested", "changes required", "changes needed",
			"needs changes", "needs work", "needs more work", "needs revision", "needs fixes", "needs rework", "needs iteration", "needs another iteration", "needs another round",
			"requires changes", "revision required", "no go") ||
			c.Take("rejected", "reject", "failed", "fails", "fail", "blocked", "block", "revise", "denied") && c.AboutWork()
	})
}

// AboutWork reports whether the verb before the cursor has the work as a whole
// for its object, or has none.
func (c *Cursor) AboutWork() bool {
	if c.joins("-_", ascii.IsLetter) {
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
	s.skipPreamble()
	for range 3 {
		s.Skip()
		start := s.At
		value := s.Outcome()
		if value == "" && s.Refusal() {
			value = Objection
		}
		// A recommendation is as often about the code: "abort the request on timeout".
		isCautious := value == "ITERATE" || value == "ABORT"
		isAdvice := isCautious && Has(s.Label, "recommendation") && !s.AboutWork() && !s.Sees("on", "once more", "again", "to")
		isTied := (s.Marked || linked) && !isAdvice
		if value == "" || !isTied && !scan.IsCapitals(s.Text[start:s.At]) {
			break
		}
		matches = append(matches, s.Match(start, value))
		s.Skip("→", "->", "=>", "to")
		if value == Objection {
			s.Try(s.takeDashBeforeCaution)
		}
	}
	return matches
}

// skipPreamble moves to the decision in "APPROVED - proceed to phase 2" and "Option B - ITERATE".
func (c *Cursor) skipPreamble() {
	c.Try(func() bool {
		if c.Take("approved", "approve", "go") {
			c.Skip("-", "—", "–", ",", "and", "to")
			return c.Sees("proceed")
		}
		return c.Take("option") && c.Take("a", "b", "c", "d", "1", "2", "3", "4") && c.takeDashBeforeCaution()
	})
}

func (c *Cursor) takeDashBeforeCaution() bool {
	return c.Take("-", "—", "–", ":") && c.Sees("iterate", "abort")
}
