package runlog

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
)

// Index must agree with the standard library across blocks.
func TestIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = "abcd efg"[random.IntN(8)]
		}
		return string(b)
	}
	log := word(8*block) + "only at the end"
	for range 60 {
		text, needles := log[random.IntN(1000):], []string{word(7), word(6), "missing", "the end"}[random.IntN(4):]
		want := -1
		for _, needle := range needles {
			if i := strings.Index(text, needle); i >= 0 && (want < 0 || i < want) {
				want = i
			}
		}
		if got := Index(text, needles...); got != want {
			t.Fatalf("Index(%q) = %d, want %d", needles, got, want)
		}
	}
}

func TestLinesWith(t *testing.T) {
	got := slices.Collect(LinesWith("a x x\nb\nc y\nx", "x", "y"))
	if want := []string{"a x x", "c y", "x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExplainPrefersTheTestsFile(t *testing.T) {
	test := sdk.Test{Suite: "src/a.test.js"}
	Explain(&test, "Error: no\n  > 3 | f()\n      | ^\n    at g (node_modules/x/i.js:1:1)\n    at f (src/a.js:9:2)\n    at file:///p/src/a.test.js:3:1")
	if want := (sdk.Test{Suite: test.Suite, File: "/p/src/a.test.js", Line: 3, Message: "Error: no"}); test != want {
		t.Errorf("got %+v, want %+v", test, want)
	}
}
