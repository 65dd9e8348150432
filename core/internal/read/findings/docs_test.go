package findings_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each markdown or JSON block in the manual is followed by what is read from it.
func TestManual(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/reviews.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```(?:markdown|json)\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) < 4 {
		t.Fatalf("found %d examples, want at least 4", len(examples))
	}
	for _, example := range examples {
		var got strings.Builder
		reading := read(t, defaults(t), example[1])
		for _, f := range reading.Findings {
			fmt.Fprintln(&got, f.Severity, f.Text)
		}
		for _, text := range reading.Recommendations {
			fmt.Fprintln(&got, "RECOMMENDATION", text)
		}
		if got.String() != example[2] {
			t.Errorf("%s\ngot:\n%swant:\n%s", example[1], &got, example[2])
		}
	}
}
