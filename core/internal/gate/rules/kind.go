package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/text"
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
