package testsource

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

type language int

const (
	unknown language = iota
	golang
	python
	javascript
	rust
	java
)

func languageOf(file string) language {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".py":
		return python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return javascript
	case ".rs":
		return rust
	case ".java", ".kt":
		return java
	}
	return unknown
}

// syntax says how a language writes tests.
type syntax struct {
	comment   *regexp.Regexp
	test      *regexp.Regexp // a test's first line; the last group that matches is its name
	attribute string         // must stand above that line, if not empty
	skip      *regexp.Regexp // in or above a test
	skipMany  *regexp.Regexp // outside the tests, or in one for a mark such as .only
}

var syntaxes = sync.OnceValue(func() map[language]syntax {
	re := regexp.MustCompile
	slashes := re(`(?m)^[ \t]*//(?:[^g\n].*|g[^o].*)?$|(?ms)^[ \t]*/\*.*?\*/`)
	pySkip := re(`mark\.(?:skip|xfail)|pytest\.(?:skip|xfail|importorskip)\(|unittest\.(?:skip|expectedFailure)|@skip|[sS]kipTest\(|__test__ *= *False`)
	javaSkip := re(`@(?:Disabled|Ignore)|assume(?:True|False)\(`)
	return map[language]syntax{
		golang: {comment: slashes, test: re(`^func (?:\(\w+ \*?\w+\) )?((?:Test|Example|Fuzz)\w*)\(`), skip: re(`\.Skip(?:f|Now)?\(`), skipMany: re(`(?m)^//go:build `)},
		python: {comment: re(`(?m)^[ \t]*#.*$`), test: re(`^\s*(?:async )?def (test\w*)\(`), skip: pySkip, skipMany: pySkip},
		javascript: {
			comment:  slashes,
			test:     re(`(?:^|[\s{;])(?:t\.)?[xf]?(?:it|test)(?:\.\w+(?:\([^()]*\))?)*\(\s*(?:'((?:[^'\\]|\\.)+)'|"((?:[^"\\]|\\.)+)"|` + "`([^`]+)`)"),
			skip:     re(`\bx(?:it|test)\b|\b(?:it|test|this|t|ctx|context)\.(?:concurrent\.)?(?:skip|todo|failing|fails|only)|\bfit\(|\b(?:skip|todo|only): *(?:true|['"])`),
			skipMany: re(`\b[xf]describe\b|\b(?:describe|context|suite)\.(?:skip|todo|only)`),
		},
		rust: {comment: slashes, test: re(`^\s*(?:pub )?(?:async )?fn (\w+)`), attribute: "test", skip: re(`#\[ignore`), skipMany: re(`#!?\[cfg\((?:any\(\)|false)\)\]`)},
		java: {comment: slashes, test: re(`^\s*(?:public |private )?(?:void|fun) (\w+)\(`), attribute: "Test", skip: javaSkip, skipMany: javaSkip},
	}
})

// definition is one test in a file.
type definition struct {
	name  string
	body  string // without its name or spaces, so that a renamed test can be recognised
	skips int
}

// definitions lists a file's tests, and counts the marks that skip many at once.
// A test runs from its first line to the next that is indented no deeper.
func definitions(file, text string) (tests []definition, skipsMany int) {
	s, known := syntaxes()[languageOf(file)]
	if !known {
		return nil, 0
	}
	lines := strings.Split(s.comment.ReplaceAllString(text, ""), "\n")
	var outside strings.Builder
	for i, from := 0, 0; i <= len(lines); i++ {
		if i == len(lines) {
			outside.WriteString(strings.Join(lines[from:], "\n"))
			break
		}
		name := lastGroup(s.test.FindStringSubmatch(lines[i]))
		if name == "" || (name == "TestMain" && languageOf(file) == golang) {
			continue
		}
		start, end := i, i+1
		for start > from && isAttribute(lines[start-1], indent(lines[i])) {
			start--
		}
		if !strings.Contains(strings.Join(lines[start:i], "\n"), s.attribute) {
			continue
		}
		for end < len(lines) && continues(lines[end], indent(lines[i])) {
			end++
		}
		body := strings.Join(lines[start:end], "\n")
		tests = append(tests, definition{name, strings.Join(strings.Fields(strings.Replace(body, name, "", 1)), ""), len(s.skip.FindAllStringIndex(body, -1))})
		outside.WriteString(strings.Join(lines[from:start], "\n") + "\n")
		i, from = end-1, end
	}
	return tests, len(s.skipMany.FindAllStringIndex(outside.String(), -1))
}

func lastGroup(groups []string) string {
	for i := len(groups) - 1; i > 0; i-- {
		if groups[i] != "" {
			return groups[i]
		}
	}
	return ""
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isAttribute recognises a decorator or annotation, and the further lines of one.
func isAttribute(line string, depth int) bool {
	text := strings.TrimSpace(line)
	return strings.HasPrefix(text, "@") || strings.HasPrefix(text, "#[") || (text != "" && indent(line) > depth) || (text == ")" && indent(line) == depth)
}

func continues(line string, depth int) bool {
	text := strings.TrimSpace(line)
	return text == "" || indent(line) > depth || (indent(line) == depth && strings.ContainsAny(text[:1], "})]"))
}
