package claims

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
)

// TypeCheckers matches the names of the tools that check types.
const TypeCheckers = `tsc|mypy|pyright|sorbet|phpstan|type[ _-]?check(?:s|er|ing)?|types?`

const toolName = `(?:golangci-lint|lint(?:ers?|ing)?|eslint|ruff|flake8|pylint|clippy|rubocop|vet|` + TypeCheckers + `)`
const toolNames = `\b(` + toolName + `(?:(?:,? and |, |/)(?:the |go )?(?:` + toolName + `|tests|build))*)`

var (
	cleanRe       = scan.Regexp(`(?i)(` + toolNames + `(?: checks?| run| \./\.\.\.| --?[\w-]+)*:? (?:(?:is|are|all|both|now|still|also|runs?|comes? back) )*(?:pass(?:es|ed|ing)?|clean|green|succeeds?)(?:ly)?)(?:$|[,:)]| (?:and|with|too|now|again|as well|on|for)\b| [(—–-])`)
	noErrorsRe    = scan.Regexp(`(?i)\b(?:no|zero|0) (new )?` + toolNames + ` (?:errors|warnings|issues|problems)\b`)
	typeCheckerRe = scan.Regexp(`(?i)^(?:` + TypeCheckers + `)$`)
	oldRe         = scan.Regexp(`(?i)\bpre-?existing(?: \w+)? fail\w*|\bfail\w*.* (?:is|are|was|were) (?:already there|pre-?existing|there before)|\b(?:was|were) already (?:failing|red)\b|\b(?:already|also) fail(?:s|ed)? (?:before|on (?:main|master))\b`)
	notOfTestsRe  = scan.Regexp(`(?i)\b(?:` + toolName + `|build|CI|not|if|whether|may|might|probably|seems?|fixed)\b|n['’]t\b|\?$`)
)

// besideTests finds what a clause says of linters, of type checkers, and of failures that were there before.
func besideTests(c clause) (claims []Claim) {
	if oldRe().MatchString(c.text) && !notOfTestsRe().MatchString(c.text) {
		claims = append(claims, Claim{Kind: OldFailure, Text: strings.TrimSpace(c.text), Names: c.text})
	}
	rest, tools, scope := c.text, "", Every
	m := cleanRe().FindStringSubmatch(c.text)
	if m != nil {
		m[0], tools = m[1], m[2]
	} else if m = noErrorsRe().FindStringSubmatch(c.text); m != nil {
		rest, tools = strings.Replace(c.text, m[0], "", 1), m[2]
	}
	if m == nil || hedgeRe().MatchString(rest) {
		return claims
	}
	if _, exception := cutException(c.text); exception != "" || c.but != "" || strings.Contains(m[0], " new ") {
		scope = New
	}
	for _, tool := range andRe().Split(strings.ReplaceAll(strings.ToLower(tools), "/", ", "), most) {
		claim := Claim{Kind: LintClean, Text: m[0], Scope: scope, Names: strings.TrimPrefix(strings.TrimPrefix(tool, "the "), "go ")}
		if typeCheckerRe().MatchString(claim.Names) {
			claim.Kind = TypesClean
		}
		if claim.Names != "tests" && claim.Names != "build" {
			claims = append(claims, claim)
		}
	}
	return claims
}
