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
		"I updated `src/a.go` to match b.go.":              "file src/a.go, work, edited",
		"## Files changed\n- a.py: the parser\n- ./b/c.ts": "file a.py, file b/c.ts",
		`{"deliverables": ["a.go"]}`:                       "file a.go",
		"I added 3 new tests.":                             "added 3, work, edited",
		"Behaviour is unchanged and all tests pass.":       "tests -1 true, same",
		"A pure move, no functional changes.":              "same",
		"No behaviour change for other callers.":           "",
		"The default behaviour is unchanged.":              "",
		"No behaviour change, but the message differs.":    "",
		"Without the flag, behaviour is unchanged.":        "",
		"Split the parser with no behaviour change":        "same",
		"Done.": "work",
		"The bug is fixed, but the tests do not pass":                    "work",
		"The fee is implemented in shop.py, and is added to each order.": "",
		"It uses the cache implemented in cache.py.":                     "",
		"The fee is now implemented in shop.py.":                         "file shop.py, work",
		"Implemented the discount.":                                      "work, edited",
		"Added the check":                                                "work, edited",
		"I’ve renamed the flag.":                                         "work, edited",
		"Created the branch and implemented the flag.":                   "work, edited",
		"Created the branch.":                                            "work",
		"I deleted the old branches.":                                    "work",
		"I added a comment on the PR.":                                   "work",
		"I added that check earlier.":                                    "work",
		"Added a cache for lookups.":                                     "work, edited",
		"I ran the linters, all pass.":                                   "",
		"Committed.":                                                     "",
		"Fixed-width columns are the default.":                           "work",
		"The job read the file and removed it.":                          "",
		"Do the tests pass?":                                             "",
		"Once all tests pass we can merge.":                              "",
		"I could not fix a.go.":                                          "",
		"> All tests pass\n\n```\nDone\n```":                             "",
		"It calls strings.Split on Node.js input.":                       "",
	} {
		var got []string
		for _, c := range Find(text) {
			got = append(got, map[Kind]string{
				TestsPass: fmt.Sprint("tests ", c.Count, c.All), TestsAdded: fmt.Sprint("added ", c.Count), FileChanged: "file " + c.Path, Work: "work", Edited: "edited", SameBehaviour: "same",
			}[c.Kind])
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
