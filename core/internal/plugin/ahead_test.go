package plugin_test

import (
	"os"
	"strconv"
	"testing"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/internal/spawn"
	"github.com/verdict/verdict/sdk"
)

func TestTheChildStartedAheadIsUsed(t *testing.T) {
	cfg, err := config.Parse(t.TempDir(), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Confidence = config.Ladder{Rungs: []string{"moody"}}
	spawn.StartAhead(os.Args[0], "act", "sdk")
	defer spawn.DiscardAhead()
	// The host could not start this command itself.
	host := plugin.New(plugin.Options{Config: cfg, Bundled: testPlugins(), Serve: []string{"/no/such/program"}})
	defer host.Close()
	found, err := host.Find(t.Context(), &sdk.Report{Source: "pid", Blocks: []sdk.Block{{Text: "pid"}}}, sdk.Confidence)
	if err != nil {
		t.Fatal(err)
	}
	if matches := found[sdk.Confidence]["moody"]; len(matches) != 1 || matches[0].Value == strconv.Itoa(os.Getpid()) {
		t.Errorf("got %v, want the id of another process", matches)
	}
}
