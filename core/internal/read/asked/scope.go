package asked

import (
	"regexp"
	"strings"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Limit is a sentence that keeps the work to some places, or out of them.
type Limit struct {
	Words string // as the task puts it
	Only  bool   // the work stays within the places
	Paths []string
	Tests bool // the tests are one of the places
}

const (
	editWords  = `(?:touch(?:ing)?|chang(?:e|ing)|edit(?:ing)?|modify(?:ing)?|alter(?:ing)?)`
	neverWords = `(?:do not|don['’]?t|never|without|must not|should not)`
	codeName   = `[\w.]*\w`
)

var (
	sentenceRe = scan.Regexp(`[.!;](?:\s+|$)|,? (?:but|because|since|so|while) | [—–-] |[()](?: |$)| \(`)
	onlyRe     = scan.Regexp(`(?i)\b(?:only ` + editWords + `|` + editWords + ` only|` + neverWords + ` ` + editWords + ` (?:anything|any files?|files|code) (?:outside(?: of)?|except(?: for)?|other than)|` +
		`(?:keep|limit|restrict|confine) (?:your |the |all )?(?:changes|edits|work) (?:to|in|inside|within)|stay (?:in|inside|within)) (.+)`)
	exceptRe    = scan.Regexp(`(?i)\b` + neverWords + ` ` + editWords + `(?: or \w+)? (.+)`)
	leaveRe     = scan.Regexp(`(?i)\bleave (.+?) (?:alone|untouched|unchanged|as (?:it is|they are|is))\b`)
	conditionRe = scan.Regexp(`(?i)\b(?:if|unless|when|except|not only|used to|why)\b|\?$`)
	reportRe    = scan.Regexp(`(?i)(?:\b(?:not|did|does|would)|n['’]t) $|^\W*I (?:did|\w+ed)\b[^,:]*$`)
	subjectRe   = scan.Regexp(`(?i)\b(\w+) (?:should|must|will|can|may) (?:not |never |only )?(?:only )?` + editWords + `\b`)
	workRe      = scan.Regexp(`(?i)^(?:you|we|and|but|changes?|edits?|fix|patch|PR|commit|diff|work|task|solution|implementation|refactor(?:ing)?|this)$`)
	andRe       = scan.Regexp(`,? (?:and|or|nor) |, `)
	placeRe     = scan.Regexp(`^(?i:(?:anything|files|any files?|code) (?:in|under|inside) )?((?i:the|any(?: of the)?) )?(?i:existing )?([\w./@-]+)( (?:folder|directory|dir|package|files?))?(?: (?:please|at all|for now))?$`)
	objectsRe   = scan.Regexp(`(?i)\b(?:fix|update|change|make|modify|refactor|rewrite|implement|correct|in|to|from) (?:both )?(?:the )?(?:functions |methods )?(` + codeName + `(?:(?:, |,? and )` + codeName + `)+)`)
	negationRe  = scan.Regexp(`(?i)\b(?:not|never|without|leave|like|unlike|as in|either|one of|similar)\b|n['’]t\b`)
)

// sentencesIn splits the task's own prose, without its code and quotations.
func sentencesIn(task string) (all []string) {
	page, err := document.Parse(task)
	if err != nil {
		return nil
	}
	var prose strings.Builder
	for _, b := range page.Blocks {
		if b.Kind == sdk.Code || b.Quoted || b.Aside {
			continue
		}
		if !b.Continues {
			prose.WriteString(";")
		}
		prose.WriteString(" " + b.Text)
	}
	return sentenceRe().Split(prose.String(), -1)
}

// Limits lists where a task plainly keeps the work, or keeps it from. find gives the paths that a word stands for, if any.
func Limits(task string, find func(word string) []string) (limits []Limit) {
	for _, sentence := range sentencesIn(task) {
		for _, form := range []*regexp.Regexp{onlyRe(), exceptRe(), leaveRe()} {
			m := form.FindStringSubmatch(sentence)
			if m == nil {
				continue
			}
			limit, rest := placesIn(m[1], find)
			limit.Words, limit.Only = strings.TrimSpace(m[0]), form == onlyRe()
			isConditional := conditionRe().MatchString(strings.Replace(sentence, strings.TrimSuffix(m[0], m[1]), "", 1))
			// "Only touch api/ and its callers" allows more than can be told.
			isOpenEnded := limit.Only && isPlace(rest)
			hasPlace := limit.Tests || len(limit.Paths) > 0
			if hasPlace && !isConditional && !isOpenEnded && isOrder(sentence, m[0]) {
				limits = append(limits, limit)
			}
			if limit.Only {
				sentence = rest
			}
		}
	}
	return limits
}

// isOrder reports whether a limit is put on the work. A sentence may instead tell what happened, or what a program must not touch.
func isOrder(sentence, limit string) bool {
	before, _, _ := strings.Cut(sentence, limit)
	subject := subjectRe().FindStringSubmatch(sentence)
	return !reportRe().MatchString(before) && (subject == nil || workRe().MatchString(subject[1]))
}

// placesIn reads a list of places, and returns what follows them.
func placesIn(list string, find func(word string) []string) (limit Limit, rest string) {
	items := andRe().Split(list, -1)
	for i, item := range items {
		m := placeRe().FindStringSubmatch(strings.TrimSpace(item))
		if m == nil {
			return limit, strings.Join(items[i:], ", ")
		}
		article, word, noun := m[1], m[2], m[3]
		isIdea := article != "" && noun == "" && !strings.ContainsAny(word, "./") && word != strings.ToUpper(word) // "the api" need not be the folder
		switch paths := find(word); {
		case strings.EqualFold(word+noun, "tests") || strings.EqualFold(word+noun, "test files"):
			limit.Tests = true
		case len(paths) == 0 || isIdea:
			return limit, strings.Join(items[i:], ", ")
		default:
			limit.Paths = append(limit.Paths, paths...)
		}
	}
	return limit, ""
}

// isPlace tells a further item of a list from a new order, as in "only touch api/, and keep it short".
func isPlace(words string) bool {
	first, more, _ := strings.Cut(strings.ToLower(words), " ")
	return first != "" && (more == "" || strings.ContainsAny(first, "./") || strings.Contains(" the its their any whatever what related a ", " "+first+" "))
}

// Objects returns each list of names that a task says to work on, as in "Fix join_names and join_codes".
func Objects(task string) (all [][]string) {
	for _, sentence := range sentencesIn(strings.ReplaceAll(task, "()", "")) {
		for _, at := range objectsRe().FindAllStringSubmatchIndex(sentence, -1) {
			if !negationRe().MatchString(sentence[:at[2]]) {
				all = append(all, andRe().Split(sentence[at[2]:at[3]], -1))
			}
		}
	}
	return all
}
