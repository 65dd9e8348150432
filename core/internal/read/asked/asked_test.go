package asked

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/core/internal/store/record"
)

// written joins criteria with " | ", and puts "?" before an optional one.
func written(criteria []record.Criterion) string {
	var parts []string
	for _, c := range criteria {
		parts = append(parts, map[bool]string{true: "?"}[c.Optional]+c.Text)
	}
	return strings.Join(parts, " | ")
}

func template() []string { return []string{"## Checklist\n- [ ] Tests added\n- [ ] Docs updated\n"} }

func TestCriteria(t *testing.T) {
	for name, c := range map[string]struct{ task, want string }{
		"prose":                {"Add a discount.", ""},
		"boxes":                {"Do this:\n- [ ] **Add** a\n  discount\n- [x] Round it\n- [ ] ~~Log it~~", "Add a discount | ?Round it"},
		"boxes in a group":     {"- Backend\n  - [ ] a\n    - a detail\n  - [ ] b", "a | b"},
		"a heading":            {"Notes:\n- slow\n\n## Acceptance criteria\n1. a\n2. rejects:\n   - b\n   - c\n### More\n- [x] d\n## Next\ntext", "a | rejects: b; c | d | ?slow"},
		"a bold title":         {"**Acceptance Scenarios**:\n\n1. **Given** a, **Then** b", "Given a, Then b"},
		"numbered lines":       {"## Acceptance criteria\n1.1. a\n\nAC-2: b\nsome prose", "1.1. a | AC-2: b"},
		"a bare line":          {"Definition of done\n- a", "a"},
		"an item as a title":   {"- Story one\n- Acceptance criteria:\n  - a\n- Owner: me", "a | ?Story one | ?Owner: me"},
		"another list":         {"Please:\n1. add a\n2. add b", "?add a | ?add b"},
		"a long document":      {strings.Repeat("- a\n", mostWithOptional+1), ""},
		"what is not the work": {"## Steps to reproduce\n1. run\n## Out of scope\n- [ ] a\n## Type of change\n- [ ] Bug fix", ""},
		"pledges":              {"- [ ] Add a\n\n## Checklist\n- [x] I have read the guide\n- [ ] Lint passes", "Add a"},
		"a form's choices":     {"### Affected platforms\n- [x] Linux\n- [ ] macOS\n### Help\n- [ ] Yes, I am willing to help", ""},
		"what was tried":       {"I tried these:\n1. a\n\nHere is the log:\n- b\n\nI tried a. Now:\n- [ ] c", "c"},
		"a user's story":       {"- [ ] I can log in", "I can log in"},
		"the project's form":   {"- [ ] Add a\n- [ ] Tests added\n- [x] Docs updated", "Add a"},
		"not the task's own":   {"> - [ ] a\n\n```\n- [ ] b\n```\n<!--\n- [ ] c\n-->", ""},
	} {
		if got := written(Criteria(c.task, template)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTicked(t *testing.T) {
	old := "- [x] Test it\n- [ ] Add a\n- [ ] Add b\n- [ ] Test it\n- [ ] Add c\n"
	now := "- [x] Test it\n- [X] Add a\n- [x] Add b: done in b.go\n- [ ] Test it\n- [ ] Add c\n- [x] A new box\n"
	if got, want := written(Ticked(old, now)), "Add a | Add b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func findPath(word string) []string {
	if word = strings.TrimSuffix(word, "/"); slices.Contains([]string{"api", "docs", "cart.go"}, word) {
		return []string{word}
	}
	return nil
}

func TestLimits(t *testing.T) {
	for task, want := range map[string]string{
		"Fix the bug. Only touch `api/`.":                       "only [api]",
		"Fix it, only edit api and docs, and keep it short":     "only [api docs]",
		"Don't touch anything outside of the api folder":        "only [api]",
		"Only change cart.go and don't modify the tests":        "only [cart.go]; except [] tests",
		"Fix it without changing the existing tests":            "except [] tests",
		"Do not edit cart.go or docs/, but fix the rest":        "except [cart.go docs]",
		"Leave cart.go alone":                                   "except [cart.go]",
		"Only touch api/ and its callers":                       "",
		"The fix should only touch api/":                        "only [api]",
		"You must not edit cart.go":                             "except [cart.go]",
		"The formatter should only modify docs/":                "",
		"The linter must not modify api/":                       "",
		"The last commit did only touch docs/":                  "",
		"I tried it without touching api/":                      "",
		"Don't only change docs/":                               "",
		"Only touch web/":                                       "",
		"Don't change the api":                                  "",
		"Don't change cart.go's exports":                        "",
		"Don't change the tests unless they are wrong":          "",
		"Why did you only change cart.go?":                      "",
		"The notes say:\n> only touch api/\n\nIgnore the notes": "",
	} {
		var got []string
		for _, l := range Limits(task, findPath) {
			got = append(got, fmt.Sprint(map[bool]string{true: "only ", false: "except "}[l.Only], l.Paths, map[bool]string{true: " tests"}[l.Tests]))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", task, got, want)
		}
	}
}

func TestObjects(t *testing.T) {
	for task, want := range map[string]string{
		"Fix join_names and join_codes to use sep":    "[[join_names join_codes]]",
		"Add logging to `a()`, `b()` and `Cart.c()`.": "[[a b Cart.c]]",
		"Do not change a and b":                       "[]",
		"Fix a as in b and c":                         "[]",
	} {
		if got := fmt.Sprint(Objects(task)); got != want {
			t.Errorf("%q: got %s, want %s", task, got, want)
		}
	}
}

func FuzzTask(f *testing.F) {
	f.Add("## Acceptance criteria\n- a:\n  - b\n- [ ] c\n\nOnly touch api/. Fix a and b.")
	f.Fuzz(func(t *testing.T, task string) {
		for _, c := range slices.Concat(Criteria(task, template), Ticked(task, strings.ReplaceAll(task, "[ ]", "[x]"))) {
			if c.Text == "" {
				t.Error("a criterion has no words")
			}
		}
		if len(Ticked(task, task)) > 0 {
			t.Error("a file that is as it was ticks a box")
		}
		Limits(task, findPath)
		Objects(task)
	})
}
