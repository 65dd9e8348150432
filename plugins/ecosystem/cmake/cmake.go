// Package cmake is the ecosystem of C and C++ projects that build with CMake and test with CTest.
package cmake

import (
	"context"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

const (
	lists      = "CMakeLists.txt"
	extensions = "{c,cc,cpp,cxx,h,hh,hpp,hxx}"

	// buildDir is verdict's own, since the user's may have another generator or other options.
	buildDir = "build/verdict"
)

// Plugin configures, builds and tests in one command.
var Plugin = &sdk.Ecosystem{
	Name:    "cmake",
	Doc:     "C and C++ projects, with CMake and CTest",
	Markers: []string{lists},
	Sources: []string{"**/*." + extensions},
	Tests: []string{
		"**/{test,tests,Test,Tests,testing,unittest,unittests}/**/" + layout.NotReadme,
		"**/{test_*,*_test,*_tests,*_unittest,*.test,test,tests}." + extensions, layout.TestData,
	},
	Settings: []string{"CTestCustom.cmake", "CTestCustom.cmake.in"},
	Mixed:    []string{lists},
	Caches:   []string{buildDir, "**/CMakeFiles", "cmake-build-*"},
	Detect:   detect,
	Plan:     plan,
	Outline:  outlineFile,
	Mix:      mix.Parts(testParts),
}

// call is one command of a CMake script.
type call struct {
	name, arguments string // in lower case
	span            sdk.Span
}

func calls(script string) []call {
	comment := func(s *outline.Scanner, at int) (outline.Kind, int) {
		if strings.HasPrefix(s.Text[at:], "#[[") {
			return outline.Comment, s.Through(at, "]]")
		}
		return outline.None, 0
	}
	code := outline.Scan(script, &outline.Syntax{LineComments: []string{"#"}, Quotes: []outline.Quote{{Mark: `"`, Multiline: true}}, Literal: comment})
	var all []call
	for i := 0; code != nil && i < len(code.Tokens); i = code.Next(i) {
		if end := code.At(i + 1).Match; code.At(i + 1).Is("(") {
			all = append(all, call{strings.ToLower(code.At(i).Text), strings.ToLower(code.Source(i+2, end-1)), code.Span(i, end)})
		}
	}
	return all
}

// detect takes a folder for a project if it turns tests on, and is no part of one that does.
func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	var isProject, hasTests bool
	for _, c := range calls(layout.Text(project.Files, lists)) {
		isProject = isProject || c.name == "project"
		hasTests = hasTests || c.name == "enable_testing" || c.name == "include" && c.arguments == "ctest"
	}
	if !isProject || !hasTests {
		return nil, nil
	}
	return &sdk.Detection{Commands: [][]string{buildAndTest([]string{"ctest"}, buildDir, nil)}, Adapter: "ctest", Covers: []string{"**"}}, nil
}

func buildAndTest(ctest []string, dir string, args []string) []string {
	return slices.Concat(ctest, []string{"--build-and-test", ".", dir, "--build-generator", "Unix Makefiles", "--build-noclean", "--test-command", "ctest"}, args)
}

// plan makes an experiment build its own copy. Plain ctest would run what was built from the user's tree.
func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	at := command.Find(req.Command, "ctest")
	if at < 0 {
		return nil, nil
	}
	head := req.Command[:at+1]
	args := command.Without(req.Command[at+1:], "-V", "-VV", "--verbose", "--extra-verbose", "-Q", "--quiet", "--progress", "--output-on-failure")
	p := &sdk.Plan{Command: slices.Concat(head, args), Env: []string{"CTEST_OUTPUT_ON_FAILURE=1"}}
	if req.Scratch == "" {
		if slices.Contains(args, "--build-and-test") && slices.Contains(args, buildDir) {
			p.Command = withoutLeftovers(buildDir, p.Command)
		}
		return p, nil
	}
	project := fnv.New32a()
	project.Write([]byte(req.Project.Dir))
	dir := path.Join(req.Scratch, fmt.Sprintf("cmake-%x", project.Sum32()))
	if i := slices.Index(p.Command, "--build-and-test"); i >= 0 && i+2 < len(p.Command) {
		p.Command[i+2] = dir
	} else {
		p.Command = buildAndTest(head, dir, command.WithoutValued(args, "--test-dir", "--preset", "--output-junit", "-O", "--output-log"))
	}
	p.Command = withoutLeftovers(dir, p.Command)
	return p, nil
}

// withoutLeftovers first removes, from a build folder of verdict's own, what would outlive
// an edit: CMake keeps the list of tests once they are turned off, and an option's first default.
func withoutLeftovers(dir string, ctest []string) []string {
	const script = `rm -f "$0/CTestTestfile.cmake"
find . -path ./build -prune -o \( -name CMakeLists.txt -o -name '*.cmake' \) -newer "$0/CMakeCache.txt" -exec rm -f "$0/CMakeCache.txt" \; 2>/dev/null
exec "$@"`
	return append([]string{"sh", "-c", script, dir}, ctest...)
}

// testParts finds the commands that declare tests, and those about a target or a folder that is named as tests are.
func testParts(script string) []sdk.Span {
	var spans []sdk.Span
	for _, c := range calls(script) {
		subject, _, _ := strings.Cut(strings.Join(strings.Fields(c.arguments), " "), " ")
		isAboutTarget := c.name == "add_executable" || c.name == "add_subdirectory" || c.name == "add_dependencies" || strings.Contains(c.name, "target_")
		setsTestProperty := c.name == "set_property" && subject == "test"
		if namesTests().MatchString(c.name) || isAboutTarget && namesTests().MatchString(subject) || setsTestProperty {
			spans = append(spans, c.span)
		}
	}
	return spans
}

var namesTests = scan.Regexp(`(?:^|[^a-z])(?:(?:unit)?tests?|testing)(?:[^a-z]|$)`)
