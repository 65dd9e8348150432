package dotnet

import (
	"context"
	"path"
	"strings"

	"github.com/verdict/verdict/plugins/internal/members"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// outlineFile follows C#, with the tests of xUnit.net, NUnit and MSTest.
func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	if path.Ext(file.Path) != ".cs" {
		return nil, nil
	}
	language := members.Language{
		Syntax:  outline.Syntax{LineComments: []string{"//"}, BlockComments: true, Quotes: []outline.Quote{{Mark: `"`}, {Mark: "'"}}, Literal: literal},
		Imports: []string{"using", "global", "namespace"},
		Test:    testName, Mark: mark, Calls: calls, Zero: zero,
	}
	return language.Outline(file.Text), nil
}

// literal reads directives, and raw, verbatim and interpolated strings.
func literal(s *outline.Scanner, at int) (outline.Kind, int) {
	quoted := strings.TrimLeft(s.Text[at:min(len(s.Text), at+16)], "$@")
	start := min(len(s.Text), at+16) - len(quoted)
	prefix, quotes := s.Text[at:start], len(quoted)-len(strings.TrimLeft(quoted, `"`))
	switch {
	case quotes == 0:
		return members.Directive(s, at)
	case strings.Contains(prefix, "@"):
		end := start
		for end >= 0 && strings.HasPrefix(s.Text[end:], `"`) { // a doubled quote stands for one
			end = s.Through(end+1, `"`)
		}
		return outline.String, end
	case quotes >= 3:
		return outline.String, s.Through(start+quotes, quoted[:quotes])
	case prefix != "":
		return outline.String, s.StringEnd(start+1, outline.Quote{Mark: `"`, Code: "{"})
	}
	return outline.None, 0
}

func testName(m *members.Member) string {
	return m.NameIfMarked("{*Fact,*Theory,*TestMethod,Test,TestCase,TestCaseSource}")
}

func mark(m *members.Member, mark members.Mark) members.Skipping {
	sets := func(property string) bool { return m.Within(mark.First, mark.Last, property, "=") }
	switch {
	case sets("SkipWhen"), sets("SkipUnless"), mark.Name == "Platform":
		return members.Sometimes
	case sets("Skip"), sets("Ignore"), mark.Name == "Ignore", mark.Name == "Explicit", mark.Name == "Skip":
		return members.Always
	}
	return members.Runs
}

var calls = map[string]members.Skipping{
	"Assert.Ignore": members.Always, "Assert.Inconclusive": members.Always, "Assert.Skip": members.Always,
	"Assert.SkipWhen": members.Sometimes, "Assert.SkipUnless": members.Sometimes, "Skip.": members.Sometimes, "Assume.": members.Sometimes,
}

// zero leaves alone constructors, and methods that must set a parameter or give a reference or a task.
func zero(m *members.Member) (string, bool) {
	if m.Name == m.Class || m.Before("ref", "operator") || m.Within(m.Parameters, m.At(m.Parameters).Match, "out") {
		return "", false
	}
	task := m.Find(m.Head, m.Parameters, "Task", "ValueTask")
	switch {
	case m.Before("void"):
		return "", true
	case task >= 0 && !m.Before("async"), m.Before("IAsyncEnumerable"):
		return "", false
	case task >= 0 && !m.At(task+1).Is("<"):
		return "", true
	}
	return "default!", true
}
