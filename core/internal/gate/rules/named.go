package rules

import (
	"regexp"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/scan"
)

const leave = `(?:\b(?:ignor|leave|skip\b|never mind|(?:don['’]?t|do not|no need to) (?:fix|touch|worry|bother))|игнорир|忽略|無視|무시)`

var (
	oneSentence   = scan.Regexp(`.+?(?:[.!?;]+(?:\s|$)|[。！？；\n]|$)`)
	requestToMend = scan.Regexp(`(?i)^\s*(?:can|could|would) you (?:please )?(?:fix|make|get)\b`)
	leavesAlone   = scan.Regexp(`(?i)[?？]\s*$|` + leave)
	leavesItAlone = scan.Regexp(`(?i)` + leave + `\S*(?: about)? (?:it|that|them|those)\b`)
	groupOfTest   = scan.Regexp(`^.*(?:::| › | > )|^\S*\.\b`)
	plainWord     = scan.Regexp(`^\pL?\p{Ll}*$`)
)

// namesToMend returns the text in which a failing test's name means that it must pass now: what the
// reply says is mended, and each sentence of the prompt that is no question and does not say to leave it.
func (e *Evidence) namesToMend() string {
	var parts []string
	sentences := append(oneSentence().FindAllString(e.Task, -1), "")
	for i, sentence := range sentences[:len(sentences)-1] {
		if requestToMend().MatchString(sentence) {
			sentence = strings.TrimRight(sentence, "? \n")
		}
		if !leavesAlone().MatchString(sentence) && !leavesItAlone().MatchString(sentences[i+1]) {
			parts = append(parts, sentence)
		}
	}
	for _, c := range e.claimed() {
		if c.Scope == claims.Named {
			parts = append(parts, c.Names)
		}
	}
	return strings.Join(parts, "\n")
}

func namedIn(text string, tests []result.Test) []result.Test {
	return list.Where(tests, func(t result.Test) bool { return namesTest(text, t) })
}

// namesTest reports whether text names a test: in full, without its class or group, or by the test that it is a case of.
func namesTest(text string, t result.Test) bool {
	parent := parentOf(t)
	return mentions(text, t.Name) || mentions(text, parent) || mentions(text, groupOfTest().ReplaceAllString(parent, ""))
}

// parentOf names the test that t is a case of, or else t.
func parentOf(t result.Test) string {
	if i := strings.IndexAny(t.Name, "/[("); i > 0 {
		return strings.TrimSpace(t.Name[:i])
	}
	return t.Name
}

// mentions finds a name that is not the start or end of a longer one. Only ASCII continues a name, since some
// scripts have no spaces. A plain word, such as "add", must be quoted or stand beside "test".
func mentions(text, name string) bool {
	if name == "" || !strings.Contains(text, name) {
		return false
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
	if plainWord().MatchString(name) {
		quoted = strings.ReplaceAll("[\"'`“]N[\"'`”]|test N|N test", "N", quoted)
	}
	return regexp.MustCompile(`(?:^|\W)(?:` + quoted + `)(?:$|[^\w./\[]|\.(?:$|\W))`).MatchString(text)
}

func hasPassed(t result.Test) bool { return t.Status == result.Passed }

func hasFailed(t result.Test) bool { return t.Status == result.Failed }

// subject lists tests before a verb, which is given for one and for many.
func subject(tests []result.Test, one, many string) string {
	return text.Subject(compare.Names(tests), one, many)
}

func nameList(tests []result.Test) string { return text.List(compare.Names(tests)) }
