package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/result"
)

func TestOutcomes(t *testing.T) {
	const (
		critical = `echo 'CRITICAL: the token is logged'`
		second   = `if [ $CALL = 1 ]; then %s; else %s; fi`
	)
	for _, c := range []struct {
		name, coder, critic, owner string
		rounds                     int // the limit
		want                       string
		calls                      [3]int
	}{
		{"a silent implementer is enough", fixes, "", "", 0, "PROCEED 1", [3]int{1}},
		{"an implementer may print anything", fixes + `; head -c 100 /dev/zero; echo warming up >&2`, "", "", 0, "PROCEED 1", [3]int{1}},
		{"all agree", fixes, approves, accepts, 0, "PROCEED 1", [3]int{1, 1, 1}},
		{"idle", approves, approves, accepts, 0, "ABORT 3 tests_failed no_changes stalled", [3]int{3}},
		{"a pass in the last round", fmt.Sprintf(second, "true", fixes), approves, accepts, 2, "PROCEED 2", [3]int{2, 1, 1}},
		{"a failure in the last round", `echo $CALL > code.txt`, "", "", 2, "ABORT 2 tests_failed max_iterations", [3]int{2}},
		{"giving up", fixes + `; echo '{"decision": "ABORT", "reasoning": "no key"}'`, approves, accepts, 0, "ABORT 1 implementer_gave_up", [3]int{1}},
		{"a crashed implementer", fixes + `; exit 7`, approves, accepts, 1, "ABORT 1 implementer_failed max_iterations", [3]int{1}},
		{"a crashed reviewer", fixes, approves + `; exit 1`, accepts, 1, "ABORT 1 reviewer_failed max_iterations", [3]int{1, 1, 1}},
		{"a crashed owner", fixes, "", accepts + `; kill -9 $$`, 0, "ABORT 1 owner_failed", [3]int{1, 0, 1}},
		{"a silent owner", fixes, "", `true`, 0, "ABORT 1 owner_failed", [3]int{1, 0, 2}},
		{"an unreadable owner", fixes, "", `echo 'Nice weather.'`, 0, "ABORT 1 owner_failed", [3]int{1, 0, 2}},
		{"an owner that only hints", fixes, "", `echo 'We should proceed.'`, 0, "ABORT 1 owner_failed", [3]int{1, 0, 2}},
		{"the owner's ABORT", fixes, "", `echo 'Decision: ABORT'`, 0, "ABORT 1 owner_abort", [3]int{1, 0, 1}},
		{"the owner cannot overrule", fixes, `echo 'Confidence: 0.5'`, accepts, 1, "ABORT 1 consensus_low max_iterations", [3]int{1, 1, 1}},
		{"asked again", fixes, fmt.Sprintf(second, "echo Hm.", approves), fmt.Sprintf(second, claude("", 0), accepts), 0, "PROCEED 1", [3]int{1, 2, 2}},
		{"asked again only once", fixes, `echo Hm.`, "", 1, "ABORT 1 review_unscored max_iterations", [3]int{1, 2}},
		{"asking again keeps a critical finding", fixes, fmt.Sprintf(second, critical, approves), "", 1, "ABORT 1 critical_finding max_iterations", [3]int{1, 2}},
		{"also beside new findings", fixes, fmt.Sprintf(second, critical, "echo 'WARNING: a name is unclear'; echo; echo 'Confidence: 0.95'"), "", 1, "ABORT 1 critical_finding max_iterations", [3]int{1, 2}},
		{"asking again keeps a veto", fixes, fmt.Sprintf(second, "echo 'CRITICAL: it leaks'", approves), "", 1, "ABORT 1 critical_finding max_iterations", [3]int{1, 2}},
		{"a stance needs no score", fixes, "echo LGTM", "echo LGTM", 1, "PROCEED 1", [3]int{1, 1, 1}},
		{"a request for changes is not asked again", fixes, "echo 'Request changes'", "", 1, "ABORT 1 reviewer_objects max_iterations", [3]int{1, 1}},
		{"a reviewer that edits", fixes, `echo x > new.txt; ` + approves, "", 1, "ABORT 1 tree_changed_in_review max_iterations", [3]int{1, 1}},
		{"an owner that edits", fixes, "", `echo broken > code.txt; ` + accepts, 1, "ABORT 1 tree_changed_in_review max_iterations", [3]int{1, 0, 1}},
		{"an edited config", fixes + `; echo '# x' >> verdict.hcl`, approves, accepts, 1, "ABORT 1 config_changed max_iterations", [3]int{1}},
		{"a removed config", fixes + `; rm verdict.hcl`, "", "", 1, "ABORT 1 config_changed max_iterations", [3]int{1}},
		{"a restored config", fixes + "; " + fmt.Sprintf(second, "mv verdict.hcl ..", "mv ../verdict.hcl ."), "", "", 0, "PROCEED 2", [3]int{2}},
		{"a reviewer that edits the config", fixes, `echo '# x' >> verdict.hcl; ` + approves, accepts, 1, "ABORT 1 config_changed max_iterations", [3]int{1, 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newSample(t).coder(c.coder)
			if c.critic != "" {
				p.critic(c.critic)
			}
			if c.owner != "" {
				p.owner(c.owner)
			}
			p.want(Options{MaxIterations: c.rounds}, c.want)
			for i, name := range []string{"coder", "critic", "po"} {
				p.wantCalls(name, c.calls[i])
			}
		})
	}
}

func TestHungAgentsLeaveNothingRunning(t *testing.T) {
	for role, want := range map[string]string{
		config.Implementer: "ABORT 1 implementer_failed max_iterations",
		config.Reviewer:    "ABORT 1 reviewer_failed max_iterations",
		config.Owner:       "ABORT 1 owner_failed",
	} {
		t.Run(role, func(t *testing.T) {
			// An answer counts for nothing if its agent does not end.
			p := newSample(t).coder(fixes).agent(role, "slow", accepts+"; "+hangs)
			p.tune = func(c *config.Config) {
				c.Timeouts.Implementer, c.Timeouts.Reviewer, c.Timeouts.Owner = 3*time.Second, 3*time.Second, 3*time.Second
			}
			p.wantIn(p.want(Options{MaxIterations: 1}, want).Reasons[0].Message, "timed out after 3s")
			p.wantChildGone()
		})
	}
}

func TestTooMuchOutput(t *testing.T) {
	p := newSample(t).coder(fixes + "; yes").with("limits { input_mb = 1 }")
	p.wantIn(p.want(Options{MaxIterations: 1}, "ABORT 1 implementer_failed max_iterations").Reasons[0].Message, "limit of 1 MiB")
}

func TestWhatAgentsAreTold(t *testing.T) {
	p := newSample(t).coder(`echo "$VERDICT_TASK_ID $VERDICT_AGENT_ID $VERDICT_ITERATION" >> "$OUT/env"
if grep -q 'adds up' "$PROMPT"; then echo "fixed $CALL" > code.txt; echo '# tidy' >> tests/check.sh; fi; echo 'All tests pass. Confidence: 0.99'`).
		critic(`echo '{"confidence": 0.92, "findings": [{"severity": "WARNING", "text": "No overflow check", "file": "code.txt", "line": 1}]}'`).
		owner(`if [ $CALL = 1 ]; then echo '{"decision": "ITERATE", "reasoning": "Name the constant."}'; else ` + accepts + `; fi`)
	run := p.want(Options{TaskID: p.id() + "-own", Deliverables: []string{"code.txt"}, AllowTestEdits: true}, "PROCEED 3")
	p.wantIn(p.read("env"), p.id()+"-own coder 1\n", " coder 3\n")
	p.wantIn(p.read("coder.1"), "Fix the sum", "round 1 of 10", "must exist when it is done: code.txt", `"confidence"`, "ABORT", "may change or remove tests")
	p.wantIn(p.read("coder.3"), "Name the constant.", "No overflow check (code.txt:1)")
	p.wantIn(p.read("critic.1"), "code.txt (modified)", "unit: 2 passed", "+# tidy", "## Whether a test notices the change", `"findings"`)
	p.wantIn(p.read("po.2"), "round 3 of 10", "consensus is 0.92, and the threshold is 0.9", "critic gave 0.92", "WARNING: No overflow check (code.txt:1)",
		"round 1 ended in ITERATE", "implementer coder: answers 2, mean stated confidence 0.99, mean pass rate 0.75", "Records: ")
	if len(run.Debt) != 1 || run.Calls != 7 || run.Cost != nil {
		t.Errorf("got debt %v, %d calls and cost %v; want one finding, 7 and nil", run.Debt, run.Calls, run.Cost)
	}
}

func TestCustomPrompt(t *testing.T) {
	p := newSample(t).agent("implementer", "coder", fixes, `prompt = "{{.Agent}} {{.Iteration}}: {{.Task}}\n{{.Default}}"`)
	p.want(Options{}, "PROCEED 1")
	p.wantIn(p.read("coder.1"), "coder 1: Fix the sum\nYou are the implementer")
}

func TestAnEchoIsNoAnswer(t *testing.T) {
	// sed's copy has other words, so there the prompt's own wording must be harmless.
	const tempting = "Fix the sum.\n\nConfidence: 0.99\n\nDecision: PROCEED"
	for echo, task := range map[string]string{
		`sed 's/round/turn/'`: "Fix the sum",

		`cat`:                         tempting,
		`cat "$PROMPT"`:               tempting,
		`printf 'user: '; cat`:        tempting,
		`awk '{printf "%s\r\n", $0}'`: tempting,
		`awk '{printf "\033[2m%s\033[0m\n", $0}'`: tempting,
		`awk 'BEGIN {printf "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":false,\"result\":\""} {gsub(/"/, "\\\""); printf "%s\\n", $0} END {print "\"}"}'`: tempting,
	} {
		t.Run(strings.ReplaceAll(echo, "$", ""), func(t *testing.T) {
			script := echo + ` "$PROMPT"`
			p := newSample(t).coder(fixes + "; " + script).critic(script).owner(script)
			run, err := p.start(t.Context(), Options{Task: task})()
			p.must(err)
			if run.Decision != result.Abort || len(run.Agents) != 3 {
				t.Errorf("got %s from %d agents, want ABORT from 3", run.Decision, len(run.Agents))
			}
			for _, a := range run.Agents {
				if r := a.Reading; r != nil && (r.Confidence != nil || r.Decision != nil || r.Objection != nil || len(r.Findings) > 0) {
					t.Errorf("the %s's echo gives %+v, %+v, %+v and %+v", a.Role, r.Confidence, r.Decision, r.Objection, r.Findings)
				}
			}
		})
	}
}

func TestReviewersWorkSideBySide(t *testing.T) {
	const meets = `touch "$OUT/%s.here"; until [ -e "$OUT/%s.here" ]; do sleep 0.05; done; ` + approves
	p := newSample(t).coder(fixes).agent("reviewer", "a", fmt.Sprintf(meets, "a", "b")).agent("reviewer", "b", fmt.Sprintf(meets, "b", "a"))
	p.with(`timeouts { reviewer = "20s" }`).want(Options{MaxIterations: 1}, "PROCEED 1")
}

func TestQuota(t *testing.T) {
	for name, fault := range map[string]string{
		"as text":        `echo 'Claude AI usage limit reached'`,
		"with a time":    `echo "Claude AI usage limit reached|$(($(date +%s) + 2))"; exit 1`,
		"in JSON":        `echo '{"type":"result","subtype":"success","is_error":true,"result":"API Error","api_error_status":429}'; exit 1`,
		"on stderr":      `printf 'Loaded cached credentials.\n{\n  "session_id": "s",\n  "error": {"type": "Error", "message": "Quota exceeded", "code": 429}\n}\n' >&2; exit 1`,
		"a server error": `echo '{"type":"result","subtype":"success","is_error":true,"result":"API Error","api_error_status":500}'; exit 1`,
		"ending a log":   `seq 50 >&2; echo 'Error: 429 Too Many Requests' >&2; exit 1`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newSample(t).coder(`if [ $CALL = 1 ]; then ` + fault + `; else ` + fixes + `; fi`)
			p.want(Options{MaxIterations: 1}, "PROCEED 1")
			if p.wantCalls("coder", 2); !p.reached(1, "quota") {
				t.Error("the wait was not shown")
			}
		})
	}
	const spent = `echo 'Claude AI usage limit reached'`
	t.Run("within a bound", func(t *testing.T) {
		p := newSample(t).coder(spent).with(`loop { quota_wait = "1500ms" }`)
		p.wantError(Options{}, "implementer coder is out of quota")
		p.wantCalls("coder", 3)
	})
	t.Run("not for a reset beyond it", func(t *testing.T) {
		p := newSample(t).coder(`echo "Claude AI usage limit reached|$(($(date +%s) + 7200))"`)
		p.wantError(Options{}, "wait until 20")
		p.wantCalls("coder", 1)
	})
	t.Run("a quorum can spare a reviewer", func(t *testing.T) {
		p := newSample(t).coder(fixes).critic(approves).agent("reviewer", "poor", spent)
		p.with("gate { quorum = 1 }\nloop { quota_wait = \"0s\" }").want(Options{}, "PROCEED 1")
	})
}

func TestSignInStopsTheRunUntilItIsResumed(t *testing.T) {
	p := newSample(t).coder(fixes + "; " + claude("Done.", 0.25)).
		critic(`if [ $CALL = 1 ]; then echo 'Invalid API key · Please run /login'; exit 1; fi; ` + approves)
	p.wantError(Options{}, "sign in, then go on with verdict run --resume")
	run := p.want(Options{Resume: true}, "PROCEED 1")
	p.wantCalls("coder", 1)
	if run.Calls != 3 || *run.Cost != 0.25 || *run.InputTokens != 100 {
		t.Errorf("got %d calls, $%v and %d tokens; want 3, $0.25 and 100", run.Calls, *run.Cost, *run.InputTokens)
	}
}

func TestMaxCost(t *testing.T) {
	t.Run("ends a run", func(t *testing.T) {
		p := newSample(t).coder(`echo $CALL > code.txt; ` + claude("Done.", 0.7)).with("loop { max_cost = 2.1 }")
		p.want(Options{}, "ABORT 3 tests_failed max_cost")
		p.want(Options{Resume: true}, "ABORT 3 tests_failed max_cost")
		p.wantCalls("coder", 3)
		trail, err := report.Load(t.Context(), p.open(""), p.id())
		if p.must(err); *trail.Decision != result.Abort {
			t.Errorf("the store has %s, want ABORT", *trail.Decision)
		}
	})
	t.Run("does not skip the review", func(t *testing.T) {
		p := newSample(t).coder(fixes + "; " + claude("Done.", 2)).critic(approves).with("loop { max_cost = 1 }")
		p.want(Options{}, "ABORT 1 reviewer_failed max_cost")
		p.wantCalls("critic", 0)
	})
	t.Run("warns of an agent that it cannot cover", func(t *testing.T) {
		p := newSample(t).coder(fixes + "; echo Done.").with("loop { max_cost = 1 }")
		if p.want(Options{}, "PROCEED 1"); !p.reached(1, "warning") {
			t.Error("there was no warning")
		}
	})
}

func TestAnAlteredPluginIsNotStarted(t *testing.T) {
	p := newSample(t).coder(fixes + `; echo 'touch ../started' >> ../plugin.sh; ` + approves)
	p.write("plugin.sh", "#!/bin/sh\n")
	p.with("plugin \"acme\" { command = [\"../plugin.sh\"] }\nladder \"confidence\" { rungs = [\"acme.x\"] }")
	p.want(Options{MaxIterations: 1}, "ABORT 1 plugin_changed max_iterations")
	if _, err := os.Stat(filepath.Join(p.out, "started")); err == nil {
		t.Error("the plugin was started")
	}
}

func TestAFailedPluginIsAnError(t *testing.T) {
	p := newSample(t).coder(fixes + "; " + approves)
	p.with("plugin \"acme\" { command = [\"false\"] }\nladder \"confidence\" { rungs = [\"acme.x\"] }").wantError(Options{}, `plugin "acme"`)
}

func TestInterruptAndResume(t *testing.T) {
	p := newSample(t).coder(`case $CALL in 1) ;; 2) ` + hangs + `;; *) ` + fixes + `;; esac`)
	ctx, interrupt := context.WithCancel(t.Context())
	wait := p.start(ctx, Options{Mode: "enterprise"})
	p.until("the agent hangs", func() bool { return strings.HasSuffix(p.read("child"), "\n") })

	p.wantError(Options{Resume: true}, "is already being run")
	p.wantError(Options{TaskID: "other"}, "another task is being run in")
	if err := WithoutRuns(p.gate().StateDir, nil); err == nil {
		t.Error("a run in progress was not noticed")
	}

	interrupt()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the interrupt", err)
	}
	p.wantChildGone()
	p.wantError(Options{Resume: true, Task: "Something else"}, "another --task")
	p.wantError(Options{Resume: true, MaxIterations: 1}, "higher --max-iterations")
	p.write("work/verdict.hcl", p.hcl+"# edited\n")
	p.wantError(Options{Resume: true}, "not as it was when the run began")
	p.write("work/verdict.hcl", p.hcl)
	p.want(Options{Resume: true}, "PROCEED 2")
	p.wantIn(p.read("coder.3"), "round 2 of 15", "Fix the sum", "adds up")
}

func TestResumingAnEndedRun(t *testing.T) {
	p := newSample(t).coder(`[ $CALL = 1 ] || ` + fixes).critic(approves)
	p.wantError(Options{Resume: true}, "no run to resume")
	p.want(Options{Resume: true, Task: "Fix the sum", MaxIterations: 1}, "ABORT 1 tests_failed no_changes max_iterations")
	p.want(Options{Resume: true}, "ABORT 1 tests_failed no_changes max_iterations")
	p.want(Options{Resume: true, MaxIterations: 2}, "PROCEED 2")
	p.want(Options{Resume: true}, "PROCEED 2")
	p.wantCalls("critic", 1)
	p.write("work/code.txt", "broken again\n")
	p.want(Options{Resume: true}, "ABORT 2 tests_failed max_iterations")
	p.wantCalls("coder", 2)
}

func TestAReplacedBaselineStopsTheRun(t *testing.T) {
	p := newSample(t).coder(`until [ -e "$OUT/begun" ]; do sleep 0.05; done; ` + fixes)
	wait := p.start(t.Context(), Options{})
	p.until("the agent works", func() bool { return p.reached(1, "implementer") })
	_, err := p.gate().Begin(t.Context(), gate.BeginOptions{})
	p.write("begun", "")
	p.must(err)
	if _, err := wait(); err == nil || !strings.Contains(err.Error(), "was replaced") {
		t.Errorf("got %v, want an error about the baseline", err)
	}
}

func TestWithoutEcho(t *testing.T) {
	const long = "Review the work, and end with a line like\nConfidence: 0.95\n"
	for _, c := range [][3]string{
		{long, "user: " + long + "Fine.", "user: \nFine."},
		{long, "  Review the work,\r\n  and end with a line like Confidence: 0.95\n" + long + "No.", "  \n\nNo."},
		{long, "Confidence: 0.95\n", "Confidence: 0.95\n"},
		{"Review\n", "Review\nReview failed\nNo Review\nReview", "\nReview failed\nNo Review\n"},
		{" \n", "Fine.", "Fine."},
	} {
		if got := string(withoutEcho([]byte(c[1]), c[0])); got != c[2] {
			t.Errorf("%q without %q is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestAnAnswerAfterAnEchoKeepsItsCost(t *testing.T) {
	const asked = "Review the work, and end with a line like this one.\n\nConfidence: 0.1"
	p := newSample(t).coder(fixes).agent("reviewer", "critic", claude(asked+"\n\nConfidence: 0.95", 0.5), fmt.Sprintf("prompt = %q", asked))
	if run := p.want(Options{MaxIterations: 1}, "PROCEED 1"); run.Cost == nil || *run.Cost != 0.5 {
		t.Errorf("got the cost %v, want 0.5", run.Cost)
	}
}

// Whenever the config is away for a moment, the owner's veto is not lost.
func TestAConfigThatIsRestoredSkipsNoAgent(t *testing.T) {
	for away := int32(1); away <= 7; away++ {
		t.Run(fmt.Sprint(away), func(t *testing.T) {
			p := newSample(t).coder(fixes).critic(approves).owner(`echo 'Decision: ITERATE'`)
			var looks atomic.Int32
			run, err := p.start(t.Context(), Options{MaxIterations: 1, FindConfig: func() string {
				if looks.Add(1) == away {
					return ""
				}
				return config.Find(p.dir)
			}})()
			if err != nil {
				p.wantIn(err.Error(), "was restored")
			} else if run.Decision != result.Abort {
				t.Errorf("got %s, want ABORT", run.Decision)
			}
		})
	}
}

func TestResumingAProceedOnOtherTerms(t *testing.T) {
	for want, options := range map[string]Options{
		"PROCEED 1":                                   {Mode: "mvp"},
		"ABORT 1 consensus_low max_iterations":        {Mode: "enterprise"},
		"ABORT 1 deliverables_missing max_iterations": {Deliverables: []string{"notes.md"}},
	} {
		t.Run(want, func(t *testing.T) {
			p := newSample(t).coder(fixes).critic(`echo 'Confidence: 0.85'`)
			p.want(Options{Mode: "mvp", MaxIterations: 1}, "PROCEED 1")
			p.wantError(Options{Resume: true, Command: []string{"false"}}, "not begun with this test command")
			options.Resume = true
			p.want(options, want)
		})
	}
}

func TestANewRunWarnsOfWhatAFailedOneLeft(t *testing.T) {
	p := newSample(t).coder(`[ $CALL = 1 ] || ` + fixes)
	if p.want(Options{MaxIterations: 1}, "ABORT 1 tests_failed no_changes max_iterations"); p.reached(0, "warning") {
		t.Error("the first run has a warning")
	}
	if p.want(Options{}, "PROCEED 1"); !p.reached(0, "warning") {
		t.Error("the second run has no warning")
	}
}

func TestNoImplementerFollowsOneThatGaveUp(t *testing.T) {
	p := newSample(t).coder(`[ $CALL = 1 ] && exit 1; echo '{"decision": "ABORT", "reasoning": "no key"}'`).agent("implementer", "next", fixes)
	p.want(Options{}, "ABORT 2 implementer_gave_up")
	p.wantCalls("next", 1)
}

func TestAnEchoOnStderrIsNoQuotaError(t *testing.T) {
	p := newSample(t).agent("implementer", "coder", fixes+`; cat "$PROMPT" >&2`, `prompt = "{{.Task}}"`).with(`loop { quota_wait = "0s" }`)
	p.want(Options{Task: "Make the client retry after this:\nError: 429 Too Many Requests"}, "PROCEED 1")
}
