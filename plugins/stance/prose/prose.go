// Package prose reads a stance in a sentence.
package prose

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes an approval only with the reviewer or the work as its subject.
var Plugin = &sdk.Pattern{
	Name: "prose",
	Doc:  `a sentence, such as "This is ready to merge" or "It must be fixed before merging"`,
	Kind: sdk.Stance,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	demands := slices.Collect(wording.Demands(report, "merge", "merging", "merged", "merges", "approval", "approving", "approve", "approved", "acceptance", "accepted", "landing", "lands", "land"))
	return slices.Concat(demands, conditions(report), refusals(report), approvals(report), waivers(report)), nil
}

// conditions finds what makes a merge wait: "fix it, then merge", "Conditions for approval".
func conditions(report *sdk.Report) (matches []sdk.Match) {
	for s := range wording.Spots(report, "then merge", "then approve", "then ship", "almost ready to merge", "nearly ready to merge",
		"approval is conditional", "approval is contingent", "conditions for approval", "conditions of approval", "conditions for merge", "approval conditions", "required for merge", "required for approval") {
		if (s.AboutWork() || s.Sees("on", "upon")) && s.Asks(report) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	return matches
}

func refusals(report *sdk.Report) (matches []sdk.Match) {
	for s := range wording.Spots(report, "not", "isn't", "aren't", "cannot", "can't", "don't", "won't", "wouldn't", "shouldn't", "unable to") {
		s.Skip("yet", "quite", "be", "currently", "recommend", "safe to", "ready to", "ready for", "an", "a", "comfortable")
		unready := phrase.Has(s.Text[s.Start:s.At], "ready to") && s.Sees("merge", "ship", "land")
		if !s.Take("lgtm", "mergeable", "approve", "approved", "approving", "approval", "merge", "merged", "merging", "ship", "sign off") {
			continue
		}
		if (unready || s.AboutWork() || s.Sees("this yet", "it yet", "this as", "it as", "this until", "it until")) && isAboutWork(s.Clause()) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	for s := range wording.Spots(report, "blocks", "block", "blocking", "prevents", "prevent") {
		if s.Skip("the", "this", "my"); s.Take("merge", "merging", "approval") && s.AtBreak() && s.Asks(report) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	for s := range wording.Spots(report, "request", "requesting", "changes", "fixes", "needs", "requires", "rejecting") {
		s.At = s.Start
		isStated := (isMidLine(s) || s.Start > 0 && s.Sees("requesting")) && isSubject(s.Clause())
		if isStated && wording.Plain(&s.Cursor) == wording.Changes && !wording.ListsNothing(report, s.Block, s.At) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	return matches
}

func approvals(report *sdk.Report) (matches []sdk.Match) {
	for s := range wording.Spots(report, "lgtm", "looks good", "ready", "safe", "good", "ok", "fine", "ship it", "merge ready", "approve", "approved", "approving", "recommend", "can be merged", "production ready") {
		b := &report.Blocks[s.Block]
		titlesPart := b.Kind == sdk.Heading && (b.Parent >= 0 || wording.NamesPart(s.Before))
		endsSubheading := titlesPart && strings.TrimSpace(s.Clause()) == "" // "Storage — APPROVED" is about one part
		if !isMidLine(s) || !isApprover(s) || endsSubheading {
			continue
		}
		s.At = s.Start
		value := wording.Plain(&s.Cursor)
		switch {
		case value != "":
		case s.Take("recommend") && s.Take("approval", "approving", "merging", "merge") && s.AboutWork(), s.Take("can be merged") && !s.Sees("into", "with"):
			value = wording.Approve
		case s.Take("production ready", "ready for production") && phrase.Has(s.Before, "is", "are"):
			value = wording.Approve
		}
		if value != "" {
			matches = append(matches, s.Match(s.Start, value))
		}
	}
	return matches
}

// waivers finds "None of these block the merge", but not "Nothing blocks a second writer".
func waivers(report *sdk.Report) (matches []sdk.Match) {
	for s := range wording.Spots(report, "none of these", "none of them", "nothing here", "nothing", "none") {
		if strings.EqualFold(s.Text[s.Start:s.At], "none") && !phrase.Has(s.Before, "all") {
			continue // "Style issues: none blocking" leaves room for others, and "all minor, none blocking" does not
		}
		if s.Skip("is", "are"); !s.Take("block", "blocks", "blocking", "blockers") || s.Clause() != "" || isAboutSome(s) {
			continue
		}
		if holdsUpWork(s) {
			matches = append(matches, s.Match(s.Start, wording.Approve))
		}
	}
	return matches
}

// holdsUpWork reports whether what the spot's "block" would hold up is the work, not something in the code.
func holdsUpWork(s wording.Spot) bool {
	ofFindings := phrase.Has(s.Text[s.Start:s.At], "of these", "of them")
	if ofFindings && !s.Sees("a", "an") && !phrase.Has(s.Ahead(48), "from") {
		return true
	}
	s.Skip("the", "this", "a", "for")
	return s.AtBreak() || s.Sees("merge", "merging", "approval", "release", "shipping", "landing") || s.Sees(work...)
}

// isMidLine leaves what opens a line, or follows a label, to the other patterns.
func isMidLine(s wording.Spot) bool { return s.Start > 0 && !strings.HasSuffix(s.Before, ": ") }

var (
	work   = []string{"pr", "pull request", "patch", "changes", "change", "code", "implementation", "work", "branch", "diff", "fix", "feature", "commit", "everything"}
	filler = []string{"i'm", "i'd", "i'll", "it's", "i", "we", "this", "these", "it", "the", "is", "are", "am", "be", "looks", "and", "do", "should", "must", "would", "will", "to", "have",
		"so", "but", "now", "still", "overall", "therefore", "otherwise", "then", "also", "think", "happy", "all", "hereby"}
	subjects = slices.Concat(work, filler)
)

// isSubject reports whether words are only the reviewer or the work, and their auxiliaries.
func isSubject(words string) bool { return phrase.Only(words, subjects...) }

func isAboutWork(clause string) bool { return isSubject(clause) || phrase.Has(clause, work...) }

// isAboutSome reports whether a sentence is about only a part of the work or of the findings.
func isAboutSome(s wording.Spot) bool {
	return phrase.Has(s.Before, "rest", "core", "other", "others", "remaining", "most", "some", "parts", "which", "that")
}

// isApprover also knows "The fix is small and ready to merge", and "The service is production-ready".
func isApprover(s wording.Spot) bool {
	clause := s.Clause()
	if isSubject(clause) {
		return true
	}
	if isAboutSome(s) {
		return false
	}
	for _, end := range phrase.Find(clause, "and") {
		if isSubject(clause[end:]) && (phrase.Has(s.Before, work...) || phrase.Has(clause[end:], "it", "it's", "this")) {
			return true
		}
	}
	subject, word := phrase.Cursor{Text: s.Before}, phrase.Cursor{Text: s.Text, At: s.Start}
	linked := scan.Ends(clause, " is ", " are ")
	return linked && subject.Sees("the", "this") && word.Sees("production ready", "ready to merge", "ready for merge")
}
