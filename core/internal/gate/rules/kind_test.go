package rules

import (
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
)

func TestKindOf(t *testing.T) {
	for want, tasks := range map[sdk.TaskKind][]string{
		sdk.FeatureTask: {
			"Add bulk prices", "Add hints to the error messages", "feat(cart): bulk prices", "[New] `parse`: add an option", "Please implement Div, and add a test",
			"Add support for comments", "Add pagination to comments", "Support nested comments", "Add a comment field to posts", "Add Div with tests",
			"cart: added discounts\n\nRemove nothing.", "Add a flag to skip tests", "Write a failing test for free shipping, then implement it",
		},
		sdk.FixTask: {
			"Fix the rounding", "Fix\u00a0the rounding", "fix: handle empty carts", "Fix comment parsing", "Handle trailing whitespace", "Fix the crash in workflows",
			"Fixed the typo detector", "Fix #12: Crash on empty carts", "[fix] test for an empty cart should accept null", "Fix formatting of dates",
		},
		sdk.RefactorTask: {"Simplify the parser", "refactor: split cart.go", "Rename Mul to Times"},
		sdk.RemovalTask:  {"Remove the legacy API", "Drop support for Python 2", `Revert "Add bulk prices"`, "feat!: remove the old flags"},
		sdk.TestsTask:    {"Add tests for the parser", "test: cover empty carts", "Remove a duplicate test", "Improve test coverage", "Add clear() tests for caches", "[Tests] skip on old engines"},
		sdk.DocsTask: {
			"Fix a typo in the docstring", "docs: explain modes", "Add an example to the README", "fix: typo", "fix(docs): dead link", "Update CHANGELOG.md",
			"Add comment explaining the cache", "Fix #7: Document the cache", "add a TODO about caching",
		},
		sdk.NoneTask: {"Review the parser", "Commit my changes", "chore: release 1.2", "Release v7.0.0.", "Fix lint", "fix: lint violations"},
		"":           {"", "The login is slow", "Update the parser", "yes do it", "Release the lock when the write fails", "Strip comments from the config", "Behebe den Rundungsfehler"},
	} {
		for _, task := range tasks {
			if got := KindOf(task); got != want {
				t.Errorf("%q: got %q, want %q", task, got, want)
			}
		}
	}
}

func TestWhatATaskOwes(t *testing.T) {
	for _, c := range []struct {
		task, file string
		role       sdk.Role
		owesCode   bool
	}{
		{"Minor test corrections and cleanups", "tests/test_keys.py", sdk.TestRole, false},
		{"Schreib Tests für die Gebühr", "tests/test_fee.py", sdk.TestRole, false},
		{"Actualiza el CONTRIBUTING", "CONTRIBUTING.md", sdk.DocsRole, false},
		{"Update Copilot Instructions", ".github/copilot-instructions.md", sdk.DocsRole, false},
		{"is_codec could use a docstring", "shop.py", sdk.SourceRole, false},
		{"Update authors and changelog", "AUTHORS CHANGELOG", sdk.DocsRole, false},
		{"Reject negative totals and update the changelog", "CHANGELOG", sdk.DocsRole, true},
		{"Reject negative totals", "README.md", sdk.DocsRole, true},
		{"Reject negative totals", "tests/test_fee.py", sdk.TestRole, true},
		{"Write a test for negative totals, then fix the bug", "tests/test_fee.py", sdk.TestRole, true},
		{"Reject negative totals in shop.py", "shop.py", sdk.SourceRole, true},
	} {
		e := Evidence{Task: c.task, Roles: map[string]sdk.Role{}}
		for file := range strings.FieldsSeq(c.file) {
			e.Roles[file] = c.role
		}
		if e.owesCode() != c.owesCode {
			t.Errorf("%q with only %s: want %v", c.task, c.file, c.owesCode)
		}
	}
}
