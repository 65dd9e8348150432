package cfn

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/result"
)

// The wanted values are what JavaScript's toFixed gives.
func TestFixed(t *testing.T) {
	for f, want := range map[float64]string{0.125: "0.13", 0.855: "0.85", 0.845: "0.84", 0.875: "0.88", 1: "1.00"} {
		if got := fixed(f, 2); got != want {
			t.Errorf("fixed(%v, 2) = %s, want %s", f, got, want)
		}
	}
	if got, _ := json.Marshal(Gate(0.95001, 0.95, "m").Gap); string(got) != "0" {
		t.Errorf("a tiny negative gap is %s, want 0", got)
	}
}

func TestCalculatedConfidence(t *testing.T) {
	for _, c := range []struct {
		files int
		text  string
		want  float64
	}{
		{0, "Tests passed: 9\nTests failed: 0", 0},
		{1, "", 0.5}, {2, "", 0.5}, {3, "", 0.75},
		{5, "Tests passed: 9\nTests failed: 0", 0.75},
		{6, "", 0.85},
		{6, "Tests passed: 9", 0.85},
		{6, "Tests passed: 0\nTests failed: 0", 0.85},
		{6, "Tests passed: 8\nTests failed: 1", 0.85},
		{6, "tests passed: all. **Tests Passed:** 9, **TESTS FAILED**: 1", 0.9},
		{6, `{"tests_passed": 9, "tests_failed": 0}`, 0.95},
		{6, "Tests passed: 100%\nTests failed: 0", 0.85},
	} {
		if got := Loop3(Call{}, &result.Reading{Text: c.text}, c.files, nil); got.Confidence != c.want {
			t.Errorf("%d files and %q give %v, want %v", c.files, c.text, got.Confidence, c.want)
		}
	}
}

func TestLabelledText(t *testing.T) {
	for text, want := range map[string]string{
		"Audit Analysis: fine\nmore":                "fine",
		"İ **audit analysis:**\n\n  fine \nmore":    "fine",
		`{"audit_analysis": "a \"b\"", "other": 1}`: `a "b"`,
		`Audit Analysis: "flaky" tests recur`:       `"flaky" tests recur`,
		"the audit analysis is missing":             "",
	} {
		if got := labelledText(text, "audit analysis"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestConsensusFailsClosed(t *testing.T) {
	for results, want := range map[string]string{
		`[]`:                                    "No validators provided",
		`[{"score": 85}]`:                       "No valid confidence scores from validators",
		`[{"score": 85, "lowestScore": 1}]`:     "No valid confidence scores from validators",
		`[{"score": -1}, {"score": "1"}, null]`: "No valid confidence scores from validators",

		`[{"score": 1}, {"score": null}]`:                        "FAIL: 100% consensus from 1 validators",
		`{"score": 1} [{"score": 0.9, "scoreSource": "none"}]`:   "FAIL: 95% consensus from 2 validators",
		`{"score": 1, "agentError": {"kind": "quota"}}`:          "FAIL: 100% consensus from 1 validators",
		`{"score": 1, "lowestScore": 0.4}`:                       "FAIL: 40% consensus from 1 validators",
		`{"score": 1, "issues": ["x", {"severity":"critical"}]}`: "FAIL: 100% consensus from 1 validators (1 critical)",
	} {
		got, err := Consensus(results, 0.7)
		if err != nil || got.Passed || got.Summary != want || len(got.Reasons) == 0 {
			t.Errorf("%s gives %+v, %v; want a reason and %q", results, got, err, want)
		}
	}
	for _, results := range []string{`nope`, `{"a": 1}`, `[1]`, `null`, `[{"score": 1, "criticalCount": "2"}]`, `[{"score": 1, "criticalCount": -1}]`, `[{"score": 1}] x`} {
		if _, err := Consensus(results, 0.7); !errors.Is(err, ErrNotResults) {
			t.Errorf("%s gives %v, want ErrNotResults", results, err)
		}
	}
}

func FuzzConsensus(f *testing.F) {
	f.Add(`[{"score": 0.9, "criticalCount": 1}] {"score": 1e-320, "weak": true} {"score": 1e999}`)
	f.Add(`{"score": 0.7, "lowestScore": 0.7, "issues": [{"severity": "WARNING"}]}`)
	f.Fuzz(func(t *testing.T, results string) {
		c, err := Consensus(results, 0.7)
		if err == nil && c.Passed && (c.AverageScore < 0.7 || c.ScoredCount != c.ValidatorCount || c.Details.CriticalIssuesTotal != 0) {
			t.Errorf("passed: %+v", c)
		}
	})
}

func FuzzLabels(f *testing.F) {
	f.Add("Tests passed: 9 tests_failed\": 99999999999 **Audit Analysis**: \"\\u00\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if rate := Loop3(Call{}, &result.Reading{Text: text}, 9, nil).PassRate; rate != nil && !(*rate >= 0 && *rate <= 1) {
			t.Errorf("the pass rate is %v", *rate)
		}
		if got := labelledText(text, "audit analysis"); got != "" && !strings.Contains(text, ":") {
			t.Errorf("found %q without a label", got)
		}
	})
}

func TestPassRate(t *testing.T) {
	for _, c := range []struct {
		run  result.TestRun
		want float64
	}{
		{result.TestRun{Green: true}, 1},
		{result.TestRun{Passed: 9, Failed: 1}, 0},
		{result.TestRun{Counted: true}, 0},
		{result.TestRun{Counted: true, Passed: 2}, 0},
		{result.TestRun{Counted: true, Passed: 2, Failed: 1}, 0.6667},
		{result.TestRun{Counted: true, Passed: 2, Failed: 1, Errors: []result.RunError{{}}}, 0},
		{result.TestRun{Counted: true, Green: true, Passed: 3, Skipped: 1}, 0.75},
		{result.TestRun{Counted: true, Green: true, Passed: 99999, Skipped: 1}, 0.9999},
		{result.TestRun{Counted: true, Passed: 94996, Failed: 5004}, 0.9499},
	} {
		if got := passRate(&c.run); got != c.want {
			t.Errorf("%+v gives %v, want %v", c.run, got, c.want)
		}
	}
}

func TestRoundedRateMeetsAGateOnlyIfTheCountsDo(t *testing.T) {
	for total := 1; total < 3000; total++ {
		for _, percent := range []int{70, 95, 98, 100} {
			for _, passed := range []int{(total*percent - 1) / 100, (total*percent + 99) / 100} {
				rate := passRate(&result.TestRun{Counted: true, Green: passed == total, Passed: passed, Failed: total - passed})
				if got, want := rate >= float64(percent)/100, passed*100 >= total*percent; got != want {
					t.Fatalf("%d of %d is %v: meets %d%% is %v, want %v", passed, total, rate, percent, got, want)
				}
			}
		}
	}
}

func TestObjectionLeavesNoDecision(t *testing.T) {
	reading := &result.Reading{Decision: &result.Decision{Value: result.Proceed}, Objection: &result.Objection{Line: 2, Text: "REJECT"}}
	if _, err := Decision("", reading, true); !errors.Is(err, ErrNoDecision) {
		t.Errorf("got %v, want ErrNoDecision", err)
	}
	if got, err := Decision("", reading, false); err != nil || got.Decision != result.Iterate {
		t.Errorf("lenient: got %+v, %v; want ITERATE", got, err)
	}
}

func TestFailedTestNames(t *testing.T) {
	run := &result.TestRun{
		Adapters: []string{"gotest", "pytest"},
		Failures: []result.Test{{Suite: "example.com/a", Name: "TestA"}, {Suite: "t.py", Name: "TestB::test_c"}},
	}
	got := Tests("auto", "", run)
	if diff := cmp.Diff([]string{"go", "TestA", "t.py::TestB::test_c"}, append([]string{got.Framework}, got.FailedTestNames...)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
