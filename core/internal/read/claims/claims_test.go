package claims

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"All 47 tests pass.":                               "tests 47 true",
		"Tests passed: 9\nTests failed: 1":                 "tests 9 false",
		"The tests are now green":                          "tests -1 true",
		"12 passed, 1 failed":                              "tests 12 false",
		"I updated `src/a.go` to match b.go.":              "file src/a.go, work",
		"## Files changed\n- a.py: the parser\n- ./b/c.ts": "file a.py, file b/c.ts",
		`{"deliverables": ["a.go"]}`:                       "file a.go",
		"I added 3 new tests.":                             "added 3, work",
		"Done.":                                            "work",
		"The bug is fixed, but the tests do not pass":      "work",
		"Do the tests pass?":                               "",
		"Once all tests pass we can merge.":                "",
		"I could not fix a.go.":                            "",
		"> All tests pass\n\n```\nDone\n```":               "",
		"It calls strings.Split on Node.js input.":         "",
	} {
		var got []string
		for _, c := range Find(text) {
			got = append(got, map[Kind]string{
				TestsPass: fmt.Sprint("tests ", c.Count, c.All), TestsAdded: fmt.Sprint("added ", c.Count), FileChanged: "file " + c.Path, Work: "work",
			}[c.Kind])
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
