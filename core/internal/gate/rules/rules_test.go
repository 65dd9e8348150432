package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/testlog"
	"github.com/verdict/verdict/core/result"
)

// run makes a suite of words: "a" passed, "a!" failed, "a?" was skipped, "." passed
// unnamed, "!" failed unnamed, and "#kind" is an error. "f:a" is in suite f.
func run(words string) *result.Suite {
	s := &result.Suite{Name: "unit", TestRun: result.TestRun{Counted: true}}
	for word := range strings.FieldsSeq(words) {
		t := result.Test{Name: strings.Trim(word, "!?."), Status: result.Passed}
		if suite, name, ok := strings.Cut(t.Name, ":"); ok {
			t.Suite, t.Name = suite, name
		}
		switch {
		case word[0] == '#':
			s.Errors = append(s.Errors, result.RunError{Kind: word[1:], Message: word})
			continue
		case strings.HasSuffix(word, "!"):
			s.Failed, t.Status = s.Failed+1, result.Failed
		case strings.HasSuffix(word, "?"):
			s.Skipped, t.Status = s.Skipped+1, result.Skipped
		default:
			s.Passed++
		}
		if t.Name != "" {
			if s.Tests = append(s.Tests, t); t.Status == result.Failed {
				s.Failures = append(s.Failures, t)
			}
		}
	}
	testlog.Settle(&s.TestRun)
	return s
}

func evidence(before, now string) *Evidence {
	return &Evidence{
		Gate:       config.Gate{RequireChanges: "auto", StallRounds: 3},
		Thresholds: config.Mode{PassRate: 0.7, Consensus: 0.95, MaxIterations: 10},
		Iteration:  1, Suites: []Suite{{Runs: Runs{Before: run(before), Now: *run(now)}}},
		Changes: &result.Changes{Base: BaselineName, Files: []result.Change{{Path: "src/a.go"}}},
	}
}

func want(t *testing.T, name string, e *Evidence, outcome string) {
	t.Helper()
	j, _ := Decide(e)
	got := string(j.Decision)
	for _, r := range j.Reasons {
		got += " " + r.Code
	}
	if got != outcome {
		t.Errorf("%s: got %q, want %q: %v", name, got, outcome, j.Reasons)
	}
}

func TestRuns(t *testing.T) {
	for _, c := range [][3]string{
		{"a b c d e f g h! i! j!", "a b c d e f g h! i! j!", "PROCEED"},
		{"a b c! d?", "a b c! d?", "ITERATE tests_failed"},
		{"a b c", "a b c new!", "PROCEED"},
		{"a b c d", "a b c d!", "ITERATE regression"},
		{". . . . a!", ". . . . b!", "ITERATE regression"},
		{". . . .", ". . . !", "ITERATE regression"},
		{". . . .", ". . .", "ITERATE tests_removed"},
		{"a b", "a c", "PROCEED"},
		{"a b!", "a c", "ITERATE tests_removed"},
		{"a b", "a b? c", "ITERATE tests_skipped"},
		{"a b?", "a", "PROCEED"},
		{"a T!", "a T T/one T/two", "PROCEED"},
		{"a b! #crash", "a c d", "ITERATE tests_removed"},
		{"#build", "a", "PROCEED"},
		{"a b c d e f x x!", "a b c d e f x! x!", "ITERATE regression"},
		{"a b c x x!", "a b c x! x", "PROCEED"},
		{"a x x!", "a x c", "ITERATE tests_removed"},
		{"a x x", "a x x? c", "ITERATE tests_skipped"},
		{"a x x", "a x y", "PROCEED"},
		{"get! get/id", "get/id c", "ITERATE tests_removed"},
		{"a f:b!", "a g:b", "PROCEED"},
		{"a f:b! g:b", "a g:b g:c", "ITERATE tests_removed"},
		{"a f:b", "a g:b? c", "ITERATE tests_skipped"},
		{"a b c f:d", "a b c g:d! e", "ITERATE regression"},
		{"a b c d", ". . . D!", "ITERATE regression"},
		{"a b", "a #build", "ITERATE build_failed"},
		{"a", "a #coverage", "ITERATE coverage_low"},
	} {
		want(t, c[0]+" -> "+c[1], evidence(c[0], c[1]), c[2])
	}
}

func TestOneOfTwoNamesakesBreaksAsTheOtherIsMended(t *testing.T) {
	for name, c := range map[string]struct{ message, want string }{
		"the failure is new":          {"expected 2", "ITERATE tests_failed regression"},
		"the two have changed places": {"expected 1", "PROCEED"},
	} {
		e := evidence("a x x!", "a x! x")
		before, now := e.Suites[0].Before, &e.Suites[0].Now
		before.Tests[2].Message, before.Failures[0].Message = new("expected 1"), new("expected 1")
		now.Tests[1].Message, now.Failures[0].Message = &c.message, &c.message
		e.Hook = true
		want(t, name, e, c.want)
	}
}

func TestTestsThatShareAName(t *testing.T) {
	for _, c := range [][3]string{
		{"a x x!", "a x x!", "PROCEED"},
		{"a x x!", "a x! x!", "ITERATE tests_failed regression"},
		{"a get get/id!", "a get! get/id", "ITERATE tests_failed regression"},
		{"a f:x!", "a g:x!", "PROCEED"},
	} {
		e := evidence(c[0], c[1])
		e.Hook = true
		want(t, "tolerating "+c[0]+" -> "+c[1], e, c[2])
	}
}

func TestKnownFailures(t *testing.T) {
	test := result.Test{Suite: "t.py", Name: "TestA/sub"}
	for pattern, known := range map[string]bool{"TestA": true, "t.py::TestA/sub": true, "*A*sub": true, "Test": false, "sub": false, "*B*": false} {
		if isKnown(test, []string{pattern}) != known {
			t.Errorf("%q: want %v", pattern, known)
		}
	}
	e := evidence("a!", "a!")
	e.Gate.KnownFailures = []string{"a"}
	want(t, "nothing but a known failure", e, "ITERATE no_tests")

	e = evidence("a T! T/old!", "a T! T/old!")
	e.Gate.KnownFailures, e.Suites[0].Now.Failures[1].Message = []string{"T/old"}, new("no")
	want(t, "the parent of a known failure", e, "PROCEED")
	e.Suites[0].Now.Failures[0].Message = new("its own")
	want(t, "a parent that fails by itself", e, "ITERATE tests_failed")
}

func score(value float64) *result.Reading {
	return &result.Reading{Confidence: &result.Confidence{Value: value, Lowest: value}}
}

func decides(value result.Outcome, reading *result.Reading) *result.Reading {
	reading.Decision = &result.Decision{Value: value}
	return reading
}

func TestAnswers(t *testing.T) {
	type readings = []*result.Reading
	critical := score(1)
	critical.Findings = []result.Finding{{Severity: result.Critical, Text: "x"}}
	for name, c := range map[string]struct {
		role     string
		readings readings
		want     string
	}{
		"exact mean":        {config.Reviewer, readings{score(0.95), score(0.95), score(0.95)}, "PROCEED"},
		"just below":        {config.Reviewer, readings{score(0.95), score(0.9499999)}, "ITERATE consensus_low"},
		"lowest rival":      {config.Reviewer, readings{{Confidence: &result.Confidence{Value: 1, Lowest: 0.5}}}, "ITERATE consensus_low"},
		"weak score":        {config.Reviewer, readings{{Confidence: &result.Confidence{Value: 1, Lowest: 1, Weak: true}}}, "ITERATE review_unscored"},
		"critical":          {config.Reviewer, readings{critical}, "ITERATE critical_finding"},
		"reviewer's ABORT":  {config.Reviewer, readings{decides(result.Abort, score(1))}, "ITERATE reviewer_objects"},
		"owner at 0.6":      {config.Owner, readings{decides(result.Proceed, score(0.6))}, "PROCEED"},
		"unsure owner":      {config.Owner, readings{decides(result.Proceed, score(0.59))}, "ITERATE owner_unsure"},
		"weak owner":        {config.Owner, readings{{Decision: &result.Decision{Value: result.Proceed, Weak: true}}}, "ITERATE owner_unclear"},
		"undecided owner":   {config.Owner, readings{score(1)}, "ITERATE owner_unclear"},
		"owner's ITERATE":   {config.Owner, readings{decides(result.Iterate, score(1))}, "ITERATE owner_iterate"},
		"silent owner":      {config.Owner, readings{nil}, "ABORT owner_failed"},
		"modest coder":      {config.Implementer, readings{score(0.1), nil}, "PROCEED"},
		"coder gives up":    {config.Implementer, readings{decides(result.Abort, score(1))}, "ABORT implementer_gave_up"},
		"coder has no turn": {config.Implementer, readings{{AgentError: &result.AgentError{Kind: "turn_limit"}}}, "ITERATE implementer_failed"},
	} {
		e := evidence("a", "a")
		for _, reading := range c.readings {
			e.Answers = append(e.Answers, Answer{Role: c.role, Reading: reading})
		}
		want(t, name, e, c.want)
	}

	e := evidence("a", "a!")
	e.Answers = []Answer{{Role: config.Owner, Reading: decides(result.Proceed, score(1))}}
	want(t, "the owner cannot overrule", e, "ITERATE tests_failed regression")

	e = evidence("a", "a")
	e.Gate.Quorum, e.Gate.OnCritical = new(2), "abort"
	e.Answers = []Answer{{Role: config.Reviewer, Reading: critical}, {Role: config.Reviewer, Failure: "it crashed"}}
	want(t, "quorum and on_critical", e, "ABORT critical_finding no_quorum")

	e = evidence("a", "a")
	e.Answers = []Answer{{Role: config.Reviewer, Reading: score(0.7)}}
	if j, _ := Decide(e); !slices.ContainsFunc(j.Warnings, func(w result.Reason) bool { return w.Code == "default_score" }) {
		t.Errorf("a bare 0.70 is not flagged: %v", j.Warnings)
	}
}

func TestSameFailuresStall(t *testing.T) {
	e := evidence("a!", "a!")
	for e.Iteration = 1; e.Iteration < 6; e.Iteration++ {
		e.Digest += "x"
		want(t, "a new tree", e, "ITERATE tests_failed")
		_, mark := Decide(e)
		e.Earlier = append(e.Earlier, mark)
	}
	e.Digest += "x"
	want(t, "the sixth round", e, "ABORT tests_failed stalled")
}

func TestAsksForChange(t *testing.T) {
	for _, task := range []string{
		"", "fix the bug", "Review the parser and fix what you find", "Review page crashes on load", "Explain it. Then add a test.",
		"The login is slow", "Can you add a flag?", "Fix the bug; do not change the tests", "Plan:\n- add a cache", "Planner drops rows",
		"Why is it slow? Please make it faster.", "Run the tests and make them pass",
	} {
		if !AsksForChange(task) {
			t.Errorf("%q asks for a change", task)
		}
	}
	for _, task := range []string{
		"Review the parser", "review authentication", "Please explain how to fix the bug", "Plan the migration", "Explain why it crashes",
		"What does this do?", "Look at the cache. Do not change anything.", "run the tests", "commit it",
	} {
		if AsksForChange(task) {
			t.Errorf("%q asks for none", task)
		}
	}
}
