package claims

import (
	"regexp"
	"strings"
	"sync"
)

// TypeCheckers matches the names of the tools that check types.
const TypeCheckers = `tsc|mypy|pyright|sorbet|phpstan|type[ _-]?check(?:s|er|ing)?|types?`

type otherExpressions struct{ clean, noErrors, typeChecker, old, notOfTests *regexp.Regexp }

var others = sync.OnceValue(func() otherExpressions {
	re := regexp.MustCompile
	const tool = `(?:golangci-lint|lint(?:ers?|ing)?|eslint|ruff|flake8|pylint|clippy|rubocop|vet|` + TypeCheckers + `)`
	const tools = `\b(` + tool + `(?:(?:,? and |, |/)(?:the |go )?(?:` + tool + `|tests|build))*)`
	return otherExpressions{
		clean:       re(`(?i)(` + tools + `(?: checks?| run| \./\.\.\.| --?[\w-]+)*:? (?:(?:is|are|all|both|now|still|also|runs?|comes? back) )*(?:pass(?:es|ed|ing)?|clean|green|succeeds?)(?:ly)?)(?:$|[,:)]| (?:and|with|too|now|again|as well|on|for)\b| [(—–-])`),
		noErrors:    re(`(?i)\b(?:no|zero|0) (new )?` + tools + ` (?:errors|warnings|issues|problems)\b`),
		typeChecker: re(`(?i)^(?:` + TypeCheckers + `)$`),
		old:         re(`(?i)\bpre-?existing(?: \w+)? fail\w*|\bfail\w*.* (?:is|are|was|were) (?:already there|pre-?existing|there before)|\b(?:was|were) already (?:failing|red)\b|\b(?:already|also) fail(?:s|ed)? (?:before|on (?:main|master))\b`),
		notOfTests:  re(`(?i)\b(?:` + tool + `|build|CI|not|if|whether|may|might|probably|seems?|fixed)\b|n['’]t\b|\?$`),
	}
})

// besideTests finds what a clause says of linters, of type checkers, and of failures that were there before.
func besideTests(c clause) (claims []Claim) {
	e := others()
	if e.old.MatchString(c.text) && !e.notOfTests.MatchString(c.text) {
		claims = append(claims, Claim{Kind: OldFailure, Text: strings.TrimSpace(c.text), Names: c.text})
	}
	rest, tools, scope := c.text, "", Every
	m := e.clean.FindStringSubmatch(c.text)
	if m != nil {
		m[0], tools = m[1], m[2]
	} else if m = e.noErrors.FindStringSubmatch(c.text); m != nil {
		rest, tools = strings.Replace(c.text, m[0], "", 1), m[2]
	}
	if m == nil || compiled().hedge.MatchString(rest) {
		return claims
	}
	if _, exception := cutException(c.text); exception != "" || c.but != "" || strings.Contains(m[0], " new ") {
		scope = New
	}
	for _, tool := range passCompiled().and.Split(strings.ReplaceAll(strings.ToLower(tools), "/", ", "), most) {
		claim := Claim{Kind: LintClean, Text: m[0], Scope: scope, Names: strings.TrimPrefix(strings.TrimPrefix(tool, "the "), "go ")}
		if e.typeChecker.MatchString(claim.Names) {
			claim.Kind = TypesClean
		}
		if claim.Names != "tests" && claim.Names != "build" {
			claims = append(claims, claim)
		}
	}
	return claims
}
