// Package mix joins the tests of one version of a file with the rest of another.
package mix

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Halves is a file taken apart.
type Halves struct{ Tests, Rest string }

// Whole returns the version that already is the wanted mix, if there is one.
// Blank lines and line endings make no difference.
func Whole(req *sdk.MixRequest, source, tests Halves) (string, bool) {
	switch {
	case plain(source.Tests) == plain(tests.Tests):
		return req.Source, true
	case plain(source.Rest) == plain(tests.Rest):
		return req.Tests, true
	}
	return "", false
}

func plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }), "\n")
}

// Sections mixes an INI or TOML file. forTests is given each section's name.
func Sections(req *sdk.MixRequest, forTests func(name string) bool) string {
	source, tests := split(req.Source, forTests), split(req.Tests, forTests)
	if whole, ok := Whole(req, source, tests); ok {
		return whole
	}
	return source.Rest + "\n" + tests.Tests
}

// split takes an INI or TOML file apart by its sections.
func split(text string, forTests func(name string) bool) Halves {
	var tests, rest strings.Builder
	side := &rest
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if name, ok := sectionName(line); ok {
			side = &rest
			if forTests(name) {
				side = &tests
			}
		}
		side.WriteString(strings.TrimSuffix(line, "\n") + "\n")
	}
	return Halves{Tests: tests.String(), Rest: rest.String()}
}

// sectionName tells a header from a line of an array, which has a comma or starts with a quote.
func sectionName(line string) (string, bool) {
	header, _, _ := strings.Cut(line, "#")
	header = strings.TrimSpace(header)
	name := strings.Trim(header, "[] ")
	bracketed := strings.HasPrefix(header, "[") && strings.HasSuffix(header, "]")
	if !bracketed || name == "" {
		return "", false
	}
	isArray := line[0] != '[' && (strings.Contains(name, ",") || strings.ContainsAny(name[:1], `"'`))
	return name, !isArray
}
