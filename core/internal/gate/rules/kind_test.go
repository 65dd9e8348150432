package rules

import (
	"testing"

	"github.com/verdict/verdict/sdk"
)

func TestKindOf(t *testing.T) {
	for want, tasks := range map[sdk.TaskKind][]string{
		sdk.FeatureTask: {
			"Add bulk prices", "Add hints to the error messages", "We need to support coupons", "feat(cart): bulk prices", "[New] `parse`: add an option", "Please implement Div, and add a test",
			"Add support for comments", "Add pagination to comments", "Support nested comments", "Add a comment field to posts", "Add Div with tests", "cart: added discounts\n\nRemove nothing.",
		},
		sdk.FixTask:      {"Fix the rounding", "fix: handle empty carts", "Fix comment parsing", "Handle trailing whitespace", "Fix the crash in workflows", "Make the failing test pass", "Fixed the typo detector", "[Robustness] enforce the limit", "Properly escape quotes", "Fix #12: Crash on empty carts"},
		sdk.RefactorTask: {"Simplify the parser", "refactor: split cart.go", "Rename Mul to Times"},
		sdk.RemovalTask:  {"Remove the legacy API", "Drop support for Python 2", `Revert "Add bulk prices"`, "feat!: remove the old flags"},
		sdk.TestsTask:    {"Add tests for the parser", "test: cover empty carts", "Remove a duplicate test", "Improve test coverage", "Add clear() tests for caches", "[Tests] skip on old engines"},
		sdk.DocsTask:     {"Fix a typo in the docstring", "docs: explain modes", "Add an example to the README", "fix: typo", "fix(docs): dead link", "Update CHANGELOG.md", "Add comment explaining the cache", "Fix #7: Document the cache"},
		sdk.NoneTask:     {"Review the parser", "Commit my changes", "chore: release 1.2", "Bump actions/checkout from 3 to 4", "Fix lint", "Add type hints to cart.py"},
		"":               {"", "The login is slow", "Update the parser", "Fix the failing tests", "Add a test helper", "Add a flag to skip tests", "Remove the cache and add a queue", "Fix an extra space in test_peek", "Add Ada to AUTHORS", "fix: lint violations"},
	} {
		for _, task := range tasks {
			if got := KindOf(task); got != want {
				t.Errorf("%q: got %q, want %q", task, got, want)
			}
		}
	}
}
