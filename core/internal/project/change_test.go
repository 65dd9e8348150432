package project

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"
)

func TestHunksTurnTheOldTextIntoTheNew(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n", "e\n", "\n", "-x\n", "+y\n", "@@\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		old, now := lines.Draw(t, "old"), lines.Draw(t, "new")
		got := slices.Clone(old)
		for _, h := range slices.Backward(hunks(strings.Join(old, ""), strings.Join(now, ""))) {
			got = slices.Replace(got, h.OldLine-1, h.OldLine-1+h.OldLines, now[h.NewLine-1:h.NewLine-1+h.NewLines]...)
		}
		if !slices.Equal(got, now) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMatchingLosesNoFile(t *testing.T) {
	files := []string{"go.mod", "a/go.mod", "a/b_test.go", "jest.config.js", "tests/x", "tests", "a[1].go"}
	for _, glob := range []string{"**/go.mod", "**/*_test.go", "{jest,vitest}.config.*", "tests/**", "**/[gh]o.mod", `a\[1\].go`, "*"} {
		want := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !doublestar.MatchUnvalidated(glob, file) })
		if got := matching(glob, files); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", glob, got, want)
		}
	}
}
