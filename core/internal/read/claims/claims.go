// Package claims finds what an implementer says that it did. It does no I/O.
package claims

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Kind is what a claim is about.
type Kind int

// Work is a general "done" or "fixed". Edited says that the agent itself changed code, as in
// "I fixed it" or "Added the check", and always comes with a claim of Work.
// SameBehaviour says, with no exception, that the code does what it did before.
const (
	TestsPass Kind = iota
	TestsAdded
	FileChanged
	Work
	Edited
	SameBehaviour
	LintClean  // Names is the tool, and the Scope is New if only new diagnostics are denied
	TypesClean // likewise
	OldFailure // a test failed before the work too; Names may name it
)

// IsOfWork reports whether a claim of this kind says that something was done.
func (k Kind) IsOfWork() bool { return k <= Edited }

// Claim is one statement.
type Claim struct {
	Kind  Kind
	Line  int
	Text  string
	All   bool   // TestsPass: it says that none fails
	Count int    // TestsPass: how many pass; TestsAdded: how many; -1 if it does not say
	Path  string // FileChanged

	// These are for TestsPass. Names is free text, since only a run knows what its tests are called.
	Scope   Scope
	Names   string
	Unnamed int
	// Elsewhere says that Names is gathered from the whole report, so it may also name tests that pass.
	Elsewhere bool
}

// These bound the claims of one report, and how much of it is read.
const most, mostClauses = 100, 20_000

const (
	neutral = `modified|updated|changed|edited|created|added|wrote|rewrote|refactored|implemented|deleted|removed`
	verbs   = neutral + `|fixed|patched`
	edits   = verbs + `|renamed|replaced|corrected|extracted|simplified|reworked`
	speaker = `^(?:all |successfully )?|\b(?:I|we)(?:['’]ve| have)? (?:also |just |now |successfully )*`
	chores  = `branch(?:es)?|commits?|tags?|stash|worktrees?|remote|PR|pull request|issue|ticket|release|plan|summary|todo list|cache|node_modules|artifacts|temp(?:orary)?`
)

var (
	addedRe     = scan.Regexp(`(?i)\b((?:added|wrote|written|created) (?:(\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten) )?(?:(?:new|more|additional|unit|regression|integration) )*tests?(?: cases?)?)(?:$|[,:)]| (?:for|to|in|that|covering|which|and|\())`)
	verbRe      = scan.Regexp(`(?i)\b(?:` + verbs + `)\b`)
	listRe      = scan.Regexp(`(?i)^(?:deliverables|changes(?: made)?|files[ _]?(?:` + verbs + `)?|(?:` + verbs + `)[ _]?files)\b`)
	workRe      = scan.Regexp(`(?i)(?:` + speaker + `|\b(?:is|are|been|it's|that's) (?:now |all |fully )*)(?:done|finished|completed?|resolved|ready|` + verbs + `)\b|\b(?:now works?|works now|should now)\b|^criterion \d+:`)
	editedRe    = scan.Regexp(`(?i)(?:` + speaker + `|(\band (?:then |also )?))(` + edits + `)(?:$|[ :,])`)
	ownRe       = scan.Regexp(`(?i)^(?:I|we|\w+ed)\b`)
	choreRe     = scan.Regexp(`(?i)^added (?:an? |the )?(?:git )?(?:remote|worktree|tag v)|^\w+ and (?:switched|checked out|pushed)\b|^(?:created|deleted|removed|updated|wrote|renamed|changed) (?:(?:an?|the|your) )?(?:\S+ )?(?:` + chores + `)\b|\b(?:earlier|previously|already|(?:last|previous) turn|(?:to|on) the (?:PR|pull request|issue|index|commit|staging area))\b`)
	describedRe = scan.Regexp(`(?i)(?:\S+ ){1,2}\(?(?:` + neutral + `)(?: \w+ly)? (?:in|inside|by|to|from|as|at|on|with|via|using|through|when|whenever)\b`)
	recentRe    = scan.Regexp(`(?i)\b(?:I|we|now|been|was|were|have|has)\b`)
	sameRe      = scan.Regexp(`(?i)(?:^|, |: | and | with )((?:there (?:is|are) )?no (?:behaviou?r(?:al)?|functional) changes?|(?:the )?behaviou?r (?:is |stays |remains )?(?:unchanged|the same|identical))(?: pls| please)?(?:$| and |, (?:all|the|tests)\b)`)
	qualifierRe = scan.Regexp(`(?i)\b(?:with|without|when|if|unless|for|otherwise|default|else|others?|apart|except|beyond|aside|existing)\b`)
	hedgeRe     = scan.Regexp(`(?i)\b(?:not|no|never|nothing|cannot|unable|if|once|until|unless|whether|will|would|could|to (?:make|get)|before|ensure)\b|n['’]t\b|\?$`)
	sentenceRe  = scan.Regexp(`[.!;](?:\s+|$)|\n`)
	butRe       = scan.Regexp(`,? but `)
)

// Find lists the claims in an agent's answer. Code, quotations, questions,
// negations and plans make none.
func Find(text string) []Claim {
	report, err := document.Parse(text)
	if err != nil {
		return nil
	}
	var all []clause
	var admitted []string
	for _, b := range report.Blocks {
		isOwn := b.Kind != sdk.Code && !b.Quoted && !b.Aside
		if !isOwn || b.Unchecked || b.Text == "" {
			continue
		}
		listed := listRe().MatchString(b.Label) || (b.Kind != sdk.Line && b.Parent >= 0 &&
			listRe().MatchString(report.Blocks[b.Parent].Text+report.Blocks[b.Parent].Label))
		for _, sentence := range sentenceRe().Split(b.Text, most) {
			parts := append(butRe().Split(allButRe().ReplaceAllString(sentence, "$1 except "), most), "")
			for i, part := range parts[:len(parts)-1] {
				all = append(all, clause{text: part, but: parts[i+1], line: b.Line, listed: listed})
				if len(admitted) < most && failureRe().MatchString(part) {
					admitted = append(admitted, part)
				}
			}
		}
		if len(all) >= mostClauses {
			break
		}
	}
	var claims []Claim
	failures := strings.Join(admitted, "; ")
	for _, c := range all {
		for _, claim := range slices.Concat(passing(c.text, c.but, failures), changes(c), besideTests(c)) {
			claim.Line = c.line
			claims = append(claims, claim)
		}
	}
	return claims[:min(len(claims), most)]
}

// clause is a sentence, or its part on one side of a "but".
type clause struct {
	text, but string // but is the part that follows
	line      int
	listed    bool // it is in a list of changed files
}

// changes finds what a clause says was done.
func changes(c clause) (claims []Claim) {
	if m := sameRe().FindStringSubmatch(c.text); m != nil && c.but == "" && !qualifierRe().MatchString(strings.Replace(c.text, m[0], " ", 1)) {
		claims = append(claims, Claim{Kind: SameBehaviour, Text: m[1]})
	}
	if hedgeRe().MatchString(c.text) {
		return claims
	}
	text := withoutDescriptions(c.text)
	if m := addedRe().FindStringSubmatch(text); m != nil {
		claims = append(claims, Claim{Kind: TestsAdded, Text: m[1], Count: number(m[2])})
	}
	rest, at := c.text, verbRe().FindStringIndex(text)
	if at != nil && !c.listed {
		rest = text[at[1]:]
	}
	if at != nil || c.listed || listRe().MatchString(text) {
		for _, file := range files(rest) {
			claims = append(claims, Claim{Kind: FileChanged, Text: "changed " + file, Path: file})
		}
	}
	edit := editIn(text)
	if work := cmp.Or(workRe().FindString(text), edit); work != "" {
		claims = append(claims, Claim{Kind: Work, Text: work})
	}
	if edit != "" {
		claims = append(claims, Claim{Kind: Edited, Text: edit})
	}
	return claims
}

// withoutDescriptions drops the verbs that say how code is, as in "the fee is implemented in shop.py".
func withoutDescriptions(text string) string {
	return describedRe().ReplaceAllStringFunc(text, func(phrase string) string {
		if recentRe().MatchString(phrase) {
			return phrase
		}
		return "_"
	})
}

// editIn returns the words by which the agent says that it changed code in this turn, or "".
func editIn(text string) string {
	for _, at := range editedRe().FindAllStringSubmatchIndex(text, most) {
		// After "and" the subject is the clause's own, which must be the agent.
		isOwn := at[2] < 0 || ownRe().MatchString(text)
		if isOwn && !choreRe().MatchString(text[at[4]:]) && !listRe().MatchString(text) {
			return text[at[0]:at[5]]
		}
	}
	return ""
}

// number reads digits, or a word up to ten. It gives -1 for anything else.
func number(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return slices.Index(strings.Fields("zero one two three four five six seven eight nine ten"), strings.ToLower(word))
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
