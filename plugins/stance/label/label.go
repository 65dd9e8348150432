// Package label reads a stance after its label, or as the answer to a question.
package label

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads the value beside the label, below it, or in its table row.
var Plugin = &sdk.Pattern{
	Name: "label",
	Doc:  `a labelled stance, such as "Verdict: APPROVE" or "Ready to merge? No"`,
	Kind: sdk.Stance,
	Find: find,
}

var nouns = []string{"verdict", "stance", "decision", "vote", "recommendation", "status", "state", "outcome", "result", "assessment", "conclusion",
	"disposition", "judgment", "judgement", "determination", "approval", "sign off", "signoff", "readiness", "correctness", "gate", "quality", "compliance", "review", "overall", "summary", "bottom line", "tl;dr", "go/no go", "pass/fail", "approve/reject"}

// general are the words of a label that names no topic.
var general = append([]string{"reviewer", "code", "pr", "merge", "my", "our", "the", "and", "&", "/",
	"validation", "validator", "verification", "audit", "qa", "task", "spec", "consensus", "production", "deployment", "release", "executive", "updated", "revised", "re"}, nouns...)

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Slots(report, nouns...) {
		linked := slot.Take("is", "remains")
		if (slot.Marked || linked) && report.Blocks[slot.Block].Kind != sdk.Value && namesWhole(slot.Label) {
			isCount := slot.Sees("critical issues", "blocking issues") && wording.ListsNothing(report, slot.Block, slot.At) // "Critical issues: 0"
			if !isCount {
				matches = append(matches, value(&report.Blocks[slot.Block], slot)...)
			}
		}
	}
	for i := range report.Blocks {
		if slot, ok := question(report, i); ok {
			if slot.AtEnd() && isCrossedOut(&report.Blocks[slot.Block]) {
				matches = append(matches, slot.Match(0, wording.Changes))
			}
			matches = wording.Matches(matches, slot, wording.Answer)
		}
	}
	return matches, nil
}

// value reads what follows a label. After "Verdict" alone, a cross or a traffic light says enough.
func value(b *sdk.Block, slot phrase.Slot) []sdk.Match {
	skipStruck(&slot, b)
	matches := wording.Matches(nil, slot, wording.Labelled)
	switch {
	case len(matches) > 0, !phrase.Has(slot.Label, "verdict", "spec compliance"):
		return matches
	case isCrossedOut(b):
		return []sdk.Match{slot.Match(slot.At, wording.Changes)}
	}
	return wording.Matches(nil, slot, signal)
}

func signal(c *phrase.Cursor) string {
	switch {
	case c.Take("red"):
		if c.AtBreak() {
			return wording.Changes
		}
	case c.Take("green", "ok") && c.AtEnd():
		return wording.Approve
	}
	return ""
}

// skipStruck moves past a value that the reviewer took back: "~~APPROVE~~ REJECT".
func skipStruck(slot *phrase.Slot, b *sdk.Block) {
	if slot.Skip(); len(b.Struck) > 0 && b.Struck[0].Start == slot.At {
		slot.At = b.Struck[0].End
		slot.Skip("→", "->")
	}
}

// isCrossedOut knows "Verdict: ❌" and "Ready to merge: ❌".
func isCrossedOut(b *sdk.Block) bool {
	return strings.ContainsAny(b.Emoji, "❌🚫⛔🛑") && !strings.Contains(b.Emoji, "✅") && b.Kind != sdk.Cell
}

// namesWhole tells "Review status" from "Build status". A verdict is one whatever it is on.
func namesWhole(label string) bool {
	label, _, _ = strings.Cut(strings.TrimLeft(label, "0123456789. "), " (")
	return phrase.Has(label, "verdict", "stance", "vote", "overall", "final") || phrase.Only(label, general...)
}

// question returns the place of the answer, if a block asks whether the work is ready.
func question(report *sdk.Report, i int) (phrase.Slot, bool) {
	b := &report.Blocks[i]
	end := strings.IndexAny(b.Text[:min(len(b.Text), 64)], ":?")
	if end < 0 {
		end = len(b.Text)
	}
	slot := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text, At: end}, Block: i, Label: b.Text[:end]}
	if end > 64 || b.Kind == sdk.Value || !asksIfReady(slot.Label) {
		return slot, false
	}
	standsAlone := end == len(b.Text) && b.Kind != sdk.Heading && b.Kind != sdk.Cell
	if slot.Skip("?", ":", "-", "—"); slot.AtEnd() && !standsAlone && i+1 < len(report.Blocks) {
		slot.Cursor, slot.Block = phrase.Cursor{Text: report.Blocks[i+1].Text}, i+1
	}
	return slot, true
}

func asksIfReady(label string) bool {
	c := phrase.Cursor{Text: label}
	c.Skip("is", "can", "this", "it", "the", "pr", "code", "change", "be", "we")
	if wording.IsReadyForMore(c) {
		return false
	}
	if c.Take("ready", "approved", "safe", "ok") && c.Take("to", "for", "_to", "_for") {
		return true
	}
	return phrase.Only(label, "is", "can", "this", "it", "the", "pr", "be", "we", "approved", "approve", "lgtm", "production", "mergeable", "merged", "merge", "ship", "ready") &&
		phrase.Has(label, "approved", "approve", "lgtm", "ready", "mergeable", "merged", "merge", "ship")
}
