package ladder_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/sdk"
)

func BenchmarkConfidence2KB(b *testing.B) {
	host := open(b, "")
	text := "## Summary\n\n" + strings.Repeat("- The **retry** loop in `client.go` now stops after 3 tries (was 10), at 92% coverage.\n", 23) + "\n**Confidence:** 0.92\n"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if r, err := host.Read(b.Context(), strings.NewReader(text), core.ReadOptions{Kinds: []sdk.Kind{sdk.Confidence}}); err != nil || r.Confidence == nil {
			b.Fatal(r, err)
		}
	}
}

// BenchmarkManyCandidates shows that time is linear: the MB/s of the two sizes agree.
func BenchmarkManyCandidates(b *testing.B) {
	host := open(b, "")
	for _, unit := range [][2]string{
		{"one line", "Confidence: 0.9. Decision: PROCEED once `x` passes (0.5) 80% confident. "},
		{"lines", "Final confidence: 0.9\nDecision: PROCEED\nConditions:\n"},
		{"sections", "## Part\nConfidence: 0.9\nVerdict: FAIL\n"},
		{"code", "    Confidence: 0.9\n"},
		{"cells", "| Confidence | 0.9 "},
		{"members", `"decision":"PROCEED","confidence":0.9,`},
		{"digits", "1,1 high "},
	} {
		for _, n := range []int{2000, 20000} {
			text := "Start.\n\n" + strings.Repeat(unit[1], n)
			if unit[0] == "members" {
				text = "{" + strings.Repeat(unit[1], n) + "}"
			}
			b.Run(fmt.Sprint(unit[0], "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					read(b, host, text)
				}
			})
		}
	}
}
