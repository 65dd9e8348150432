package trial

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// script gives its results in turn, and notes what it was asked.
type script struct {
	results []Result
	asked   []string
}

func (s *script) Run(_ context.Context, spec Spec) (Result, error) {
	s.asked = append(s.asked, fmt.Sprintf("%d edits, %s, %d MiB", len(spec.Edits), spec.Timeout.Round(time.Second), spec.Memory>>20))
	return s.results[min(len(s.asked), len(s.results))-1], nil
}

func ended(kind string, took time.Duration) Result {
	r := Result{Took: took}
	if r.Run.Tests = []result.Test{{Name: "TestFee"}}; kind != "" {
		r.Run.Errors = []result.RunError{{Kind: kind}}
	}
	return r
}

var edited = Spec{Edits: []tree.File{{Path: "cart.go"}}, Usual: Usual{Time: time.Second, Memory: 100 << 20}, Timeout: 2 * time.Minute}

func TestBounded(t *testing.T) {
	stopped, cutOff := ended(result.RunTimeout, 14*time.Second), ended(result.RunTimeout, 14*time.Second)
	cutOff.CutOff = true
	const usual = "1 edits, 14s, 1424 MiB"
	for name, c := range map[string]struct {
		results []Result
		want    []string // for two trials
	}{
		"it ends in time":       {[]Result{ended("", time.Second)}, []string{usual, usual}},
		"it loops":              {[]Result{stopped, ended("", time.Second), stopped}, []string{usual, "0 edits, 1m46s, 0 MiB", usual, usual}},
		"the copy builds first": {[]Result{stopped, ended("", time.Minute), ended("", time.Second)}, []string{usual, "0 edits, 1m46s, 0 MiB", "1 edits, 46s, 1424 MiB", "1 edits, 1m10s, 1424 MiB"}},
		"it waits for a server": {[]Result{cutOff}, []string{usual, usual}},
	} {
		t.Run(name, func(t *testing.T) {
			next := &script{results: c.results}
			bounded := &Bounded{Next: next}
			for range 2 {
				if _, err := bounded.Run(t.Context(), edited); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(c.want, next.asked); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMemory(t *testing.T) {
	refused := ended(result.RunBuild, time.Second)
	refused.Obstacle = "a server"
	for name, c := range map[string]struct {
		spec     Spec
		result   Result
		laterKey string
		runs     int
	}{
		"the same tree":                           {edited, ended(result.RunTimeout, time.Second), "tree", 1},
		"another tree":                            {edited, ended("", time.Second), "other", 2},
		"there was no copy":                       {edited, ended(NotRun, time.Second), "tree", 2},
		"a control failed for no known cause":     {Spec{}, ended(result.RunBuild, time.Second), "tree", 2},
		"a control failed for what it was denied": {Spec{}, refused, "tree", 1},
	} {
		t.Run(name, func(t *testing.T) {
			next, folder := &script{results: []Result{c.result}}, t.TempDir()
			for _, key := range []string{"tree", c.laterKey} {
				memory := Remember(next, folder, func() string { return key })
				for range 2 {
					if got, err := memory.Run(t.Context(), c.spec); !cmp.Equal(got, c.result) || err != nil {
						t.Error(err, cmp.Diff(c.result, got))
					}
				}
				memory.Save()
			}
			if len(next.asked) != c.runs {
				t.Errorf("it ran %d times, want %d", len(next.asked), c.runs)
			}
		})
	}
}
