package session

import (
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/sdk"
)

// unjudgedCriteria returns the criteria that a turn has left unsettled. They still bind if it ended
// with a question, which the next prompt answers. Otherwise the user may have dropped them.
func unjudgedCriteria(turn record.Turn, next string) (binding, warning []record.Criterion) {
	wasJudged := turn.Approved || turn.Blocks > 0 || (turn.Heard > 0 && !turn.Idle)
	switch {
	case !record.AnyRequired(turn.Criteria):
	case turn.Inquired && turn.EndTree != "" && agrees(next): // verdict asked whether the user can do without one
		return nil, turn.Criteria
	case turn.Inquired && !isOtherTask(next, turn.Criteria):
		return turn.Criteria, nil
	case !wasJudged:
		return nil, turn.Criteria
	}
	return nil, nil
}

func agrees(prompt string) bool {
	return regexp.MustCompile(`(?i)^\W*(?:yes|yep|yeah|ok|okay|sure|fine|good|thanks|(?:that|it)(?:['’]s| is) (?:fine|ok|okay))\b`).MatchString(prompt)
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

// isOtherTask reports whether a prompt orders a change, and speaks of none of the criteria.
func isOtherTask(prompt string, criteria []record.Criterion) bool {
	word := regexp.MustCompile(`\pL{3,}`)
	said := slices.DeleteFunc(word.FindAllString(strings.ToLower(prompt), -1), func(w string) bool {
		return slices.Contains([]string{"the", "and", "for", "that", "with"}, w)
	})
	for _, c := range criteria {
		if slices.ContainsFunc(word.FindAllString(strings.ToLower(c.Text), -1), func(w string) bool { return slices.Contains(said, w) }) {
			return false
		}
	}
	return slices.ContainsFunc(regexp.MustCompile(`[.,;!]\s|\n`).Split(prompt, 20), func(clause string) bool {
		kind := rules.KindOf(clause)
		return kind != "" && kind != sdk.NoneTask
	})
}
