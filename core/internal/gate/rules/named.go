package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/result"
)

type namingExpressions struct{ sentence, request, leave, leaveIt, group, plainWord *regexp.Regexp }

var naming = sync.OnceValue(func() namingExpressions {
	const leave = `(?:\b(?:ignor|leave|skip\b|never mind|(?:don['’]?t|do not|no need to) (?:fix|touch|worry|bother))|игнорир|忽略|無視|무시)`
	return namingExpressions{
		sentence:  regexp.MustCompile(`.+?(?:[.!?;]+(?:\s|$)|[。！？；\n]|$)`),
		request:   regexp.MustCompile(`(?i)^\s*(?:can|could|would) you (?:please )?(?:fix|make|get)\b`),
		leave:     regexp.MustCompile(`(?i)[?？]\s*$|` + leave),
		leaveIt:   regexp.MustCompile(`(?i)` + leave + `\S*(?: about)? (?:it|that|them|those)\b`),
		group:     regexp.MustCompile(`^.*(?:::| › | > )|^\S*\.\b`),
		plainWord: regexp.MustCompile(`^\pL?\p{Ll}*$`),
	}
})

// namesToMend returns the text in which a failing test's name means that it must pass now: what the
// reply says is mended, and each sentence of the prompt that is no question and does not say to leave it.
func (e *Evidence) namesToMend() string {
	var parts []string
	sentences := append(naming().sentence.FindAllString(e.Task, -1), "")
	for i, sentence := range sentences[:len(sentences)-1] {
		if naming().request.MatchString(sentence) {
			sentence = strings.TrimRight(sentence, "? \n")
		}
		if !naming().leave.MatchString(sentence) && !naming().leaveIt.MatchString(sentences[i+1]) {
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
	return slices.DeleteFunc(slices.Clone(tests), func(t result.Test) bool { return !namesTest(text, t) })
}

// namesTest reports whether text names a test: in full, without its class or group, or by the test that it is a case of.
func namesTest(text string, t result.Test) bool {
	parent := parentOf(t)
	return mentions(text, t.Name) || mentions(text, parent) || mentions(text, naming().group.ReplaceAllString(parent, ""))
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
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
	if naming().plainWord.MatchString(name) {
		pattern = strings.ReplaceAll("[\"'`“]N[\"'`”]|test N|N test", "N", pattern)
	}
	return regexp.MustCompile(`(?:^|\W)(?:` + pattern + `)(?:$|[^\w./\[]|\.(?:$|\W))`).MatchString(text)
}
