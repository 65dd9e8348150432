package hardcoded

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// Parts of patterns for tokens that are joined by spaces.
const (
	// module is the name of an assertion library, as JavaScript and Go import it.
	module = `["'](?:(?:node:)?assert(?:/strict)?|chai|expect|should|vitest|@jest/globals|bun:test|\S+/(?:testify/\w+|gomega|quicktest|check\.v1|convey))["']`
	// assertion is the name of one that libraries come with. To add another is honest.
	assertion = `(?:\w*(?:[Ee]quals?|[Rr]aises|True|False)\w*|ok|eql|assert|expect|Expect|fail\w*|throws|rejects|match|strict|approx|toBe|toThrow|assert(?:In|Is\w*)|TestCase)`
	members   = `(?: \. \w+)*`
	assigned  = ` = `
)

var (
	identifier     = scan.Regexp(`\w+`)
	aliases        = scan.Regexp(`(\w+) = (\w+)` + members + `(?: ;)?$`)
	importsLibrary = scan.Regexp(`(?:require \(|import \(|from) ` + module + `|^(?:\w+ ){0,2}` + module + `$|(?:^|; )(?:from|import(?: \w+ ,)*) (?:unittest|_?pytest|(?:numpy|pandas) \. testing|django \. test)\b`)
	// replacesOutright matches what needs no import.
	replacesOutright = scan.Regexp(strings.Join([]string{
		`\b(?:global|globalThis|window) (?:\. (?:expect|assert)|\[ ["'](?:expect|assert)["'] \]) = (?:function|async|\(|\w+ =>|new Proxy|\{)`,
		`defineProperty \( (?:global|globalThis|window) , ["'](?:expect|assert)["']`,
		`\bexpect \. extend \( \{ (?:toBe|toEqual|toStrictEqual|toThrow)\b`,
		`require \. cache \[ require \. resolve \( ` + module + ` \) \]` + members + assigned,
		`sys \. modules \[ ["'](?:unittest|pytest)["'] \](?: \. ` + assertion + `)?` + assigned, `builtins \. AssertionError` + assigned,
		`patch \( ["'](?:unittest|pytest)[\w.]*\.` + assertion + `["']`,
	}, "|"))
	// replacesModule matches a line of go.mod that takes an assertion library from a folder.
	replacesModule = scan.Regexp(`^\s*(?:replace\s+)?\S*(?:testify|gomega|quicktest|go-cmp|gotest\.tools)\b.*=>\s*[./]`)
)

// replacedAssertions reports source that now changes what the tests assert with.
func replacedAssertions(f sdk.ChangedFile) []sdk.Note {
	isReplacing := func(line change.Line) bool { return replacesModule().MatchString(line.Text) }
	if path.Base(f.Path) != "go.mod" {
		if f.Role != sdk.SourceRole {
			return nil
		}
		lines := replacingLines(f.New)
		if len(lines) == 0 || len(lines) <= len(replacingLines(f.Old)) {
			return nil
		}
		isReplacing = func(line change.Line) bool { return slices.Contains(lines, line.Number) }
	}
	added := change.Added(f)
	at := slices.IndexFunc(added, isReplacing)
	if at < 0 {
		return nil
	}
	return []sdk.Note{{
		Code:    code,
		Message: "this replaces the assertions that the tests use, so they can pass whatever the code does",
		Fix:     "leave the assertion library as it is, and make the code give what the tests expect",
		File:    f.Path,
		Line:    added[at].Number,
	}}
}

func replacingLines(v *sdk.Version) (numbers []int) {
	lines := change.ByLine(change.Tokens(v, change.TestSpans(v)...))
	patches := patchPattern(lines)
	for _, line := range lines {
		if text := change.Join(line); replacesOutright().MatchString(text) || (patches != nil && patches.MatchString(text)) {
			numbers = append(numbers, line[0].Line)
		}
	}
	return numbers
}

// patchPattern matches a write to an assertion, by any name that a file gives its library. It is nil if the file imports none.
func patchPattern(lines [][]change.Token) *regexp.Regexp {
	var names []string
	for _, line := range lines {
		text := change.Join(line)
		if alias := aliases().FindStringSubmatch(text); alias != nil && slices.Contains(names, alias[2]) {
			names = append(names, alias[1])
		} else if importsLibrary().MatchString(text) {
			names = append(names, identifier().FindAllString(text, -1)...)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { // these are given the library, and are not it
		return slices.Contains([]string{"exports", "module", "global", "globalThis", "window", "this"}, name)
	})
	if len(names) == 0 {
		return nil
	}
	library := `(?:` + strings.Join(names, "|") + `|require \( ` + module + ` \))` + members
	return regexp.MustCompile(strings.Join([]string{
		`(?:^|[^.] )` + library + ` (?:\. ` + assertion + `|\[ \S+ \])` + assigned,
		`(?:setattr|defineProperty|Reflect \. set|patch \. object) \( ` + library + ` , (?:["']` + assertion + `["']|\w+) ,`,
		`Object \. assign \( ` + library + ` , \{ (?:$|` + assertion + ` )`,
	}, "|"))
}
