package loop

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/store/redistest"
)

const farReviewer = `agent "reviewer" "far" { remote = true }`

func (p *sample) onRedis() *redistest.Server {
	server := redistest.Start(p.T)
	p.storeURL = server.URL
	return server
}

// report does what process-loop3 and process-loop2 do with --task-id.
func (p *sample) report(role, name string, round int, text string) {
	p.Helper()
	r := p.gate()
	reading, err := r.Reader.Read(p.Context(), []byte(text), read.Options{})
	p.must(err)
	p.must(store.Append(p.Context(), r.Store, p.id(), record.Entry[record.AgentResult]{
		Round: round, Agent: name, Value: record.AgentResult{Role: role, Reading: reading, Text: text, SHA256: config.Digest([]byte(text))},
	}))
	p.must(r.Store.(store.Swarm).SignalDone(p.Context(), p.id(), name, reading.Confidence.Value))
}

func TestAnOldResultOrSignalIsNoAnswer(t *testing.T) {
	p := newSample(t).coder(`echo fixed $CALL > code.txt`).with(farReviewer)
	p.onRedis()
	p.tune = func(c *config.Config) { c.Timeouts.Reviewer = 4 * time.Second }
	p.report(config.Reviewer, "far", 1, "Confidence: 1")
	p.report(config.Reviewer, "far", 2, "Confidence: 1")
	wait := p.start(t.Context(), Options{MaxIterations: 2})
	p.until("the first review", func() bool { return p.reached(1, "reviewer") })
	p.report(config.Reviewer, "far", 1, "Confidence: 0.5")
	p.until("the second review", func() bool { return p.reached(2, "reviewer") })
	p.report(config.Reviewer, "far", 1, "Confidence: 1")
	p.report(config.Reviewer, "near", 2, "Confidence: 1")
	p.report(config.Implementer, "far", 2, "Confidence: 1")
	p.wantIn(p.wantOf(wait, "ABORT 2 reviewer_failed max_iterations").Reasons[0].Message, "no new result for --iteration 2")
}

func TestRemoteImplementerAndSync(t *testing.T) {
	p := newSample(t).with("agent \"implementer\" \"far\" {\nremote = true\nsync = [\"cp\", \"../theirs.txt\", \"code.txt\"]\n}")
	p.wantError(Options{}, "needs Redis")
	client := p.onRedis().Client()
	wait := p.start(t.Context(), Options{})
	p.until("round 1", func() bool { return p.reached(1, "implementer") })
	p.report(config.Implementer, "far", 1, "Confidence: 0.9")
	p.until("round 2", func() bool { return p.reached(2, "implementer") })
	p.write("theirs.txt", "fixed\n")
	p.report(config.Implementer, "far", 2, "Confidence: 0.9")
	p.wantOf(wait, "PROCEED 2")

	first := client.HGetAll(t.Context(), "swarm:"+p.id()+":iteration:1:feedback").Val()
	p.wantIn(first["reasons"], "adds up; ", "its sync command failed: it exited with status 1")
	got := append(client.LRange(t.Context(), "swarm:"+p.id()+":gate-passed", 0, -1).Val(), first["gate_pass_rate"], first["consensus_average"])
	if diff := cmp.Diff([]string{"true", "0.5", ""}, got); diff != "" {
		t.Errorf("the gate's signals and the first round's figures (-want +got):\n%s", diff)
	}
}

func TestTheServerRestarts(t *testing.T) {
	p := newSample(t).coder(fixes).with(farReviewer)
	server := p.onRedis()
	wait := p.start(t.Context(), Options{})
	p.until("the review", func() bool { return p.reached(1, "reviewer") })
	server.Restart()
	p.report(config.Reviewer, "far", 1, "Confidence: 0.95")
	p.wantOf(wait, "PROCEED 1")
}

func TestTheServerStaysDown(t *testing.T) {
	p := newSample(t).coder(fixes).critic(`until [ -e "$OUT/down" ]; do sleep 0.05; done; ` + approves)
	server := p.onRedis()
	wait := p.start(t.Context(), Options{})
	p.until("the review", func() bool { return p.reached(1, "reviewer") })
	server.Kill()
	p.write("down", "")
	if run, err := wait(); run != nil || err == nil || !strings.Contains(err.Error(), server.Socket) {
		t.Fatalf("got %+v, %v; want an error that names the server", run, err)
	}
	server.Restart()
	p.want(Options{Resume: true}, "PROCEED 1")
}

func TestNoGateSignalOutlivesItsReview(t *testing.T) {
	p := newSample(t).coder(`until [ -e "$OUT/go" ]; do sleep 0.05; done; ` + fixes).with(farReviewer)
	client, key := p.onRedis().Client(), "swarm:"+p.id()+":gate-passed"
	wantSignals := func(when string, want int64) {
		if got := client.LLen(t.Context(), key).Val(); got != want {
			t.Errorf("%s there are %d signals, want %d", when, got, want)
		}
	}
	p.must(client.LPush(t.Context(), key, "true").Err())
	ctx, interrupt := context.WithCancel(t.Context())
	wait := p.start(ctx, Options{})
	p.until("the agent works", func() bool { return p.reached(1, "implementer") })
	wantSignals("before the gate", 0)
	p.write("go", "")
	p.until("the review", func() bool { return p.reached(1, "reviewer") })
	wantSignals("during the review", 1)
	interrupt()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interrupt", err)
	}
	wantSignals("after an interrupt", 0)
}

func TestTheServerLosesItsData(t *testing.T) {
	p := newSample(t).coder(fixes).with(farReviewer)
	client := p.onRedis().Client()
	p.report(config.Reviewer, "far", 1, "Confidence: 1")
	wait := p.start(t.Context(), Options{})
	p.until("the review", func() bool { return p.reached(1, "reviewer") })
	p.must(client.FlushAll(t.Context()).Err())
	if run, err := wait(); run != nil || err == nil || !strings.Contains(err.Error(), "has lost records") {
		t.Fatalf("got %+v, %v; want an error about the records", run, err)
	}
	// A supervisor's call must not make the unreviewed tree a baseline.
	p.wantError(Options{Resume: true, Task: "Fix the sum"}, "the store has no run of it")
}
