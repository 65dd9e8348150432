// Package keyword reads a decision from the speaker's own words.
package keyword

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin wants the speaker or the work as the subject: "the loop will iterate" decides nothing.
var Plugin = &sdk.Pattern{
	Name: "keyword",
	Doc:  `a plain statement, such as "We should proceed" or "Do not proceed"`,
	Kind: sdk.Decision,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for w := range phrase.Words(report, "changes requested", "request changes", "requesting changes", "reject", "rejecting", "rejected") {
		if isDemand(w.Text[subjectStart(w.Text, w.Start):w.Start], w.Cursor, w.Start) {
			matches = append(matches, w.Match(w.Start, phrase.Objection))
		}
	}
	for w := range phrase.Words(report, "proceed", "iterate", "abort", "proceeding", "iterating", "aborting", "merge", "merged", "merging", "approve", "ship") {
		from := subjectStart(w.Text, w.Start)
		subject, word := strings.TrimSpace(w.Text[from:w.Start]), strings.ToUpper(w.Text[w.Start:w.At])
		switch {
		case !isOwn(subject):
		case isNegative(subject):
			if word[0] == 'P' || (!isCautious(word) && w.AboutWork() && !phrase.Only(subject, "not")) {
				matches = append(matches, w.Match(from, phrase.Objection))
			}
		case report.Blocks[w.Block].Kind == sdk.Value, subject == "" && isFieldValue(w.Text[:w.Start]):
		default:
			w.Label = subject
			if value := decided(w.Slot, word); value != "" {
				matches = append(matches, w.Match(w.Start, value))
			}
		}
	}
	return matches, nil
}

// subjectStart returns where the clause of the verb at offset at begins.
func subjectStart(text string, at int) int {
	from := phrase.ClauseStart(text, at)
	clause := text[from:at]
	start := from
	for _, end := range phrase.Find(clause, "so", "but", "and") {
		start = from + end
	}
	for start < at && text[start] == ' ' {
		start++
	}
	return start
}

// isOwn reports whether the words before a verb are only the speaker, the work and their auxiliaries.
func isOwn(words string) bool {
	return phrase.Only(words, "i'd say", "i say", "i'm", "i'd", "i'll", "we're", "we'd", "we'll", "let's", "it's", "i", "we", "you", "it", "this", "that", "the", "these", "let us",
		"team", "work", "changes", "change", "patch", "pr", "task", "implementation",
		"can't", "don't", "won't", "shouldn't", "mustn't", "wouldn't", "isn't", "cannot", "not", "unsafe", "unable", "against", "never", "under no circumstances",
		"should", "can", "may", "must", "will", "would", "do", "have", "need", "needs", "ought", "am", "is", "are", "be", "to",
		"recommend", "suggest", "advise", "vote", "make that", "think", "believe", "decided", "choose", "going with", "go with", "right call",
		"safe", "safely", "ready", "good", "fine", "ok", "okay", "clear", "happy", "best", "approved", "go ahead and",
		"please", "now", "yet", "then", "therefore", "definitely", "strongly", "still", "actually")
}

// isFieldValue knows the verb of "On timeout: abort", which its label explains.
func isFieldValue(before string) bool {
	label, ok := strings.CutSuffix(before, ": ")
	return ok && !phrase.Has(label[phrase.ClauseStart(label, len(label)):], "correction", "update", "recommend", "action", "next", "summary", "bottom line", "short")
}

// isDemand knows "I am requesting changes", and "Changes requested." as a line's first sentence.
func isDemand(subject string, after phrase.Cursor, start int) bool {
	if start == 0 {
		return after.Sees(".", "—", "- ") && after.Text[0] < 'a'
	}
	return phrase.Has(subject, "i") && isOwn(subject) && !isNegative(subject) && after.AboutWork()
}

func isNegative(words string) bool {
	return phrase.Has(words, "not", "cannot", "can't", "don't", "won't", "shouldn't", "mustn't", "wouldn't", "isn't", "unsafe", "unable", "against", "never", "no circumstances")
}

func isCautious(word string) bool {
	return scan.Starts(word, "ITERAT", "ABORT")
}

// decided returns the decision that a verb states. Narration, such as "I will
// proceed to run the tests", states none.
func decided(s phrase.Slot, word string) string {
	if stem, ok := strings.CutSuffix(word, "ING"); ok {
		if !phrase.Has(s.Label, "recommend", "suggest", "advise") {
			return ""
		}
		word = strings.Replace(stem, "ITERAT", "ITERATE", 1)
	}
	if s.Sees("()", "_", "over", "through", "by", "as follows") {
		return ""
	}
	switch word {
	case "PROCEED":
		if phrase.Has(s.Label, "i'll", "i will", "i may") || strings.EqualFold(s.Label, "to") {
			return ""
		}
		narrated := phrase.Has(s.Label, "we'll", "we will", "now") || phrase.Only(s.Label, "i", "can", "let's", "need", "to")
		standsAlone := s.AtBreak() && !s.Sees(":")
		if standsAlone || (s.Label != "" && !narrated) || s.Sees("with the merge", "with deployment", "to merge", "once", "if") {
			return word
		}
	case "ITERATE", "ABORT":
		if s.AboutWork() || (word == "ITERATE" && s.Sees("on", "again", "once", "further", "one more", "before", "to")) {
			return word
		}
	}
	return ""
}
