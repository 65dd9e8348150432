package plugintest_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/plugintest"
	"github.com/verdict/verdict/sdk"
)

func open(t *testing.T, fixture string, plugins ...sdk.Plugin) (*plugintest.Subject, string) {
	path := filepath.Join(t.TempDir(), "case.txtar")
	if err := os.WriteFile(path, []byte(fixture), 0o644); err != nil {
		t.Fatal(err)
	}
	subject, err := plugintest.Open(t.Context(), plugintest.Options{Plugins: plugins})
	if err != nil {
		t.Fatal(err)
	}
	return subject, path
}

func pattern(find func(*sdk.Report) []sdk.Match) sdk.Plugin {
	return &sdk.Pattern{Name: "p", Kind: sdk.Confidence, Find: func(_ context.Context, r *sdk.Report) ([]sdk.Match, error) { return find(r), nil }}
}

func TestConductFindsFaults(t *testing.T) {
	var calls atomic.Int64
	for want, plugin := range map[string]sdk.Plugin{
		`given empty input: confidence plugin "p" failed: panic`: pattern(func(r *sdk.Report) []sdk.Match {
			return []sdk.Match{{Value: r.Blocks[0].Text}}
		}),
		"inside a character": pattern(func(r *sdk.Report) (matches []sdk.Match) {
			for i, b := range r.Blocks {
				if before, _, ok := strings.Cut(b.Text, "Odds"); ok {
					matches = append(matches, sdk.Match{Block: i, End: utf8.RuneCountInString(before)})
				}
			}
			return matches
		}),
		"its answers differ": pattern(func(r *sdk.Report) []sdk.Match {
			return []sdk.Match{{Value: strconv.FormatInt(calls.Add(1), 10)}}[:min(1, len(r.Blocks))]
		}),
		"it reads a green run": &sdk.Adapter{Name: "a", Parse: func(context.Context, *sdk.Output) (*sdk.Run, error) {
			return &sdk.Run{Finished: true, Passed: 1}, nil
		}},
	} {
		subject, path := open(t, "-- report.md --\nOdds: 0.5\n", plugin)
		if checks := subject.Conduct(t.Context(), []string{path}); len(checks) != 1 || checks[0].Err == nil || !strings.Contains(checks[0].Err.Error(), want) {
			t.Errorf("got %v, want %q", checks, want)
		}
	}
}

func TestUpdateWritesTheAnswer(t *testing.T) {
	adapter := &sdk.Adapter{Name: "a", Parse: func(context.Context, *sdk.Output) (*sdk.Run, error) {
		return &sdk.Run{
			Finished: true, Failed: 1, Uncounted: true, Coverage: sdk.Coverage{Lines: new(80.5), Branches: new(70.0)},
			Tests: []sdk.Test{{Suite: "s", Name: "n", File: "f", Message: "why\n-- want --"}},
		}, nil
	}}
	envelope := &sdk.Envelope{Name: "e", Unwrap: func(context.Context, []byte) (*sdk.Message, error) {
		return &sdk.Message{Cost: 0.5, Error: &sdk.AgentError{Kind: sdk.Quota, Message: "later", ResetsAt: time.Unix(0, 0)}}, nil
	}}
	subject, path := open(t, "Why.\n-- input --\ntext\n-- want --\nstale\n", adapter, envelope)
	if err := subject.Fixture(t.Context(), path, false); err == nil || !strings.Contains(err.Error(), "\n-stale\n+error: quota\n") {
		t.Errorf("before the update: %v", err)
	}
	for _, update := range []bool{true, false} {
		if err := subject.Fixture(t.Context(), path, update); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(`Why.
-- input --
text
-- want --
error: quota
  later
resets at: 1970-01-01T00:00:00Z
cost: 0.5
not green: 0 passed, 1 failed, 0 skipped, others uncounted
failed: "s > n" at f
  why
  -- want --
line coverage: 80.5%
branch coverage: 70%
`, string(got)); diff != "" {
		t.Error(diff)
	}
}
