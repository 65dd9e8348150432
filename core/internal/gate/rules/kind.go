package rules

import (
	"cmp"
	"fmt"
	"path"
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

// vocabulary maps words to the kind that they point to.
type vocabulary map[string]sdk.TaskKind

func newVocabulary(lists map[sdk.TaskKind]string) vocabulary {
	v := vocabulary{}
	for kind, words := range lists {
		for word := range strings.FieldsSeq(words) {
			v[word] = kind
		}
	}
	return v
}

// verb looks a word up in any tense.
func (v vocabulary) verb(word string) (sdk.TaskKind, bool) {
	for _, ending := range [][2]string{{"", ""}, {"s", ""}, {"es", ""}, {"d", ""}, {"ed", ""}, {"ped", ""}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}} {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok {
			if kind, known := v[stem+ending[1]]; known {
				return kind, true
			}
		}
	}
	return "", false
}

type kindWords struct {
	labels, verbs, objects, behaviours vocabulary
	label, clause, phrase, aside       *regexp.Regexp
}

var kindVocabulary = sync.OnceValue(func() kindWords {
	return kindWords{
		labels: newVocabulary(map[sdk.TaskKind]string{
			sdk.FeatureTask: "feat feature new enh", sdk.FixTask: "fix bug bugfix hotfix", sdk.RefactorTask: "refactor perf style cleanup",
			sdk.RemovalTask: "revert", sdk.TestsTask: "test tests tst", sdk.DocsTask: "doc docs readme changelog",
			sdk.NoneTask: "chore ci build deps release meta",
		}),
		verbs: newVocabulary(map[sdk.TaskKind]string{
			sdk.FeatureTask:  "add implement support introduce create allow expose accept recognize recognise",
			sdk.FixTask:      "fix repair correct resolve prevent handle enforce reject raise throw return preserve escape validate avoid ensure",
			sdk.RefactorTask: "refactor rename simplify extract inline restructure reorganize reorganise deduplicate tidy optimize optimise",
			sdk.RemovalTask:  "remove delete drop revert",
			sdk.TestsTask:    "test cover",
			sdk.DocsTask:     "document",
			sdk.NoneTask:     "bump release",
			"":               "update improve write change make move use clean rewrite extend increase clarify reword replace",
		}),
		behaviours: newVocabulary(map[sdk.TaskKind]string{"": "implement support allow expose prevent handle"}),
		objects: newVocabulary(map[sdk.TaskKind]string{
			sdk.DocsTask:  "doc docs documentation docstring docstrings godoc jsdoc readme changelog typo typos spelling grammar wording comment comments badge badges example examples license licence",
			sdk.TestsTask: "test tests testcase testcases spec specs coverage benchmark benchmarks fuzzer",
			sdk.NoneTask:  "ci workflow workflows lint linter linters linting formatting whitespace typehints",
		}),
		label:  regexp.MustCompile(`^(?:\[([^\]]*)\]:? *|([\w./-]+)(?: #\d+)?(?:\(([^)]*)\))?!?: +)`),
		clause: regexp.MustCompile(`[.;,]\s+|\s+(?:and|then|&)\s+`),
		phrase: regexp.MustCompile(`\s+(?:in|to|for|of|on|from|about|with|when|that|which|so|by|into|explaining|describing|covering|showing)\s+|\s+\(`),
		aside: regexp.MustCompile(`\b(?:(?:unit)?test(?:s|ing|ed|_\w+)?|\w+_test|example\w*|benchmarks?|lint\w*|formatting|ci|github|codeql|` +
			`readme|docs?|docstrings?|document\w*|changelog|section|paragraph|guide|tutorial|instructions|` +
			`authors?|contributors|licen[cs]e|copyright|\w+\.(?:md|rst))\b`),
	}
})

// KindOf reads a task's kind from its first line, where that is plain. It gives "" in doubt.
func KindOf(task string) sdk.TaskKind {
	if task = strings.TrimSpace(task); task == "" {
		return ""
	} else if !AsksForChange(task) {
		return sdk.NoneTask
	}
	words := kindVocabulary()
	line := strings.ToLower(text.FirstLine(task))
	var labelled, scope sdk.TaskKind
	for m := words.label.FindStringSubmatch(line); m != nil; m = words.label.FindStringSubmatch(line) {
		labelled, scope = cmp.Or(labelled, words.labels[m[1]+m[2]]), cmp.Or(scope, words.objects[m[3]], words.labels[m[3]])
		line = line[len(m[0]):]
	}
	kind := words.ofClauses(line)
	switch isAside := func(k sdk.TaskKind) bool { return k != "" && !OwesProof(k) }; {
	case isAside(scope):
		return scope
	case isAside(labelled) || labelled == "":
		return cmp.Or(labelled, kind)
	case isAside(kind): // "fix: typo", "feat: remove the old API"
		return kind
	case labelled == sdk.FixTask && kind == "": // "fix: lint violations" reads as "fix lint violations"
		return words.ofClause("fix " + line)
	}
	return labelled
}

// ofClauses takes the first clause's kind, unless a later one asks for work of another sort.
func (w kindWords) ofClauses(line string) sdk.TaskKind {
	clauses := w.clause.Split(line, -1)
	kind := w.ofClause(clauses[0])
	for _, clause := range clauses[1:] {
		other := w.ofClause(clause)
		isBeside := other == "" || other == sdk.TestsTask || other == sdk.DocsTask || other == sdk.NoneTask
		addsBehaviour := func(k sdk.TaskKind) bool { return k == sdk.FeatureTask || k == sdk.FixTask }
		isAlike := other == kind || (addsBehaviour(kind) && addsBehaviour(other))
		if !isBeside && !isAlike {
			return ""
		}
	}
	return kind
}

// ofClause goes by the verb, unless the object is docs, tests or upkeep.
func (w kindWords) ofClause(clause string) sdk.TaskKind {
	for _, polite := range []string{"can you ", "could you ", "please ", "pls ", "we need to ", "i want to ", "now ", "also ", "properly ", "correctly "} {
		clause = strings.TrimPrefix(clause, polite)
	}
	first, rest, _ := strings.Cut(strings.TrimRight(clause, ".!? "), " ")
	verb, known := w.verbs.verb(first)
	object := w.objectOf(rest)
	switch {
	case first == "make" && strings.HasSuffix(rest, " pass"):
		return sdk.FixTask
	case !known || (verb == sdk.TestsTask && first != "test" && first != "cover"):
		return ""
	case w.isOfBehaviour(first):
		return verb // "support comments", "handle whitespace"
	case object == sdk.TestsTask && verb == sdk.FixTask:
		return "" // by mending the code, or the test
	case object != "" && (verb != sdk.RemovalTask || object != sdk.NoneTask):
		return object
	case verb != sdk.RemovalTask && w.aside.MatchString(strings.Split(rest, " with ")[0]):
		return "" // it may be about them after all, and a wrong kind refuses honest work
	}
	return verb
}

func (w kindWords) isOfBehaviour(word string) bool {
	_, known := w.behaviours.verb(word)
	return known
}

// objectOf looks at the last word of the object, and of the place that it is in or goes to.
// So "a typo in the parser" and "a note to the docs" are docs, and "comment parsing" is not.
func (w kindWords) objectOf(words string) sdk.TaskKind {
	compounds := strings.NewReplacer("`", "", "test case", "test", "test suite", "test", "unittest", "test", "type hints", "typehints", "type annotations", "typehints")
	head := func(phrase string) sdk.TaskKind {
		fields := strings.Fields(compounds.Replace(phrase))
		if len(fields) == 0 {
			return ""
		}
		last := strings.Trim(fields[len(fields)-1], `."')`)
		if extension := path.Ext(last); extension == ".md" || extension == ".rst" {
			return sdk.DocsTask
		}
		return w.objects[last]
	}
	phrases, links := w.phrase.Split(words, -1), w.phrase.FindAllString(words, -1)
	if kind := head(phrases[0]); kind != "" {
		return kind
	}
	for i, link := range links {
		// A product may have comments, workflows or examples too, so a place must be plainer than an object.
		place := strings.TrimPrefix(phrases[i+1], "the ")
		isPlain := (!strings.Contains(place, " ") && w.aside.MatchString(place)) || strings.HasSuffix(place, ".md")
		if link = strings.TrimSpace(link); (link == "in" || link == "to" || link == "from") && isPlain && head(place) != "" {
			return head(phrases[i+1])
		}
	}
	return ""
}
