package change

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// IsWork reports whether a file's change can alter what the project does, by more
// than placeholders. What cannot be read is taken to be work.
func IsWork(f sdk.ChangedFile) bool {
	if f.Role == sdk.TestRole || f.Role == sdk.DocsRole {
		return false
	}
	if !outlined(f.Old) || !outlined(f.New) || f.Role != sdk.SourceRole {
		return f.Old == nil || f.New == nil || f.Old.Text == f.New.Text || !slices.Equal(filled(f.Old), filled(f.New))
	}
	switch {
	case f.New == nil, f.Old == nil && path.Base(f.Path) == "__init__.py": // being there is what some files do
		return true
	case f.Old != nil && f.Old.Text == f.New.Text: // its mode has changed
		return true
	}
	return !slices.Equal(code(f.Old), code(f.New)) && !onlyPlaceholders(f)
}

func onlyPlaceholders(f sdk.ChangedFile) bool {
	stubs := Placeholders(f)
	if len(stubs) == 0 {
		return false
	}
	// A placeholder brings its imports and exports along.
	before, after := slices.Clone(OutlineOf(f.Old).Imports), slices.Clone(f.New.Outline.Imports)
	old := placeholdersIn(f.Old)
	for _, stub := range stubs {
		after = append(after, stub.Span)
		if i := slices.IndexFunc(old, func(p Placeholder) bool { return p.Name == stub.Name && p.Admitted }); i >= 0 {
			before = append(before, old[i].Span)
		} else if slices.ContainsFunc(OutlineOf(f.Old).Functions, func(fn sdk.Function) bool { return fn.Name == stub.Name }) {
			return false
		}
	}
	incidental := exportLine().MatchString
	return slices.Equal(slices.DeleteFunc(code(f.Old, before...), incidental), slices.DeleteFunc(code(f.New, after...), incidental))
}

var exportLine = scan.Regexp(`^\s*(?:;|(?:(?:module \. )?exports(?: \. \w+)? =|export|__all__ =) (?:\w+|[{\[][\w ,"']*[}\]])(?: ;)?)$`)

func outlined(v *sdk.Version) bool { return v == nil || v.Outline != nil }

// filled returns the lines that are not blank.
func filled(v *sdk.Version) []string {
	return slices.DeleteFunc(strings.Split(v.Text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// code returns the lines of code outside tests, with their indentation, which some languages heed.
func code(v *sdk.Version, without ...sdk.Span) []string {
	var lines []string
	for _, tokens := range ByLine(Tokens(v, slices.Concat(InlineTests(v), without)...)) {
		before := v.Text[:tokens[0].Offset]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
		lines = append(lines, indent+Join(tokens))
	}
	return lines
}
