package phrase_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Words sieves the text, and Find tries every place.
func TestTheSieveLosesNoWord(t *testing.T) {
	words := []string{"i", "ok", "not", "don't", "go/no go", "ship it", "proceed", "proceeding"}
	parts := append([]string{" ", " ", "_", ".", "é", "0", "x", "OK", "Not", "DON’T", "ship-it", "Proceed"}, words...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := ""
		for range random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		var got, want [][2]int
		for w := range phrase.Words(&sdk.Report{Blocks: []sdk.Block{{Text: text}}}, words...) {
			got = append(got, [2]int{w.Start, w.At})
		}
		for start, end := range phrase.Find(text, words...) {
			want = append(want, [2]int{start, end})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
