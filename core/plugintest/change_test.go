package plugintest

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHunksTurnTheOldTextIntoTheNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[-+@ a-z]?\n`), 0, 30)
		before := lines.Draw(t, "before")
		from := rapid.IntRange(0, len(before)).Draw(t, "from")
		after := slices.Concat(lines.Draw(t, "start"), before[from:], lines.Draw(t, "end"))
		got := slices.Clone(before)
		for _, h := range slices.Backward(hunks([]byte(strings.Join(before, "")), []byte(strings.Join(after, "")))) {
			oldStart, newStart := h.OldLine-min(h.OldLines, 1), h.NewLine-min(h.NewLines, 1)
			got = slices.Replace(got, oldStart, oldStart+h.OldLines, after[newStart:newStart+h.NewLines]...)
		}
		if !slices.Equal(got, after) {
			t.Fatalf("got %q, want %q", got, after)
		}
	})
}
