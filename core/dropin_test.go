package core_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/store/redistest"
	"github.com/verdict/verdict/plugins"
)

// reportAll has each kind of agent report on round 2 of task T, and checks that
// the store holds all that each said, not only what its command prints.
func reportAll(t *testing.T, url string) {
	const answer = "Decision: ITERATE\nConfidence: 0.8\nCRITICAL: The token is logged\n"
	ctx := t.Context()
	host, err := core.Open(core.Options{Plugins: plugins.All(), Dir: t.TempDir(), Store: url})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	as := func(agent string) core.AgentOptions {
		return core.AgentOptions{AgentID: agent, TaskID: "T", Iteration: 2}
	}
	whole, readErr := host.Read(ctx, strings.NewReader(answer), core.ReadOptions{})
	_, loop3Err := host.ProcessLoop3(ctx, strings.NewReader(answer), core.Loop3Options{AgentOptions: as("implementer")})
	_, loop2Err := host.ProcessLoop2(ctx, strings.NewReader(answer), as("reviewer"))
	_, decisionErr := host.ParseDecision(ctx, strings.NewReader(answer), core.DecisionOptions{AgentOptions: as("owner")})
	s, openErr := store.Open(ctx, url)
	if err := errors.Join(readErr, loop3Err, loop2Err, decisionErr, openErr); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := host.ParseDecision(ctx, strings.NewReader("Hmm."), core.DecisionOptions{AgentOptions: as("unsure")}); !errors.Is(err, core.ErrNoDecision) {
		t.Fatalf("got %v, want ErrNoDecision", err)
	}

	entries, err := store.List[record.AgentResult](ctx, s, "T")
	if err != nil || len(entries) != 4 {
		t.Fatalf("got %d records, %v; want 4", len(entries), err)
	}
	for _, e := range entries[:3] {
		e.Value.Reading.Text = e.Value.Text
		if diff := cmp.Diff(whole, e.Value.Reading); diff != "" || e.Round != 2 || e.Value.Role != e.Agent {
			t.Errorf("%s is stored as %s in round %d, -want +got:\n%s", e.Agent, e.Value.Role, e.Round, diff)
		}
	}
}

func TestDropInAnswersAreStored(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	reportAll(t, "")
}

func TestDropInAnswersSignalTheSwarm(t *testing.T) {
	state, server := t.TempDir(), redistest.Start(t)
	t.Setenv("XDG_STATE_HOME", state)
	reportAll(t, server.URL)
	client := server.Client()
	for agent, confidence := range map[string]string{"implementer": "0.8", "reviewer": "0.8", "owner": "0.8", "unsure": "0"} {
		got := append(client.LRange(t.Context(), "swarm:T:"+agent+":confidence", 0, -1).Val(), client.LRange(t.Context(), "swarm:T:"+agent+":done", 0, -1).Val()...)
		if diff := cmp.Diff([]string{confidence, "complete"}, got); diff != "" {
			t.Errorf("%s, -want +got:\n%s", agent, diff)
		}
	}
	if files, _ := os.ReadDir(state); len(files) > 0 {
		t.Errorf("a remote agent's state folder has %v, want nothing", files)
	}
}
