package format

import (
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{"": "", "ab cd": "ab cd", "ab cde f": "ab|cde f", "abcdefg é": "abcdefg|é"} {
		if got := strings.Join(wrap(text, 5), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
