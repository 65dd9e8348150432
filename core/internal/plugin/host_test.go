package plugin_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
)

func self() string {
	path, _ := os.Executable()
	return path
}

// parse reads a config in a new folder.
func parse(t testing.TB, source string) *config.Config {
	t.Helper()
	dir := t.TempDir()
	cfg, err := config.Parse(dir, filepath.Join(dir, "verdict.hcl"), []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// bundled returns a host that has testPlugins as its bundled ones.
func bundled(t testing.TB, mode string) (*plugin.Host, *config.Config) {
	cfg := parse(t, fmt.Sprintf(`bundled { run = %q }
		ladder "confidence" { rungs = ["calm", "moody"] }
		feedback { formats = ["mirror"] }
		envelopes { formats = ["messages"] }`, mode))
	h := plugin.New(plugin.Options{Config: cfg, Bundled: testPlugins(), Serve: []string{self(), "act", "sdk"}})
	t.Cleanup(func() { _ = h.Close() })
	return h, cfg
}

func inEveryMode(t *testing.T, test func(*testing.T, *plugin.Host, *config.Config)) {
	for _, mode := range []string{config.Shared, config.Isolated, config.InProcess} {
		t.Run(mode, func(t *testing.T) {
			h, cfg := bundled(t, mode)
			test(t, h, cfg)
		})
	}
}

func report(text string) *sdk.Report {
	return &sdk.Report{Source: text, Blocks: []sdk.Block{{Line: 1, Parent: -1, Text: text}}}
}

func find(h *plugin.Host, text string) (plugin.Matches, error) {
	found, err := h.Find(context.Background(), report(text), sdk.Confidence)
	return found[sdk.Confidence], err
}

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got the error: %v\nwant: %s", err, pattern)
	} else if strings.Contains(err.Error(), "goroutine ") || len(err.Error()) > 500 {
		t.Errorf("the error is not short: %v", err)
	}
}

func TestEveryFieldCrosses(t *testing.T) {
	inEveryMode(t, func(t *testing.T, h *plugin.Host, _ *config.Config) {
		h.Start(sdk.Confidence, sdk.Feedback, sdk.Tests)
		sent := &sdk.Report{Source: "source", Blocks: []sdk.Block{{
			Kind: sdk.Value, Line: 2, Parent: -1, Text: " 0.5", Label: "l", Level: 3, Lead: 4, Marker: "-", Emoji: "✅", Language: "go",
			Code: []sdk.Span{{Start: 1, End: 2}}, Struck: []sdk.Span{{Start: 2, End: 3}}, Continues: true, Aside: true, Checked: true,
		}, {Quoted: true, FrontMatter: true, Unchecked: true}}}
		found, err := h.Find(t.Context(), sent, sdk.Confidence, sdk.Feedback)
		if diff := cmp.Diff(map[sdk.Kind]plugin.Matches{
			sdk.Confidence: {"calm": {{Start: 1, End: 4, Value: "0.5"}}, "moody": nil},
			sdk.Feedback:   {"mirror": {{End: 1, Label: "label", Value: "WARNING", Scope: sdk.ScopeParent, Text: fmt.Sprintf("%+v", *sent)}}},
		}, found); err != nil || diff != "" {
			t.Error(err, diff)
		}
		runs, err := h.Parse(t.Context(), "full", []string{"runs"})
		if diff := cmp.Diff(map[string]*sdk.Run{"runs": testRuns()["full"]}, runs); err != nil || diff != "" {
			t.Error(err, diff)
		}
		message, name, err := h.Unwrap(t.Context(), "full")
		if diff := cmp.Diff(testMessages()["full"], message); err != nil || diff != "" || name != "messages" {
			t.Error(err, name, diff)
		}
	})
}

func TestUnknownFormatsAndMendedReplies(t *testing.T) {
	inEveryMode(t, func(t *testing.T, h *plugin.Host, _ *config.Config) {
		if runs, err := h.Parse(t.Context(), "other", []string{"runs"}); err != nil || len(runs) != 0 {
			t.Error(runs, err)
		}
		if message, _, err := h.Unwrap(t.Context(), "other"); err != nil || message != nil {
			t.Error(message, err)
		}
		if message, _, err := h.Unwrap(t.Context(), "odd"); err != nil || message.Error.Kind != sdk.OtherError {
			t.Error(message, err)
		}
		if found, err := find(h, "cut"); err != nil || found["moody"][0].Value != "caf\uFFFD" {
			t.Error(found, err)
		}
	})
}

func TestFaultsOfAPlugin(t *testing.T) {
	inEveryMode(t, func(t *testing.T, h *plugin.Host, cfg *config.Config) {
		for input, want := range map[string]string{
			"error":      "failed: the \uFFFD\\[2Jtable is missing$",
			"mute error": "failed: an error with no message",
			"panic":      `failed: panic at main_test.go:\d+: runtime error: index out of range`,
			"block":      "gave a bad reply: a match is in block 1, and the report has 1 blocks",
			"span":       "gave a bad reply: a match on line 1 spans bytes 2 to 5 of a text of 4",
			"é":          "gave a bad reply: .* offsets count UTF-8 bytes",
			"scope":      "gave a bad reply: .* unknown scope 9",
		} {
			found, err := find(h, input)
			if wantError(t, err, `^confidence plugin "moody" `+want); found != nil {
				t.Errorf("%s: the other plugins' matches were returned", input)
			}
		}
		for input, want := range map[string]string{
			"negative": "it counts 2 passed, -1 failed", "hidden": "it names 1 failed tests and counts 0", "nan": "a coverage of NaN",
			"status": `test "odd" has the status 7`, "duration": "the duration is negative", "kindless": `the run's error "boom" has no kind`,
		} {
			_, err := h.Parse(t.Context(), input, []string{"runs"})
			wantError(t, err, `^tests plugin "runs" gave a bad reply: `+want)
		}
		_, _, err := h.Unwrap(t.Context(), "refund")
		wantError(t, err, `^envelope plugin "messages" gave a bad reply: .* cost of -1`)

		cfg.Timeouts.Plugin = time.Second
		_, err = find(h, "hang")
		wantError(t, err, `^confidence plugin "moody" did not answer within 1s`)
		cfg.Timeouts.Plugin = time.Minute
		if found, err := find(h, "0.5"); err != nil || len(found["calm"]) != 1 {
			t.Errorf("after the faults: %v, %v", found, err)
		}
	})
}

func TestTheCallersDeadlineIsNotThePluginsFault(t *testing.T) {
	inEveryMode(t, func(t *testing.T, h *plugin.Host, _ *config.Config) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := h.Find(ctx, report("wait"), sdk.Confidence); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
	})
}

func TestALargeInputCrosses(t *testing.T) {
	inEveryMode(t, func(t *testing.T, h *plugin.Host, _ *config.Config) {
		text := strings.Repeat("size", 3<<20)
		if runs, err := h.Parse(t.Context(), text, []string{"runs"}); err != nil || runs["runs"].Passed != len(text) {
			t.Error(runs, err)
		}
	})
}

func TestCallsAtOnceShareAProcess(t *testing.T) {
	h, _ := bundled(t, config.Shared)
	pids := make([]string, 100)
	var wg sync.WaitGroup
	for i := range pids {
		wg.Go(func() {
			if found, err := find(h, "pid"); err != nil {
				t.Error(err)
			} else {
				pids[i] = found["moody"][0].Value
			}
		})
	}
	wg.Wait()
	if pids = slices.Compact(pids); len(pids) != 1 || pids[0] == fmt.Sprint(os.Getpid()) {
		t.Errorf("the calls ran in %v, and the host is %d", pids, os.Getpid())
	}
	_ = h.Close()
	_, err := find(h, "pid")
	wantError(t, err, "the host is closed")
}

func TestManyLaunchesAtOnce(t *testing.T) {
	var wg sync.WaitGroup
	for range 40 {
		h, _ := bundled(t, config.Shared)
		wg.Go(func() {
			defer h.Close()
			if found, err := find(h, "0.5"); err != nil || len(found["calm"]) != 1 {
				t.Error(found, err)
			}
		})
	}
	wg.Wait()
}

func TestPatternBlocks(t *testing.T) {
	cfg := parse(t, `
		pattern "confidence" "Grade" {
			regex  = "(?i)grade: (?P<value>[A-F])"
			values = { A = "0.95", B = "0.8" }
		}
		pattern "confidence" "plain" { regex = "is (?P<value>\\d+%)" }
		pattern "feedback" "showstoppers" {
			regex  = "^(?P<value>grade)"
			values = { grade = "critical" }
			scope  = "section"
		}
		ladder "confidence" { rungs = ["Grade", "plain"] }
		feedback { formats = ["showstoppers"] }`)
	found, err := plugin.New(plugin.Options{Config: cfg}).Find(t.Context(), report("grade: A, grade: F, grade: b is 80%"), sdk.Confidence, sdk.Feedback)
	if diff := cmp.Diff(map[sdk.Kind]plugin.Matches{
		sdk.Confidence: {
			"Grade": {{Start: 7, End: 8, Label: "grade", Value: "0.95"}, {Start: 27, End: 28, Label: "grade", Value: "0.8"}},
			"plain": {{Start: 32, End: 35, Label: "is", Value: "80%"}},
		},
		sdk.Feedback: {"showstoppers": {{End: 5, Value: "critical", Scope: sdk.ScopeSection}}},
	}, found); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestUnknownNames(t *testing.T) {
	h, _ := bundled(t, config.InProcess)
	_, err := h.Parse(t.Context(), "", []string{"rusn"})
	wantError(t, err, `^unknown tests plugin "rusn"; did you mean "runs"\?`)

	h = plugin.New(plugin.Options{Config: parse(t, `ladder "confidence" { rungs = ["clam"] }`), Bundled: testPlugins()})
	_, err = find(h, "")
	wantError(t, err, `^verdict.hcl:1: unknown confidence plugin "clam"; did you mean "calm"\?`)

	h = plugin.New(plugin.Options{Config: parse(t, ""), Bundled: slices.Repeat(testPlugins(), 2)})
	_, err = find(h, "")
	wantError(t, err, `^plugin "calm" is badly declared: another confidence plugin has that name`)
}

func BenchmarkStartCallClose(b *testing.B) {
	for _, mode := range []string{config.Shared, config.InProcess} {
		b.Run(mode, func(b *testing.B) {
			_, cfg := bundled(b, mode)
			for b.Loop() {
				h := plugin.New(plugin.Options{Config: cfg, Bundled: testPlugins(), Serve: []string{self(), "act", "sdk"}})
				if _, err := find(h, "0.5"); err != nil {
					b.Fatal(err)
				}
				_ = h.Close()
			}
		})
	}
}

func BenchmarkLargeLog(b *testing.B) {
	h, _ := bundled(b, config.Shared)
	text := strings.Repeat("size\n", 10<<20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := h.Parse(b.Context(), text, []string{"runs"}); err != nil {
			b.Fatal(err)
		}
	}
}
