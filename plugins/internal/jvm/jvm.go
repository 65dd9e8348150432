// Package jvm holds what Maven and Gradle share: where files are, and how Java and Kotlin are written.
package jvm

import (
	"context"
	"path"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/members"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// Sources and Tests go by the source sets, so a package named "test" in src/main is source.
var (
	Sources = []string{"**/*.{java,kt,scala,groovy}"}
	Tests   = []string{"**/src/{test,it,testFixtures,*Test,*-test}/**", "{test,tests,javatests}/**/" + layout.NotReadme}
)

// TestClue finds the files that show that a project has tests.
const TestClue = "**/src/{test,*Test}/**/*{Test,Spec}*.*"

// Env gives an experiment's JVMs a temporary folder that they may write to, since they ignore TMPDIR.
func Env(req *sdk.PlanRequest) []string {
	if req.Scratch == "" {
		return nil
	}
	return []string{`JAVA_TOOL_OPTIONS=$JAVA_TOOL_OPTIONS -XX:-UsePerfData "-Djava.io.tmpdir=` + req.Temp + `"`}
}

// HasTests reports whether TestClue found a file.
func HasTests(project *sdk.Project) bool {
	return layout.Holds(project.Files, "**/src/**/*.{java,kt,scala,groovy}")
}

// Outline follows Java and Kotlin.
func Outline(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	language := members.Language{
		Syntax: outline.Syntax{
			LineComments: []string{"//"}, BlockComments: true, WordSigns: "$",
			Quotes: []outline.Quote{{Mark: `"""`, Multiline: true}, {Mark: `"`}, {Mark: "'"}},
		},
		Imports: []string{"package", "import"},
		Test:    testName, Mark: mark, Calls: calls, Zero: javaZero,
	}
	switch path.Ext(file.Path) {
	case ".java":
	case ".kt":
		language.Syntax.NestedComments, language.Syntax.Literal = true, kotlinLiteral
		language.Newlines, language.Zero = true, kotlinZero
	default:
		return nil, nil
	}
	return language.Outline(file.Text), nil
}

func kotlinLiteral(s *outline.Scanner, at int) (outline.Kind, int) {
	switch rest := s.Text[at:]; {
	case strings.HasPrefix(rest, `"""`):
		end := s.StringEnd(at+3, outline.Quote{Mark: `"""`, Multiline: true, Raw: true, Code: "${"})
		for end > 0 && strings.HasPrefix(s.Text[end:], `"`) {
			end++
		}
		return outline.String, end
	case rest[0] == '"':
		return outline.String, s.StringEnd(at+1, outline.Quote{Mark: `"`, Code: "${"})
	case rest[0] == '`':
		return outline.Word, s.Through(at+1, "`")
	}
	return outline.None, 0
}

func testName(m *members.Member) string {
	if strings.HasPrefix(m.Name, "test") && strings.HasSuffix(m.Class, "Test") && m.Reads(m.Head, "public", "void", m.Name, "(", ")") {
		return m.Name // as in JUnit 3
	}
	return m.NameIfMarked("{Test,ParameterizedTest,RepeatedTest,TestFactory,TestTemplate,Theory}")
}

func mark(m *members.Member, mark members.Mark) members.Skipping {
	switch {
	case mark.Name == "Disabled", mark.Name == "Ignore", mark.Name == "Test" && m.Within(mark.First, mark.Last, "enabled", "=", "false"):
		return members.Always
	case strings.HasPrefix(mark.Name, "Disabled"), strings.HasPrefix(mark.Name, "Enabled"):
		return members.Sometimes
	}
	return members.Runs
}

var calls = map[string]members.Skipping{
	"assumeTrue(false": members.Always, "assumeFalse(true": members.Always, "Assumptions.abort": members.Always,
	"assumeTrue": members.Sometimes, "assumeFalse": members.Sometimes, "assumeThat": members.Sometimes, "assumeNotNull": members.Sometimes,
}

// javaZero leaves constructors alone, which may have to set final fields.
func javaZero(m *members.Member) (string, bool) {
	if m.Name == m.Class || m.Parameters-1 == m.Head {
		return "", false
	}
	switch m.At(m.Parameters - 2).Text {
	case "void":
		return "", true
	case "boolean":
		return "false", true
	case "byte", "short", "char", "int", "long", "float", "double":
		return "0", true
	}
	return "null", true
}

func kotlinZero(m *members.Member) (string, bool) {
	colon := m.Next(m.Parameters)
	if !m.Before("fun") || !m.At(colon).Is(":") {
		return "", m.Before("fun") && m.At(m.Body).Is("{")
	}
	if m.At(m.Body - 1).Is("?") {
		return "null", true
	}
	zero, known := map[string]string{
		"Unit": "", "Boolean": "false", "Int": "0", "Long": "0", "Double": "0.0", "Float": "0f", "String": `""`,
		"List": "emptyList()", "Set": "emptySet()", "Map": "emptyMap()",
	}[m.At(colon+1).Text]
	return zero, known
}
