package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/store/redistest"
	"github.com/verdict/verdict/core/result"
)

func open(t *testing.T, url string) store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func local(t *testing.T) store.Store {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return open(t, "")
}

func put[T record.Value](t *testing.T, s store.Store, task string, entry record.Entry[T]) {
	t.Helper()
	if err := store.Append(t.Context(), s, task, entry); err != nil {
		t.Fatal(err)
	}
}

func putRound(t *testing.T, s store.Store, baseline string, n int, j result.Judgement) {
	j.Iteration, j.Mode = &n, "mvp"
	put(t, s, "T", record.Entry[record.Round]{Round: n, Value: record.Round{Baseline: baseline, Judgement: &j}})
}

func audited(t *testing.T, s store.Store) *result.Audit {
	t.Helper()
	cfg, err := config.Parse("/", "/verdict.hcl", []byte("gate { pass_rate = 0.5 }"))
	if err != nil {
		t.Fatal(err)
	}
	trail, err := Load(t.Context(), s, "T")
	if err != nil {
		t.Fatal(err)
	}
	return trail.Audit(cfg)
}

func want(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestALaterJudgementReplacesItsRound(t *testing.T) {
	s := local(t)
	putRound(t, s, "a", 1, result.Judgement{Decision: result.Iterate})
	putRound(t, s, "a", 2, result.Judgement{Decision: result.Proceed})
	putRound(t, s, "a", 3, result.Judgement{Decision: result.Proceed})
	putRound(t, s, "a", 2, result.Judgement{Decision: result.Abort})
	putRound(t, s, "b", 1, result.Judgement{Decision: result.Proceed})
	var got []string
	for _, r := range audited(t, s).Rounds {
		got = append(got, fmt.Sprint(*r.Iteration, " ", r.Decision))
	}
	want(t, []string{"1 ITERATE", "2 ABORT", "1 PROCEED"}, got)

	put(t, s, "T", record.Entry[record.Baseline]{Value: record.Baseline{Task: "Next"}})
	if a := audited(t, s); a.Decision != nil || *a.Task.Task != "Next" {
		t.Errorf("a task that was begun again has %+v, want no decision", a.Task)
	}
}

func TestThresholdsAreThoseOfTheTime(t *testing.T) {
	s, at := local(t), time.Now()
	putRound(t, s, "a", 1, result.Judgement{})
	putRound(t, s, "a", 2, result.Judgement{ConfigSHA256: new(config.Digest([]byte("gate { pass_rate = 0.5 }")))})
	putRound(t, s, "a", 3, result.Judgement{ConfigSHA256: new("another")})
	putRound(t, s, "a", 4, result.Judgement{ConfigSHA256: new("another"), Feedback: result.Feedback{Timestamp: at}})
	put(t, s, "T", record.Entry[record.Run]{Value: record.Run{PassRate: 0.3}})
	put(t, s, "T", record.Entry[record.Run]{Value: record.Run{PassRate: 0.6, Judged: at}})
	var got []*float64
	for _, r := range audited(t, s).Rounds {
		got = append(got, r.PassRateThreshold)
	}
	want(t, []*float64{new(0.7), new(0.5), nil, new(0.6)}, got)
}

func TestRecordsAndConcerns(t *testing.T) {
	s := local(t)
	sure := &result.Reading{Confidence: &result.Confidence{Value: 0.9}}
	veto := &result.Reading{Confidence: sure.Confidence, Decision: &result.Decision{Value: result.Iterate}}
	finding := func(text string) []result.Finding {
		return []result.Finding{{Severity: result.Warning, Text: text, File: new("a.go")}}
	}
	putRound(t, s, "a", 1, result.Judgement{
		Decision: result.Iterate,
		Agents: []result.Agent{
			{Role: "owner", Name: "po", Reading: veto}, {Role: "implementer", Name: "coder", Reading: sure},
			{Role: "reviewer", Name: "far", Reading: sure, SHA256: new("x")},
		},
		Claims:   []result.Claim{{Agent: "coder", Contradicted: true}, {Agent: "coder"}},
		Feedback: result.Feedback{GatePassRate: new(0.5), FailingTests: []result.Test{{Name: "TestA"}, {Name: "TestB"}}, Findings: finding("a.go:3 No timeout.")},
	})
	putRound(t, s, "a", 2, result.Judgement{
		Decision: result.Proceed,
		Agents:   []result.Agent{{Role: "implementer", Name: "coder", Failure: new("it printed nothing")}, {Role: "reviewer", Name: "far", Failure: new("timed out")}},
		Feedback: result.Feedback{GatePassRate: new(1.0), FailingTests: []result.Test{{Name: "TestA"}}, Findings: append(finding("a.go:9 no timeout"), finding("No timeout!")...)},
	})
	// The first is the review that round 1 judged.
	put(t, s, "T", record.Entry[record.AgentResult]{Round: 1, Agent: "far", Value: record.AgentResult{Role: "reviewer", Reading: sure, SHA256: "x"}})
	put(t, s, "T", record.Entry[record.AgentResult]{Round: 3, Agent: "far", Value: record.AgentResult{Role: "reviewer", Reading: &result.Reading{Findings: finding("NO TIMEOUT")}}})
	a := audited(t, s)
	want(t, []result.AgentRecord{
		{Role: "implementer", Name: "coder", Answers: 2, Judged: 2, Passed: 1, Confidence: new(0.9), PassRate: new(0.75), Overconfident: 1, ContradictedClaims: 1},
		{Role: "reviewer", Name: "far", Answers: 3, Failures: 1, Judged: 2, Passed: 1, Confidence: new(0.9), PassRate: new(0.75), Overconfident: 1, Findings: 1},
		{Role: "owner", Name: "po", Answers: 1, Judged: 1, Confidence: new(0.9), PassRate: new(0.5)},
	}, a.Agents)
	want(t, []result.Concern{{Kind: "finding", Text: "NO TIMEOUT", Iterations: []int{1, 2, 3}}, {Kind: "test", Text: "TestA", Iterations: []int{1, 2}}}, a.Concerns)
	want(t, finding("a.go:9 no timeout"), a.Debt)
	if text := Insights(a); !strings.Contains(text, "Records: 4.") || !strings.Contains(text, "- in 3 rounds, the finding: NO TIMEOUT") {
		t.Errorf("the insights lack the count or the concern:\n%s", text)
	}
}

func TestADamagedRecordIsAnError(t *testing.T) {
	s := local(t)
	for task, data := range map[string]string{"wrong type": `[]`, "empty": `{}`} {
		if err := s.Append(t.Context(), store.Record{Task: task, Kind: "round", Data: []byte(data)}); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(t.Context(), s, task); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s gives %v, want an error", task, err)
		}
	}
}

func TestPruneGoesByTheNewestRecordInEitherStore(t *testing.T) {
	stores, now := []store.Store{local(t), open(t, redistest.Start(t).URL)}, time.Now()
	for _, s := range stores {
		for _, task := range []string{"old", "active"} {
			put(t, s, task, record.Entry[record.Baseline]{Time: now.Add(-2 * time.Hour)})
		}
	}
	put(t, stores[1], "active", record.Entry[record.Call]{})
	pruned, err := Prune(t.Context(), stores, t.TempDir(), PruneOptions{Before: now.Add(-time.Hour)})
	if err != nil {
		t.Fatal(err)
	}
	want(t, &result.Pruned{Removed: []string{"old"}, Kept: 1}, pruned)
	for _, s := range stores {
		if tasks, err := Tasks(t.Context(), s); err != nil || len(tasks) != 1 || tasks[0].TaskID != "active" {
			t.Errorf("got %+v, %v; want only the active task", tasks, err)
		}
	}
}
