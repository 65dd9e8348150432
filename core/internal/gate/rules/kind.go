package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Kinds lists the kinds that a task can have.
func Kinds() []sdk.TaskKind {
	return []sdk.TaskKind{sdk.FeatureTask, sdk.FixTask, sdk.RefactorTask, sdk.RemovalTask, sdk.TestsTask, sdk.DocsTask, sdk.NoneTask}
}

// CheckKind refuses what is neither a kind nor empty.
func CheckKind(kind string) error {
	if kind == "" || slices.Contains(Kinds(), sdk.TaskKind(kind)) {
		return nil
	}
	return fmt.Errorf("unknown kind %q: use feature, fix, refactor, removal, tests, docs or none", kind)
}

// The parts of a task's first line.
const (
	label   = `^(?:\[[^\]]*\]:? *|\S+(?: #\d+)?: )*` + polite
	editing = label + `(?:add|fix|updat|writ|rewrit|improv|clarif|correct|reword|remov|delet|clean|tidy|put|run)\w* `
	prose   = `docs?|documentation|docstrings?|godoc|jsdoc|readme|changelog|\S+\.(?:md|rst)`
	remarks = `comments?|commented-out code|todos?|typos?|spelling|grammar|wording`
	tested  = `tests?|specs?|test cases?|coverage|benchmarks?|assertions?`
	upkeep  = `lint\w*(?: \w+)?|gofmt|formatting|formatter|whitespace`
)

// kindSigns are tried in order, on a task's first clause. In it " | " stands before each preposition.
var kindSigns = sync.OnceValue(func() (signs []kindSign) {
	labelled := func(names string) string { return `^\W*(?:\w+\()?(?:` + names + `)(?:[)\]:(!]| #\d)` }
	object := func(nouns string) string { return editing + `(?:[^|]* )?(?:` + nouns + `)(?:$| \|)` }
	add := func(kind sdk.TaskKind, expressions ...string) {
		signs = append(signs, kindSign{kind, regexp.MustCompile(strings.Join(expressions, "|"))})
	}
	add(sdk.DocsTask, labelled("docs?|readme"), label+`(?:document|mention|typos?)\b`, object(prose+"|"+remarks), editing+`.*\| (?:in|to|from) (?:the )?(?:`+prose+`)$`)
	add(sdk.TestsTask, labelled("tests?"), object(tested))
	add(sdk.NoneTask, labelled("chore|ci|build|style"), `(?:`+editing+`(?:the )?|`+label+`)(?:`+upkeep+`|(?:rel\w+|version) v?\d[\d.]+)$`)
	add(sdk.RefactorTask, labelled("refactor|perf"), label+`(?:refactor|rename|simplify|extract|inline|move|tidy|clean up|optimi[sz]e)\b`)
	add(sdk.RemovalTask, label+`(?:remove|delete|drop|revert)\b`)
	add(sdk.FeatureTask, labelled("feat|feature|new"), label+`(?:add|implement|support|allow)(?:s|ed)?\b`)
	add(sdk.FixTask, labelled("fix|bug"), label+`(?:fix(?:es|ed)?|handle|prevent)\b`)
	return signs
})

type kindSign struct {
	kind       sdk.TaskKind
	expression *regexp.Regexp
}

// KindOf guesses a task's kind from its first line, where that is plain English. It gives "" in doubt.
// A guess says only whether comments or tests alone can be the work, and how a proof is sought.
func KindOf(task string) sdk.TaskKind {
	if !AsksForChange(task) {
		return sdk.NoneTask
	}
	clauses := clausesOf(task)
	kind := kindOfClause(clauses[0])
	for _, clause := range clauses[1:] {
		if other := kindOfClause(clause); changesBehaviour(other) && !changesBehaviour(kind) {
			return other
		}
	}
	return kind
}

func changesBehaviour(kind sdk.TaskKind) bool { return kind == sdk.FeatureTask || kind == sdk.FixTask }

func clausesOf(task string) []string {
	line := strings.Join(strings.Fields(strings.ToLower(text.FirstLine(strings.TrimSpace(task)))), " ")
	line = regexp.MustCompile(` (in|to|for|of|on|from|about|with|when|that|so|above|explaining|describing|covering) `).ReplaceAllString(line, " | $1 ")
	return regexp.MustCompile(`[.;,] |[.!?]$| (?:and|then) | \(#`).Split(strings.ReplaceAll(line, "`", ""), -1)
}

func kindOfClause(clause string) sdk.TaskKind {
	for _, sign := range kindSigns() {
		if sign.expression.MatchString(clause) {
			return sign.kind
		}
	}
	return ""
}

const polite = `(?:(?:please|just|now|also|then|only|can you|could you|would you|let's|go ahead and) )*`

const verbs = `fix|implement|add|create|write|build|update|change|modify|edit|refactor|remove|delete|rename|correct|apply|address|resolve|repair|patch|make|improve|migrate|replace|rewrite|generate|document|convert|port|upgrade|move|handle|optimi[sz]e|clean|get|do (?:it|so|that)|carry|execute`

var (
	requestToRead = scan.Regexp(`^` + polite + `(?:(?:review|explain|plan|describe|summari[sz]e|analy[sz]e|investigate|audit|assess|evaluate|compare|outline)( (?:the|this|these|that|my|our|a|an|all|how|why|what|whether|where|which|to me)\b)?(?: |:|$)` +
		`|(?:what|why|how|where|which|who|is|are|does|did)\b.*\?$|(?:tell|show) me\b|(?:run|re-?run) (?:the|all) tests\b|(?:commit|push)(?: (?:it|this|that|the|these|my|our|your|all|everything|and)\b|\.?$))`)
	// "Review page crashes" is a bug report, not a request for a review.
	bugReport     = scan.Regexp(`\b(?:crash(?:es)?|fails?|returns?|throws?|hangs?|shows?|broken|wrong|missing|should|must|needs?|does not|doesn't)\b`)
	orderToChange = scan.Regexp(`(?:^|[.;:,!?\n] *(?:[-*] |\d+[.)] )?|\b(?:and|then|also|please) )` + polite + `(?:` + verbs + `)\b`)
	handsOff      = scan.Regexp(`\b(?:(?:do not|don't|without) (?:chang|modif|edit|touch)\w* (?:anything|any (?:files?|code)|the code)|(?:make )?no (?:code )?changes(?: (?:are )?(?:needed|required))?)(?:[.,;!]|$)`)
)

// AsksForChange is false only for a task that plainly asks for no change to the
// tree, such as a review, an explanation or a plan.
func AsksForChange(task string) bool {
	task = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(task, "\u00a0", " ")))
	if orderToChange().MatchString(handsOff().ReplaceAllString(task, ".")) {
		return true
	}
	m := requestToRead().FindStringSubmatch(task)
	if m == nil {
		return !handsOff().MatchString(task)
	}
	return m[1] == "" && !strings.HasSuffix(task, "?") && len(strings.Fields(m[0])) == 1 && bugReport().MatchString(task)
}
