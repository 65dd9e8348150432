package project

import (
	"flag"
	"slices"
	"strings"
	"testing"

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
