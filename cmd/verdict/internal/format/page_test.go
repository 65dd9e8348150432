package format

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/result"
)

// wordsOf returns the lines of a page's body, as a reader sees them without colour.
func wordsOf(page string) (lines []string) {
	_, body, _ := strings.Cut(page, "<body>")
	for line := range strings.Lines(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, " "))) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func withDiff() *result.Judgement {
	j := refused()
	j.Warnings = []result.Reason{
		{Code: "debug_print", Message: "calc.go:12: this prints", Fix: "remove it", File: "calc.go", Line: 12},
		{Code: "line_not_run", Message: "no test runs calc.go:13", File: "calc.go", Line: 13},
	}
	j.Criteria = []result.Criterion{
		{ID: 1, Text: "Double it", Status: result.CriterionProven, Detail: "TestDouble fails without the change"},
		{ID: 2, Text: "Reject -1", Status: result.CriterionUncited, Detail: "nothing is cited"},
	}
	j.Proof.Lines = []result.Lines{
		{File: "calc.go", Line: 10, EndLine: 11, Status: result.LineNoticed, Test: "TestDouble"},
		{File: "calc.go", Line: 13, EndLine: 13, Status: result.LineNotRun},
		{File: "calc.go", Line: 14, EndLine: 14, Status: result.LineUnnoticed, Detail: "it is dropped"},
		{File: "other.go", Line: 12, EndLine: 12, Status: result.LineUnchecked},
	}
	j.Diff = []result.FileDiff{
		{Change: result.Change{Path: "calc.go", Status: "modified"}, LeftOut: 2, Sections: [][]result.DiffLine{{
			{Old: 9, New: 9, Text: "func Double(n int) int {"}, {Old: 10, Text: "return n"},
			{New: 10, Text: "n *= 2"}, {New: 11, Text: "if n < 0 {"}, {New: 12, Text: "println(n", Clipped: true},
			{New: 13, Text: "n = 0 }"}, {New: 14, Text: "calls++"},
		}}},
		{Change: result.Change{Path: "logo.png", Status: "added"}, Opaque: true},
	}
	return j
}

func TestPageShowsEachLinesStatus(t *testing.T) {
	want := []string{
		"verdict judge", "ITERATE", "2 changed files since origin/main, strict mode",
		"Must be fixed", "calc_test.go:7: TestHalf was weakened tests_edited To fix: undo that",
		"Checks", "✗ tampering TestHalf was weakened", "? proof no test notices the change",
		"Criteria", criteriaCaveat + ".", "✓ proven 1. Double it TestDouble fails without the change", "✗ uncited 2. Reject -1 nothing is cited",
		"Warnings", "calc.go:12: this prints debug_print To fix: remove it", "no test runs calc.go:13 line_not_run",
		"The change",
		"✓ noticed a test fails when the line is altered",
		"! unnoticed tests run the line, and pass when it is altered",
		"✗ not run no test runs the line",
		"? unchecked verdict did not find out",
		"calc.go ✓ 2 noticed ! 1 unnoticed ✗ 1 not run",
		"9 9 func Double(n int) int {",
		"10 - return n",
		"10 ✓ noticed + n *= 2",
		"11 ✓ noticed + if n < 0 {",
		"Lines 10-11: checked by TestDouble",
		"12 + println(n [the rest of the line is not shown]",
		"debug_print this prints",
		"13 ✗ not run + n = 0 }",
		"14 ! unnoticed + calls++",
		"Line 14: no test fails when it is dropped",
		"There was no room for 2 changed lines of this file.",
		"logo.png added",
		"The file is binary or large, and was not read.",
	}
	if diff := cmp.Diff(want, wordsOf(render(t, "html", withDiff()))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	tagsWith := func(text string) []string {
		j := saying(text)
		j.Task, j.Criteria = &text, []result.Criterion{{Text: text, Detail: text}}
		j.Proof.Lines = []result.Lines{{File: text, Line: 1, EndLine: 1, Status: result.LineNoticed, Test: text}}
		j.Diff = []result.FileDiff{{Change: result.Change{Path: text, Status: "added"}, Sections: [][]result.DiffLine{{{New: 1, Text: text}}}}}
		return regexp.MustCompile(`<[^>]*>`).FindAllString(render(t, "html", j), -1)
	}
	plain := tagsWith("plain")
	if diff := cmp.Diff(plain, tagsWith(`"></td></style><script>a()</script><img src=x>`)); diff != "" {
		t.Errorf("the text changed the page's tags:\n%s", diff)
	}
	if i := slices.IndexFunc(plain, regexp.MustCompile(`<script|<link|\b(?:src|href)=`).MatchString); i >= 0 {
		t.Errorf("the page has %s", plain[i])
	}
}

func TestPageSaysWhatItLeavesOut(t *testing.T) {
	j := crowded()
	j.Warnings = nil
	for i := range 6001 {
		j.Warnings = append(j.Warnings, result.Reason{Code: "debug_print", Message: fmt.Sprint("print ", i)})
	}
	for i := range 310 {
		j.Diff = append(j.Diff, result.FileDiff{Change: result.Change{Path: fmt.Sprint(i, ".go"), Status: "added"}, LeftOut: 1})
	}
	page := render(t, "html", j)
	got := regexp.MustCompile(`\d+ more[^<]*`).FindAllString(page, -1)
	const rest = " more are not shown: the json format has them all."
	want := []string{"5901" + rest, "5900" + rest, "5901" + rest, "10 more files."}
	if diff := cmp.Diff(want, got); diff != "" || len(page) > 2<<20 {
		t.Errorf("%d bytes (-want +got):\n%s", len(page), diff)
	}
}
