// Package wording knows the words in which reviewers approve or ask for changes.
package wording

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// The values of a stance match.
const (
	Approve = "APPROVE"
	Changes = "CHANGES"
)

// Plain moves past words that are a stance wherever they open a statement, such
// as "LGTM" or "Request changes", and returns it. It returns "" for anything else.
func Plain(c *phrase.Cursor) string {
	switch {
	case takeRequest(c), takeDenial(c), takeConditional(c), takeVerb(c, "rejected", "rejecting", "reject", "nack"):
		return Changes
	case takeVerb(c, "approved", "approving", "approve"), TakeReady(c):
		return qualified(c)
	}
	return ""
}

// Labelled is [Plain] with the words that are a stance only after a label, such as "PASS".
func Labelled(c *phrase.Cursor) string {
	if value := Plain(c); value != "" {
		return value
	}
	switch {
	case IsReadyForMore(*c), c.Sees("clean implementation", "clean code", "clean change", "clean fix"): // praise
		return ""
	case c.Take("blocking issues", "blockers found", "critical issues", "critical vulnerabilities", "not passed", "did not pass", "does not pass", "no go", "no merge", "needs", "gaps found", "with fixes", "with changes", "action required", "partial pass", "partially approved", "fix first", "fix then", "patch is incorrect",
		"approval withheld", "approval denied", "merge blocked"),
		takeVerb(c, "failed", "fail", "blocked", "block", "blocking", "revise", "rework", "denied", "declined", "hold", "concerns", "changes", "conditional", "incorrect", "incomplete", "unsafe"):
		return Changes
	case c.Take("patch is correct", "no changes required", "no changes needed", "no blocking issues", "no blockers", "production ready", "ready for production", "ready for deployment", "ready for release", "ready for implementation", "deploy to production"),
		takeVerb(c, "looks good", "all good", "passed", "pass", "accepted", "accept", "approval", "merge", "ship", "go", "ready", "mergeable", "releasable", "release ready", "clean", "signed off", "acceptable", "cleared"):
		return qualified(c)
	}
	return ""
}

// IsReadyForMore knows "Ready for review" and "Ready for fixes", which approve nothing.
func IsReadyForMore(c phrase.Cursor) bool {
	return c.Take("ready for", "ready to") && phrase.Has(c.Ahead(24), "review", "testing", "qa", "feedback", "fix", "fixes", "rework", "revision", "remediation", "iteration", "iterate")
}

// NamesPart knows the title of one point of a review.
func NamesPart(title string) bool {
	return phrase.Has(title, "note", "finding", "comment", "item", "point")
}

// Answer reads the reply to a question such as "Ready to merge?".
func Answer(c *phrase.Cursor) string {
	switch {
	case takeVerb(c, "no", "not yet", "false", "almost", "nearly", "not quite"), c.Take("after", "once", "only"):
		return Changes
	case takeVerb(c, "yes", "true"):
		return qualified(c)
	}
	return Labelled(c)
}

// TakeReady moves past words that say that the work may be merged.
func TakeReady(c *phrase.Cursor) bool {
	return c.Take("lgtm", "looks good to me", "ship it", "good to go", "merge ready") || c.Try(func() bool {
		return c.Take("ready", "safe", "good", "ok", "okay", "fine", "clear", "cleared", "approved") && c.Take("to be", "to", "for", "-to", "_to", "_for") &&
			takeJoined(c, "merge", "merged", "merging", "ship", "land") && endsStatement(*c)
	})
}

var (
	work    = []string{"changes", "change", "revisions", "revision", "fixes", "fixing", "fix", "rework", "work", "remediation", "iteration", "corrections", "improvements", "improvement", "attention"}
	degrees = []string{"_", "-", "minor", "major", "more", "some", "significant", "substantial", "further", "immediate", "another", "a few", "small", "critical"}
)

// takeRequest knows "Request changes", "Changes requested" and "Needs work".
func takeRequest(c *phrase.Cursor) bool {
	return c.Try(func() bool {
		c.Skip(degrees...)
		if c.Take("requesting", "requested", "request", "needs", "need", "requires", "require", "return for", "returned for") {
			c.Skip(degrees...)
			return c.Take(work...)
		}
		return c.Take(work...) && takeJoined(c, "requested", "required", "needed", "are required", "are needed")
	})
}

// takeDenial knows "Not LGTM", "Do not merge" and "NOT PRODUCTION READY".
func takeDenial(c *phrase.Cursor) bool {
	return c.Try(func() bool {
		if !c.Take("do not", "don't", "cannot", "can't", "should not", "must not", "not") {
			return false
		}
		c.Skip("_", "-", "yet", "quite", "be", "production", "merge-", "safe to", "recommended for")
		return c.Take("lgtm", "ready", "approved", "approve", "approving", "accepted", "acceptable", "mergeable", "good to go") || takeVerb(c, "merged", "merge", "ship")
	})
}

// takeConditional knows "CONDITIONAL PASS", "Almost ready" and "Merge after ...".
func takeConditional(c *phrase.Cursor) bool {
	return c.Try(func() bool {
		if c.Take("conditionally", "conditional", "provisionally", "provisional", "almost", "nearly") {
			return takeJoined(c, "lgtm", "approved", "approval", "approve", "passed", "pass", "accepted", "accept", "go", "ready")
		}
		return c.Take("merge", "ship") && takeJoined(c, "after", "once", "only after", "only once")
	})
}

// qualified reads what an approval comes with. Nits leave it one, and changes do not.
func qualified(c *phrase.Cursor) string {
	end := *c
	end.Skip("_", "-", "—", "–", ",", "(")
	if !end.Take("with", "w/", "after", "pending", "modulo") {
		return Approve
	}
	clause := scan.BeforeFirst(end.Ahead(80), ".", ",", ";", ":", "(", ")", "—", "–")
	for start, stop := range phrase.Find(clause, "conditions", "condition", "changes", "change", "fixes", "fix", "revisions", "revision", "corrections", "modifications",
		"amendments", "edits", "reservations", "caveats", "concerns", "required", "critical", "blockers", "blocker") {
		if !phrase.Has(clause[:start], "no", "zero", "optional", "non blocking", "suggested") {
			c.At = end.At + stop
			return Changes
		}
	}
	return Approve
}

func takeJoined(c *phrase.Cursor, words ...string) bool {
	c.Take("_", "-")
	return c.Take(words...)
}

// takeVerb takes a word that is about the work as a whole: "Reject", but not "Reject empty names".
func takeVerb(c *phrase.Cursor, words ...string) bool {
	return c.Try(func() bool { return c.Take(words...) && endsStatement(*c) })
}

func endsStatement(c phrase.Cursor) bool {
	if c.Take("_with", "-with", "_after", "-after", "_pending", "_for", "-for", "_as", "-as") {
		return true
	}
	if dated := c; dated.Take("on") && strings.HasPrefix(strings.TrimSpace(dated.Rest()), "20") {
		return true
	}
	if object := c; object.Take("this", "it") && object.Sees("if", "once", "after", "when", "as is") {
		return true
	}
	return c.AboutWork() || c.Sees("for", "to merge", "to proceed", "after", "once", "if", "when", "but", "subject to", "provided", "assuming",
		"unless", "without", "w/", "overall", "from my", "from me", "on condition", "on the condition", "contingent", "conditionally", "modulo", "into main")
}

// Matches appends the stance that read finds in a slot, and those that follow it
// as in "APPROVE | REJECT" or "REJECTED → APPROVED". The host tells what they are.
func Matches(matches []sdk.Match, s phrase.Slot, read func(*phrase.Cursor) string) []sdk.Match {
	for range 4 {
		s.Skip("/", "[", "(", "\"", "“", "'", "strongly", "strong", "fully", "i recommend", "recommended for", "recommend", "i", "still", "now")
		start := s.At
		value := read(&s.Cursor)
		if value == "" {
			break
		}
		matches = append(matches, s.Match(start, value))
		if !s.Take("/", "|", "or", "→", "->") {
			break
		}
	}
	return matches
}

// ListsNothing reports whether a title such as "Changes required" is answered
// with "None", on its line after offset end or in the block below.
func ListsNothing(report *sdk.Report, block, end int) bool {
	c := phrase.Cursor{Text: report.Blocks[block].Text, At: end}
	if colon := strings.IndexAny(c.Ahead(32), ":?("); colon >= 0 {
		c.At += colon + 1
	}
	if c.Skip(")", "-", "—", "–"); saysNone(c) {
		return true
	}
	kind := report.Blocks[block].Kind
	isTitle := kind == sdk.Heading || kind == sdk.Title || kind == sdk.Cell || strings.HasSuffix(c.Text, ":")
	if block+1 == len(report.Blocks) {
		return false
	}
	below := &report.Blocks[block+1]
	answer := phrase.Cursor{Text: below.Text}
	foundNone := answer.Sees("no") && len(below.Text) < 64 && phrase.Has(below.Text, "found", "identified", "detected")
	return (isTitle || len(below.Text) < 16) && (saysNone(answer) || foundNone)
}

func saysNone(c phrase.Cursor) bool {
	c.Skip("(", "there are", "there were", "i found", "all")
	if c.Take("no", "0", "zero") {
		return c.AtBreak() && !c.Sees(".5", "/") || c.Sees("blocking", "blockers", "critical", "issues", "findings", "changes", "must", "required", "items", "major", "new", "found", "open", "remaining")
	}
	// Such a word can also open a complaint, as in "None of it is tested" or "Fixed prices are wrong".
	if c.Take("none", "nothing", "n/a", "false") {
		return c.AtBreak() || c.Sees(afterNone...)
	}
	if c.Take("resolved", "fixed", "addressed") {
		isCompound := strings.HasPrefix(c.Text[c.At:], "-") && c.Text[c.At-1] != ' '
		return c.AtBreak() && !isCompound || c.Sees("in", "by", "at", "with", "since", "before", "now", "already", "so far")
	}
	return c.Take("conditions met", "conditions are met", "conditions have been met") && (c.AtEnd() || c.Sees(". "))
}

// afterNone holds the words with which "None" or "Nothing" goes on to mean that a list is empty.
var afterNone = []string{
	"blocking", "blocks", "critical", "major", "serious", "significant", "new", "open", "outstanding", "required", "needed",
	"found", "were found", "identified", "detected", "noted", "observed", "spotted", "known", "i could", "stands out", "of note",
	"remain", "remains", "remaining", "left", "further", "else", "beyond", "whatsoever", "here", "currently", "so far",
	"to", "that", "at", "in this", "in the diff", "in the changed", "by", "from", "before", "this", "for this", "for now", "for me", "for merge", "on my",
}
