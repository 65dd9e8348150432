// Package claims finds what an implementer says that it did. It does no I/O.
package claims

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/sdk"
)

// Kind is what a claim is about.
type Kind int

// Work is a general "done" or "fixed".
const (
	TestsPass Kind = iota
	TestsAdded
	FileChanged
	Work
)

// Claim is one statement.
type Claim struct {
	Kind  Kind
	Line  int
	Text  string
	All   bool   // TestsPass: it says that none fails
	Count int    // TestsPass: how many pass; TestsAdded: how many; -1 if it does not say
	Path  string // FileChanged
}

// most bounds the claims of one report.
const most = 100

type expressions struct{ tests, added, counted, verb, list, work, hedge, clause *regexp.Regexp }

var compiled = sync.OnceValue(func() expressions {
	re := regexp.MustCompile
	const verbs = `modified|updated|changed|edited|created|added|fixed|patched|wrote|rewrote|refactored|implemented|deleted|removed`
	return expressions{
		tests:   re(`(?i)\b(all )?(?:of )?(?:the )?(?:(\d+)(?:/\d+)? )?(?:(?:unit|existing|new) )?(?:tests?|test suite|suite) (?:(?:are|is|all|now|still) )*(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b(?:: (\d+))?`),
		added:   re(`(?i)\b((?:added|wrote|written|created) (?:(\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten) )?(?:(?:new|more|additional|unit|regression|integration) )*tests?(?: cases?)?)(?:$|[,:)]| (?:for|to|in|that|covering|which|and|\())`),
		counted: re(`(?i)\b(\d+) (?:passed|passing)\b`),
		verb:    re(`(?i)\b(?:` + verbs + `)\b`),
		list:    re(`(?i)^(?:deliverables|changes(?: made)?|files[ _]?(?:` + verbs + `)?|(?:` + verbs + `)[ _]?files)\b`),
		work:    re(`(?i)(?:^(?:all |successfully )?|\bI(?:'ve| have)? (?:also |just |now |successfully )*|\b(?:is|are|been|it's|that's) (?:now |all |fully )*)(?:done|finished|completed?|resolved|ready|` + verbs + `)\b|\b(?:now works?|works now|should now)\b`),
		hedge:   re(`(?i)\b(?:not|no|never|nothing|cannot|unable|if|once|until|unless|whether|will|would|could|to (?:make|get)|before|ensure)\b|n['’]t\b|\?$`),
		clause:  re(`[.!;](?:\s+|$)|,? but |\n`),
	}
})

// Find lists the claims in an agent's answer. Code, quotations, questions,
// negations and plans make none.
func Find(text string) []Claim {
	report, err := document.Parse(text)
	if err != nil {
		return nil
	}
	var claims []Claim
	for _, b := range report.Blocks {
		if b.Kind == sdk.Code || b.Quoted || b.Aside || b.Unchecked || b.Text == "" || len(claims) >= most {
			continue
		}
		listed := compiled().list.MatchString(b.Label) || (b.Kind != sdk.Line && b.Parent >= 0 &&
			compiled().list.MatchString(report.Blocks[b.Parent].Text+report.Blocks[b.Parent].Label))
		for _, clause := range compiled().clause.Split(b.Text, most) {
			if !compiled().hedge.MatchString(clause) {
				claims = append(claims, inClause(clause, b.Line, listed)...)
			}
		}
	}
	return claims[:min(len(claims), most)]
}

func inClause(clause string, line int, listed bool) (claims []Claim) {
	e := compiled()
	if m := e.tests.FindStringSubmatch(clause); m != nil {
		count := number(m[2] + m[3])
		claims = append(claims, Claim{Kind: TestsPass, Line: line, Text: m[0], Count: count, All: m[1] != "" || count < 0})
	} else if m := e.counted.FindStringSubmatch(clause); m != nil {
		claims = append(claims, Claim{Kind: TestsPass, Line: line, Text: m[0], Count: number(m[1])})
	}
	if m := e.added.FindStringSubmatch(clause); m != nil {
		words := strings.Fields("zero one two three four five six seven eight nine ten")
		count := max(number(m[2]), slices.Index(words, strings.ToLower(m[2])))
		claims = append(claims, Claim{Kind: TestsAdded, Line: line, Text: m[1], Count: count})
	}
	if at := e.verb.FindStringIndex(clause); at != nil || listed || e.list.MatchString(clause) {
		rest := clause
		if at != nil && !listed {
			rest = clause[at[1]:]
		}
		for _, file := range files(rest) {
			claims = append(claims, Claim{Kind: FileChanged, Line: line, Text: "changed " + file, Path: file})
		}
	}
	if m := e.work.FindString(clause); m != "" {
		claims = append(claims, Claim{Kind: Work, Line: line, Text: m})
	}
	return claims
}

func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return -1
	}
	return n
}

// files returns the paths that a verb applies to: those before any word that
// turns to something else, as in "updated a.go to match b.go".
func files(text string) (paths []string) {
	extensions := strings.Fields(".go .py .js .jsx .mjs .cjs .ts .tsx .rs .java .kt .rb .c .h .cc .cpp .cs .php .swift .sh .sql .md .txt .json .yaml .yml .toml .hcl .html .css .proto")
	for word := range strings.FieldsSeq(text) {
		if slices.Contains([]string{"to", "so", "like", "from", "because", "as", "which", "that", "for", "by"}, word) && len(paths) > 0 {
			break
		}
		word, _, _ = strings.Cut(strings.Trim(word, `"'(),:`), ":")
		if slices.Contains(extensions, path.Ext(word)) && len(word) > len(path.Ext(word)) && !strings.EqualFold(word, "node.js") && len(paths) < most {
			paths = append(paths, path.Clean(word))
		}
	}
	return paths
}
