// Package junit reads JUnit XML.
package junit

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the testcase elements, and checks the suites' own totals against them.
var Plugin = &sdk.Adapter{
	Name:  "junit",
	Doc:   "JUnit XML from any runner",
	Parse: parse,
}

// suite is an open testsuite or testsuites element.
type suite struct {
	depth           int
	name, file      string
	tests, failures int // as it declares
	cases, red      int // the reader's counts when it opened
	elapsed, inner  time.Duration
}

type reader struct {
	runlog.Run
	depth      int
	suites     []suite
	cases, red int
	testCase   *testCase
	problem    *problem
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	text := output.Text
	var r reader
	for {
		start := runlog.RootAt(text, "testsuites", "testsuite")
		if start < 0 {
			break
		}
		r.Finished = true
		n, err := r.document(text[start:])
		if r.depth > runlog.MaxDepth {
			return nil, runlog.TooDeep()
		}
		if err != nil {
			r.Fault(sdk.CutOff, "the JUnit report is "+err.Error())
			break
		}
		if text = text[start+n:]; isStub(text) {
			r.Fault(sdk.CutOff, "a JUnit report is cut off before its first suite")
		}
	}
	if !r.Finished {
		return nil, nil
	}
	return r.Done(), nil
}

// isStub reports whether the text is a declaration, and at most the start of a root's name.
func isStub(text string) bool {
	text = strings.TrimLeft(text, " \t\n")
	if !strings.HasPrefix(text, "<?xml") {
		return false
	}
	_, rest, _ := strings.Cut(text, "?>")
	return strings.HasPrefix("<testsuit", strings.TrimLeft(rest, " \t\n"))
}

// document reads one root element and returns its length.
func (r *reader) document(text string) (int, error) {
	source := runlog.NewXML(text)
	for {
		token, err := source.Token()
		if err != nil {
			return 0, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if r.depth++; r.depth > runlog.MaxDepth {
				return 0, runlog.TooDeep()
			}
			r.start(token)
		case xml.EndElement:
			r.end()
			if r.depth--; r.depth == 0 {
				return source.Offset(), nil
			}
		case xml.CharData:
			if r.problem != nil && r.problem.body.Len() < 1<<16 {
				r.problem.body.Write(token)
			}
		case xml.Comment: // node:test's totals
			if word, n, _ := strings.Cut(strings.TrimSpace(string(token)), " "); (word == "fail" || word == "cancelled") && r.depth == 1 {
				r.suites[0].failures += number(n)
			}
		}
	}
}

func (r *reader) start(element xml.StartElement) {
	attr := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch name := element.Name.Local; {
	case r.problem != nil:
	case name == "error" && strings.Contains(attr("type"), `PHPUnit\Framework\Risky`):
		r.red++ // PHPUnit 9 counts a test with no assertion among a report's errors, and passes it
	case name == "failure" || name == "error":
		r.problem = &problem{depth: r.depth, message: attr("message")}
	case r.testCase != nil:
		if name == "skipped" {
			r.testCase.skipped, r.testCase.todo = true, attr("type") == "todo"
		}
	case name == "testcase":
		r.testCase = r.newCase(attr, slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" }))
	case name == "testsuite" || name == "testsuites" || r.depth == 1:
		elapsed, _ := runlog.Duration(strings.ReplaceAll(attr("time"), ",", "") + "s")
		r.suites = append(r.suites, suite{
			depth: r.depth, name: runlog.Title(attr("name")), file: attr("file"), elapsed: elapsed, cases: r.cases, red: r.red,
			tests: number(attr("tests")), failures: number(attr("failures")) + number(attr("errors")),
		})
	}
}

func (r *reader) end() {
	s := r.suites[len(r.suites)-1]
	switch {
	case r.problem != nil && r.problem.depth == r.depth:
		if r.testCase == nil {
			r.red++
			r.Fault(sdk.Crash, s.name+" failed outside its tests:", r.problem.message, runlog.Head(r.problem.body.String(), 10))
		} else if r.testCase.problem == nil {
			r.testCase.problem = r.problem
		}
		r.problem = nil
	case r.testCase != nil && r.testCase.depth == r.depth:
		r.endCase()
	case s.depth == r.depth:
		r.suites = r.suites[:len(r.suites)-1]
		r.endSuite(s)
	}
}

func (r *reader) endSuite(s suite) {
	if elapsed := cmp.Or(s.elapsed, s.inner); len(r.suites) > 0 {
		r.suites[len(r.suites)-1].inner += elapsed
	} else {
		r.Duration += elapsed
	}
	name, cases := cmp.Or(s.name, "the report"), r.cases-s.cases
	switch {
	case s.failures > 0 && r.red == s.red:
		r.red++
		r.Fault(sdk.Crash, fmt.Sprintf("%s declares %d failures or errors, but none of its test cases has one", name, s.failures))
	case s.tests > cases && (s.name != "pytest" || cases == 0) && len(r.Errors) == 0: // pytest counts subtests too
		r.Fault(sdk.CutOff, fmt.Sprintf("%s declares %d tests, but lists %d", name, s.tests, cases))
	}
}

func number(s string) int {
	n, _, _ := runlog.Number(strings.TrimSpace(s))
	return n
}
