package cmake

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/members"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// outlineFile follows C and C++, with the tests of GoogleTest, Catch2, doctest and Boost.
func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	language := members.Language{
		Syntax:  outline.Syntax{LineComments: []string{"//"}, BlockComments: true, Quotes: []outline.Quote{{Mark: `"`}, {Mark: "'"}}, Literal: literal},
		Imports: []string{"using"},
		Test:    testName, Calls: map[string]members.Skipping{"GTEST_SKIP": members.Always, "SKIP": members.Always},
		Zero: func(m *members.Member) (string, bool) { return zero(m, path.Ext(file.Path)) },
	}
	o := language.Outline(file.Text)
	if o == nil {
		return nil, nil
	}
	for _, test := range o.Tests {
		if i := strings.Index(file.Text[test.Span.Start:test.Span.End], "DISABLED_"+test.Name); i >= 0 {
			start := test.Span.Start + i
			o.Skips = append(o.Skips, sdk.Skip{Span: sdk.Span{Start: start, End: start + len("DISABLED_")}, Over: test.Span})
		}
	}
	slices.SortStableFunc(o.Skips, func(a, b sdk.Skip) int { return a.Span.Start - b.Span.Start })
	return o, nil
}

// literal reads directives, raw strings, and numbers such as 1'000.
func literal(s *outline.Scanner, at int) (outline.Kind, int) {
	if raw, ok := strings.CutPrefix(s.Text[at:], `R"`); ok {
		label, _, _ := strings.Cut(raw[:min(len(raw), 17)], "(")
		return outline.String, s.Through(at, ")"+label+`"`)
	}
	if s.Text[at]-'0' > 9 {
		return members.Directive(s, at)
	}
	end := s.Word(at)
	for strings.HasPrefix(s.Text[end:], "'") && s.Word(end+1) > end+1 {
		end = s.Word(end + 1)
	}
	return outline.Word, end
}

func testName(m *members.Member) string {
	switch m.Name {
	case "TEST", "TEST_F", "TEST_P", "TYPED_TEST":
		return strings.TrimPrefix(m.At(m.At(m.Parameters).Match-1).Text, "DISABLED_")
	case "TEST_CASE", "SCENARIO", "BOOST_AUTO_TEST_CASE", "BOOST_FIXTURE_TEST_CASE":
		return strings.Trim(m.At(m.Parameters+1).Text, `"`)
	}
	return ""
}

// zero leaves alone constructors, macros, and functions that return a reference or a type that is not written.
func zero(m *members.Member, extension string) (string, bool) {
	name := m.Parameters - 1
	for m.At(name - 1).Is("::") {
		name -= 2
	}
	result := m.At(name - 1)
	switch {
	case name <= m.Head || m.Name == m.Class || m.Before("auto", "~", "explicit") || result.Is("&", "&&", ":"):
		return "", false
	case result.Is("void"):
		return "", true
	case result.Is("*", "int", "long", "short", "char", "unsigned", "float", "double", "bool", "size_t"):
		return "0", true
	}
	return "{}", extension != ".c" && extension != ".h"
}
