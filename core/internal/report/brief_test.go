package report

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/verdict/verdict/core/result"
)

func TestHugeRoundFitsAndKeepsEverySection(t *testing.T) {
	long := strings.Repeat("é long line\n", 5000)
	j := &result.Judgement{Decision: result.Iterate}
	for i := range 500 {
		long := strconv.Itoa(i) + long // so that none is a repeat
		j.Reasons = append(j.Reasons, result.Reason{Message: long, Fix: long})
		j.Feedback.FailingTests = append(j.Feedback.FailingTests, result.Test{Name: "TestA", File: new("a.go"), Line: new(3), Message: &long})
		j.Feedback.Findings = append(j.Feedback.Findings, result.Finding{Severity: result.Critical, Text: long, File: new("b.go")})
		j.Claims = append(j.Claims, result.Claim{Text: "all pass", Contradicted: true})
	}
	brief := Context{Task: long, Deliverables: strings.Fields(long), Iteration: 2, Feedback: long, Previous: &Previous{Failed: strings.Fields(long)}}
	for _, text := range []string{Brief(j), brief.Text(j), brief.Line()} {
		if len(text) >= 10000 || !utf8.ValidString(text) {
			t.Errorf("%d bytes, valid UTF-8: %v", len(text), utf8.ValidString(text))
		}
	}
	for _, want := range []string{"What must change", "TestA (a.go:3)", "CRITICAL: 0é", "(b.go)", `"all pass"`, " more\n"} {
		if !strings.Contains(brief.Text(j), want) {
			t.Errorf("no %q in:\n%s", want, brief.Text(j))
		}
	}
	if strings.Contains(brief.Line(), "\n") {
		t.Error("the line has a line break")
	}
}

func TestBriefQuotesTheReviewerAndKeepsOperatorAdviceOut(t *testing.T) {
	stance := &result.Stance{Value: result.ChangesRequested, Reasons: []string{"Release the lock", strings.Repeat("and more ", 300)}}
	brief := Brief(&result.Judgement{
		Decision: result.Iterate,
		Reasons:  []result.Reason{{Code: "review_unscored", Message: "reviewer bo states no clear score", Fix: "have the reviewer add one"}},
		Agents:   []result.Agent{{Role: "reviewer", Name: "ada", Reading: &result.Reading{Stance: stance}}},
	})
	if !strings.Contains(brief, "reviewer ada:\n    > Release the lock\n    > and more") || strings.Contains(brief, "have the reviewer") {
		t.Errorf("got:\n%s", brief)
	}
}
