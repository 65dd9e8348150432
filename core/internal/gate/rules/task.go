package rules

import (
	"regexp"
	"strings"
	"sync"
)

const polite = `(?:(?:please|just|now|also|then|only|can you|could you|would you|let's|go ahead and) )*`

type taskWords struct{ reading, report, order, handsOff *regexp.Regexp }

var taskExpressions = sync.OnceValue(func() taskWords {
	re := regexp.MustCompile
	const verbs = `fix|implement|add|create|write|build|update|change|modify|edit|refactor|remove|delete|rename|correct|apply|address|resolve|repair|patch|make|improve|migrate|replace|rewrite|generate|document|convert|port|upgrade|move|handle|optimi[sz]e|clean|get|do (?:it|so|that)|carry|execute`
	return taskWords{
		reading: re(`^` + polite + `(?:(?:review|explain|plan|describe|summari[sz]e|analy[sz]e|investigate|audit|assess|evaluate|compare|outline)( (?:the|this|these|that|my|our|a|an|all|how|why|what|whether|where|which|to me)\b)?(?: |:|$)` +
			`|(?:what|why|how|where|which|who|is|are|does|did)\b.*\?$|(?:tell|show) me\b|(?:run|re-?run) (?:the|all) tests\b|(?:commit|push)(?: (?:it|this|that|the|these|my|our|your|all|everything|and)\b|\.?$))`),
		// "Review page crashes" is a bug report, not a request for a review.
		report:   re(`\b(?:crash(?:es)?|fails?|returns?|throws?|hangs?|shows?|broken|wrong|missing|should|must|needs?|does not|doesn't)\b`),
		order:    re(`(?:^|[.;:,!?\n] *(?:[-*] |\d+[.)] )?|\b(?:and|then|also|please) )` + polite + `(?:` + verbs + `)\b`),
		handsOff: re(`\b(?:(?:do not|don't|without) (?:chang|modif|edit|touch)\w* (?:anything|any (?:files?|code)|the code)|(?:make )?no (?:code )?changes(?: (?:are )?(?:needed|required))?)(?:[.,;!]|$)`),
	}
})

// AsksForChange is false only for a task that plainly asks for no change to the
// tree, such as a review, an explanation or a plan.
func AsksForChange(task string) bool {
	e := taskExpressions()
	task = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(task, "\u00a0", " ")))
	if e.order.MatchString(e.handsOff.ReplaceAllString(task, ".")) {
		return true
	}
	m := e.reading.FindStringSubmatch(task)
	if m == nil {
		return !e.handsOff.MatchString(task)
	}
	return m[1] == "" && !strings.HasSuffix(task, "?") && len(strings.Fields(m[0])) == 1 && e.report.MatchString(task)
}
