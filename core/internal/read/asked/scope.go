package asked

import (
	"regexp"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/sdk"
)

// Limit is a sentence that keeps the work to some places, or out of them.
type Limit struct {
	Words string // as the task puts it
	Only  bool   // the work stays within the places
	Paths []string
	Tests bool // the tests are one of the places
}

type sentenceExpressions struct{ sentence, only, except, leave, condition, report, subject, work, and, place, objects, negation *regexp.Regexp }

var sentences = sync.OnceValue(func() sentenceExpressions {
	re := regexp.MustCompile
	const (
		edit  = `(?:touch(?:ing)?|chang(?:e|ing)|edit(?:ing)?|modify(?:ing)?|alter(?:ing)?)`
		never = `(?:do not|don['’]?t|never|without|must not|should not)`
		name  = `[\w.]*\w`
	)
	return sentenceExpressions{
		sentence: re(`[.!;](?:\s+|$)|,? (?:but|because|since|so|while) | [—–-] |[()](?: |$)| \(`),
		only: re(`(?i)\b(?:only ` + edit + `|` + edit + ` only|` + never + ` ` + edit + ` (?:anything|any files?|files|code) (?:outside(?: of)?|except(?: for)?|other than)|` +
			`(?:keep|limit|restrict|confine) (?:your |the |all )?(?:changes|edits|work) (?:to|in|inside|within)|stay (?:in|inside|within)) (.+)`),
		except:    re(`(?i)\b` + never + ` ` + edit + `(?: or \w+)? (.+)`),
		leave:     re(`(?i)\bleave (.+?) (?:alone|untouched|unchanged|as (?:it is|they are|is))\b`),
		condition: re(`(?i)\b(?:if|unless|when|except|not only|used to|why)\b|\?$`),
		report:    re(`(?i)(?:\b(?:not|did|does|would)|n['’]t) $|^\W*I (?:did|\w+ed)\b[^,:]*$`),
		subject:   re(`(?i)\b(\w+) (?:should|must|will|can|may) (?:not |never |only )?(?:only )?` + edit + `\b`),
		work:      re(`(?i)^(?:you|we|and|but|changes?|edits?|fix|patch|PR|commit|diff|work|task|solution|implementation|refactor(?:ing)?|this)$`),
		and:       re(`,? (?:and|or|nor) |, `),
		place:     re(`^(?i:(?:anything|files|any files?|code) (?:in|under|inside) )?((?i:the|any(?: of the)?) )?(?i:existing )?([\w./@-]+)( (?:folder|directory|dir|package|files?))?(?: (?:please|at all|for now))?$`),
		objects:   re(`(?i)\b(?:fix|update|change|make|modify|refactor|rewrite|implement|correct|in|to|from) (?:both )?(?:the )?(?:functions |methods )?(` + name + `(?:(?:, |,? and )` + name + `)+)`),
		negation:  re(`(?i)\b(?:not|never|without|leave|like|unlike|as in|either|one of|similar)\b|n['’]t\b`),
	}
})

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
	return sentences().sentence.Split(prose.String(), -1)
}

// Limits lists where a task plainly keeps the work, or keeps it from. find gives the paths that a word stands for, if any.
func Limits(task string, find func(word string) []string) (limits []Limit) {
	for _, sentence := range sentencesIn(task) {
		e := sentences()
		for _, form := range []*regexp.Regexp{e.only, e.except, e.leave} {
			m := form.FindStringSubmatch(sentence)
			if m == nil {
				continue
			}
			limit, rest := placesIn(m[1], find)
			limit.Words, limit.Only = strings.TrimSpace(m[0]), form == e.only
			isConditional := e.condition.MatchString(strings.Replace(sentence, strings.TrimSuffix(m[0], m[1]), "", 1))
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
	subject := sentences().subject.FindStringSubmatch(sentence)
	return !sentences().report.MatchString(before) && (subject == nil || sentences().work.MatchString(subject[1]))
}

// placesIn reads a list of places, and returns what follows them.
func placesIn(list string, find func(word string) []string) (limit Limit, rest string) {
	items := sentences().and.Split(list, -1)
	for i, item := range items {
		m := sentences().place.FindStringSubmatch(strings.TrimSpace(item))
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
		for _, at := range sentences().objects.FindAllStringSubmatchIndex(sentence, -1) {
			if !sentences().negation.MatchString(sentence[:at[2]]) {
				all = append(all, sentences().and.Split(sentence[at[2]:at[3]], -1))
			}
		}
	}
	return all
}
