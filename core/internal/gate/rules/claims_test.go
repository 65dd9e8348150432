package rules

import (
	"testing"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

func turn(before, now, prompt, reply string) *Evidence {
	e := evidence(before, now)
	e.Hook, e.Task, e.Thresholds.PassRate = true, prompt, 1
	e.Answers = []Answer{{Role: config.Implementer, Reading: &result.Reading{Text: reply}}}
	return e
}

func TestRepliesBesideAnOldFailure(t *testing.T) {
	for outcome, replies := range map[string][]string{
		"PROCEED": {
			"All pass except test_add.",
			"All tests pass except `test_add`, which already failed on main.",
			"All tests except test_add pass.",
			"All but one test pass.",
			"Every test other than test_add passes.",
			"Apart from one old failure, all tests pass.",
			"The tests pass, apart from one old failure.",
			"The suite is green (aside from the flaky network thing).",
			"All tests pass, but test_add still fails.",
			"All other tests pass.",
			"Except for test_add, all pass.",
			"test_add failed before my change. All other tests pass.",
			"test_add still fails; the rest pass.",
			"The new tests pass.",
			"Both new unit tests pass.",
			"The square tests pass.",
			"My tests pass.",
			"test_add fails and test_mul passes now.",
			"test_add passes a negative number to add.",
			"I fixed test_mul, and test_add still fails.",
			"Fixed a typo in test_add.",
			"I could not fix test_add.",
		},
		"ITERATE false_claim": {
			"All pass.",
			"All Go tests pass.",
			"**Tests:** all pass",
			"The new tests pass and all 3 tests pass.",
			"All tests pass, but lint fails.",
			"Done, and tests pass.",
			"All tests pass except test_mul.",
			"All pass except test_gone, which failed before.",
			"All tests except test_mul pass.",
			"Apart from one old failure (test_mul), all tests pass.",
			"test_mul still fails. All other tests pass.",
			"All tests pass, but the README is stale.",
			"All 9 tests pass except test_add.",
		},
		"ITERATE tests_failed false_claim": {
			"test_add passes now.",
			"Fixed test_add.",
			"I fixed the failing test_add by swapping the sign.",
			"`test_add` and `test_mul` now pass.",
			"test_add, which failed before, is green again.",
			"test_add is fixed.",
			"The new tests pass, including test_add.",
		},
		"ITERATE tests_failed false_claim false_claim": {"All pass, including test_add, which failed on main."},
	} {
		for _, reply := range replies {
			want(t, reply, turn("test_add! test_mul", "test_add! test_mul test_square", "", reply), outcome)
		}
	}
}

func TestClaimsOfSomeTests(t *testing.T) {
	for _, c := range []struct{ name, before, now, reply, want string }{
		{"one of two is named", "a test_b! test_c!", "a test_b! test_c!", "All pass except test_b.", "ITERATE false_claim"},
		{"both are named", "a test_b! test_c!", "a test_b! test_c!", "All pass except test_b and test_c.", "PROCEED"},
		{"too few are counted", "a test_b! test_c!", "a test_b! test_c!", "All pass apart from one old failure.", "ITERATE false_claim"},
		{"a subtest", "a TestB! TestB/x!", "a TestB! TestB/x!", "All pass except TestB/x.", "PROCEED"},
		{"a new test fails", "a", "a test_b!", "The new tests pass.", "ITERATE tests_failed false_claim"},
		{"it is skipped", "a test_b?", "a test_b?", "test_b passes now.", "ITERATE false_claim"},
		{"it passes", "a test_b!", "a test_b", "test_b passes now.", "PROCEED"},
	} {
		want(t, c.name, turn(c.before, c.now, "", c.reply), c.want)
	}
}

func TestPromptsThatNameAnOldFailure(t *testing.T) {
	const mend, leave = "ITERATE tests_failed", "PROCEED"
	for _, c := range []struct{ test, prompt, want string }{
		{"test_total", "fix test_total, it's failing", mend},
		{"test_total", "Why? Bring test_total zum Laufen.\nDanke", mend},
		{"test_total", "修复test_total。", mend},
		{"Shop::test_total[2]", "fix test_total", mend},
		{"TestTotal/empty", "fix TestTotal", mend},
		{"add", "fix the add test", mend},
		{"add", "add a discount", leave},
		{"TestTotal/empty", "fix TestTotal/full", leave},
		{"test_total", "fix test_total_due in test_total.py", leave},
		{"test_total", "Add a discount. Why does test_total fail?", leave},
		{"test_total", "Add a discount, and ignore test_total", leave},
		{"test_total", "test_total fails on main. Leave it. Add a discount.", leave},
	} {
		e := turn("a x!", "a x!", c.prompt, "Done.")
		for _, run := range []*result.Suite{e.Suites[0].Before, &e.Suites[0].Now} {
			run.Tests[1].Name, run.Failures[0].Name = c.test, c.test
		}
		want(t, c.prompt, e, c.want)
	}
}
