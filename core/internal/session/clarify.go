package session

import (
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// unjudgedCriteria returns the criteria that a turn has left unsettled. They still bind if it ended
// with a question, which the next prompt answers. Otherwise the user may have dropped them.
func unjudgedCriteria(turn record.Turn, next string) (binding, warning []record.Criterion) {
	wasJudged := turn.Approved || turn.Blocks > 0 || (turn.Heard > 0 && !turn.Idle)
	switch {
	case !record.AnyRequired(turn.Criteria):
	case turn.Inquired && turn.EndTree != "" && agrees(next, turn.Criteria): // verdict asked whether the user can do without one
		return nil, turn.Criteria
	case turn.Inquired && !isOtherTask(next, turn.Criteria):
		return turn.Criteria, nil
	case !wasJudged:
		return nil, turn.Criteria
	}
	return nil, nil
}

var (
	assent    = scan.Regexp(`(?i)^\W*(?:yes|yep|yeah|ok|okay|sure|fine|good|thanks|(?:that|it)(?:['’]s| is) (?:fine|ok|okay))\b`)
	waiver    = scan.Regexp(`(?i)^\W*\w+\W+(?:no (?:problem|worries|need)|skip|drop|leave|forget)\b[^,.;]*`)
	objection = scan.Regexp(`(?i)\b(?:but|however|though|still|anyway|no|not|must|needs?|required|criteri\w+)\b|n['’]t\b`)
)

// agrees reports whether a prompt says yes, and takes nothing of it back. It may name a criterion only to waive it.
func agrees(prompt string, criteria []record.Criterion) bool {
	rest := waiver().ReplaceAllString(prompt, "")
	return assent().MatchString(prompt) && !objection().MatchString(rest) && !speaksOf(rest, criteria)
}

// inquires reports whether a message puts a question to the user. Code holds none, and an offer of more help is none.
func inquires(message string) bool {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	question := regexp.MustCompile(`[^.!?\n]*(?:\?(?:[\s*_)]|$)|[？؟])`)
	offer := regexp.MustCompile(`(?i)\b(?:anything|what) (?:else|more|further)\b|\bany (?:\w+ )?questions\b|\b(?:I|that|this) help\b`)
	return slices.ContainsFunc(question.FindAllString(code.ReplaceAllString(message, "code"), -1), func(q string) bool {
		return !offer.MatchString(q) || strings.Contains(q, " or ")
	})
}

// speaksOf reports whether a prompt shares a word with one of the criteria.
func speaksOf(prompt string, criteria []record.Criterion) bool {
	word := regexp.MustCompile(`\pL{3,}`)
	said := slices.DeleteFunc(word.FindAllString(strings.ToLower(prompt), -1), func(w string) bool {
		return slices.Contains([]string{"the", "and", "for", "that", "with"}, w)
	})
	return slices.ContainsFunc(criteria, func(c record.Criterion) bool { return compare.Mentions(strings.ToLower(c.Text), said) })
}

// isOtherTask reports whether a prompt orders a change, and speaks of none of the criteria.
func isOtherTask(prompt string, criteria []record.Criterion) bool {
	return !speaksOf(prompt, criteria) && slices.ContainsFunc(regexp.MustCompile(`[.,;!]\s|\n`).Split(prompt, 20), func(clause string) bool {
		kind := rules.KindOf(clause)
		return kind != "" && kind != sdk.NoneTask
	})
}
