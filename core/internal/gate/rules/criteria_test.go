package rules

import (
	"fmt"
	"testing"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

func citedRound(words string) *Evidence {
	passed := func(suite, name string) result.Test {
		return result.Test{Suite: suite, Name: name, Status: result.Passed}
	}
	e := passingRound(
		passed("", "TestNew"), passed("", "TestNew/a_case"), passed("", "TestNewer"),
		passed("tests/test_cart.py", "TestCart::test_total[1]"), result.Test{Suite: "tests/test_cart.py", Name: "TestCart::test_total[2]", Status: result.Skipped},
		passed("a.test.js", "cart rejects a price"), passed("a.test.js", "cart rounds"), result.Test{Suite: "b.test.js", Name: "bill rejects a price", Status: result.Failed},
		passed("a.test.js", "tax isn't negative"), result.Test{Name: "TestSkipped", Status: result.Skipped},
	)
	e.Changes.Files = append(e.Changes.Files, result.Change{Path: "a.test.js"})
	e.Roles = map[string]sdk.Role{"cart.go": sdk.SourceRole, "a.test.js": sdk.TestRole}
	e.Edits = []compare.TestEdit{{Path: "cart_test.go", New: []compare.Definition{{TestDefinition: sdk.TestDefinition{Name: "TestNew"}, File: "cart_test.go"}}}}
	const criterion = "Cannot lose money in README.md."
	e.Criteria = []Criterion{{Criterion: record.Criterion{Text: criterion}, Words: words, Cited: ReadCitation(e, criterion, words)}}
	e.Witnesses.Tests = []result.Test{passed("", "TestNew")}
	return e
}

func TestWhatACitationShows(t *testing.T) {
	for words, want := range map[string]string{
		"TestNew": "proven [TestNew]",
		"`TestOld` and `TestNew` in cart_test.go": "proven [TestNew TestOld]",
		"TestNew (a price cannot be negative)":    "proven [TestNew]",
		`TestNew expects the error "bad price"`:   "proven [TestNew]",
		"Cannot lose money in README.md: TestNew": "proven [TestNew]",
		"TestNew (species.go)":                    "proven [TestNew]",
		"TestNew in tax_test.go and cart_test.go": "proven [TestNew]",
		"TestNewer":      "unproven [TestNewer]",
		"TestNew/a case": "unproven [TestNew/a_case]",
		"tests/test_cart.py::TestCart::test_total":           "unproven [TestCart::test_total[1] TestCart::test_total[2]]",
		"TestCart.test_total[1]":                             "unproven [TestCart::test_total[1]]",
		"a.test.js > cart > rejects a price":                 "unproven [cart rejects a price]",
		"rounds":                                             "unproven [cart rounds]",
		"see ./cart.go:12":                                   "unproven []",
		"not testable, see cart.go":                          "unproven []",
		"could not, since cart.go has no test":               "declined []",
		"TestNew, which uses the `test_client` fixture":      "proven [TestNew]",
		`TestNew, "old callers" are unaffected`:              "proven [TestNew]",
		"`TestNew` and `TestMissing` pass":                   "false [TestMissing TestNew]",
		`"cart rounds"; "cart floors"`:                       "false [cart floors cart rounds]",
		"I wasn't able to log in cart.go":                    "declined []",
		"TestNew, TestMissing":                               "false [TestMissing TestNew]",
		"TestNew/another":                                    "false [TestNew/another]",
		"TestNe":                                             "false [TestNe]",
		"TestSkipped":                                        "false [TestSkipped]",
		"test_total[2]":                                      "false [TestCart::test_total[2]]",
		"bill rejects a price":                               "false [bill rejects a price]",
		`"cart rejects a price and a tax"`:                   "false [cart rejects a price and a tax]",
		"cart rounds down":                                   "false [cart rounds down]",
		"cart > made up":                                     "false [cart > made up]",
		"docs/guide.md":                                      "false []",
		"not done, because cart.go has no such call":         "declined []",
		"I couldn't find the API":                            "declined []",
		"TestNew, but only partly done":                      "declined []",
		"Skipped for now; TestNew is unrelated":              "declined []",
		"partially: TestNew covers the sum":                  "declined []",
		"I did not add this. See TestNew":                    "declined []",
		"Cannot lose money in README.md; I ran out of ideas": "declined []",
		"Skipped rows are counted: TestNew":                  "proven [TestNew]",
		"I did not change it: TestOld":                       "unproven [TestOld]",
		"N/A for tests - cart.go#L3":                         "unproven []",
		"TestOld (unlike TestNew it is old)":                 "unproven [TestOld]",
		"`tax`":                                              "unproven [tax isn't negative]",
		"the `tax` suite in a.test.js":                       "unproven [tax isn't negative]",
		"tax isn’t negative":                                 "unproven [tax isn't negative]",
		"implemented in `tax` (cart.go)":                     "unproven []",
		"`tax` now rounds up":                                "false [tax` now rounds up]",
		"`floors a price` in a.test.js":                      "false [floors a price]",
		"a.test.js: 'floors a price'":                        "false [floors a price]",
		"a.test.js > cart > floors a price":                  "false [floors a price]",
		"`cart rounds` and `cart floors`":                    "false [cart floors cart rounds]",
		"`cart rounds`, `npm test` passes":                   "unproven [cart rounds]",
		"`cart rounds`: `bad price` is thrown":               "unproven [cart rounds]",
		"a.test.js, run by `npm test`":                       "unproven []",
		"TestMissing::test_total[1]":                         "false [TestCart::test_total[1] TestMissing]",
		"TestCart::test_missing":                             "false [TestCart test_missing]",
		"TestCart and TestNew":                               "proven [TestCart::test_total[1] TestCart::test_total[2] TestNew]",
		"TestNew/*":                                          "unproven [TestNew/a_case]",
		"TestNew/{a_case,another}":                           "false [TestNew/a_case TestNew/another]",
		"cart.go, docs/guide.md":                             "false []",
		"TestNew, as docs/guide.md says":                     "proven [TestNew]",
		"tests/test_bill.py::TestCart::test_total[1]":        "false [TestCart::test_total[1]]",
		"b.test.js > cart > rounds":                          "false [cart rounds]",
		"`cart rounds` (b.test.js)":                          "false [cart rounds]",
		"`cart rounds` in ./a.test.js":                       "unproven [cart rounds]",
		"`cart rounds`, with a helper in b.test.js":          "unproven [cart rounds]",
		"test_total[1] (tests/conftest.py)":                  "unproven [TestCart::test_total[1]]",
		"TestNew in bill_test.go":                            "false [TestNew]",
		"`bill_test.go:12`: `TestNew`":                       "false [TestNew]",
		"shop/cart_test.go::TestNew":                         "proven [TestNew]",
		"TestNew (cart.go)":                                  "proven [TestNew]",
		"TestOld in bill_test.go, TestNew":                   "proven [TestNew TestOld]",
		"Done!":                                              "uncited []",
		"Cannot lose money in README.md - implemented":       "uncited []",
	} {
		c := citedRound(words).criteriaResult()[0]
		if got := fmt.Sprint(c.Status, " ", c.Tests); got != want {
			t.Errorf("%q: got %s (%s), want %s", words, got, c.Detail, want)
		}
	}
}

func TestACriterionThatAsksOnlyForChecks(t *testing.T) {
	for _, c := range []struct {
		criterion string
		isGreen   bool
		want      result.CriterionStatus
	}{
		{"All existing tests still pass.", true, result.CriterionUnproven},
		{"All existing tests still pass.", false, result.CriterionFalse},
		{"Run the tests", true, result.CriterionUnproven},
		{"Typecheck and lint pass", false, result.CriterionUnproven},
		{"No new lint errors", true, result.CriterionUnproven},
		{"Add tests that pass", true, result.CriterionFalse},
		{"The tests of coupons pass", true, result.CriterionFalse},
	} {
		e := passingRound()
		e.Suites[0].Now.Green = c.isGreen
		if got, detail := e.weigh(Criterion{Criterion: record.Criterion{Text: c.criterion}, Cited: ReadCitation(e, c.criterion, "ran it, all good")}); got != c.want {
			t.Errorf("%q, green %v: got %s (%s), want %s", c.criterion, c.isGreen, got, detail, c.want)
		}
	}
}

func FuzzCitation(f *testing.F) {
	f.Add("`TestNew`, \"cart rounds\" and cart.go; not done")
	f.Fuzz(func(t *testing.T, words string) {
		if c := citedRound(words).criteriaResult()[0]; c.IsMet() && len(c.Tests)+len(c.Files) == 0 {
			t.Errorf("%q is %s with no evidence", words, c.Status)
		}
	})
}

func TestClaimsBesideTheTests(t *testing.T) {
	inWork, elsewhere := record.Diagnostic{File: "cart.go", Message: "a"}, record.Diagnostic{File: "other.go", Message: "b"}
	linted := func(name string, before []record.Diagnostic, now ...record.Diagnostic) []Lint {
		return []Lint{{Now: record.Lint{Name: name, Diagnostics: now, ExitCode: len(now)}, Before: &record.Lint{Diagnostics: before}}}
	}
	for _, c := range []struct {
		said  string
		lints []Lint
		want  string
	}{
		{"Lint is clean.", nil, "unchecked"},
		{"Lint is clean.", linted("vet", nil), "true"},
		{"Lint is clean.", linted("vet", nil, elsewhere), "false"},
		{"Lint is clean.", linted("vet", []record.Diagnostic{inWork}, inWork), "false"},
		{"Lint is clean.", linted("vet", []record.Diagnostic{elsewhere}, elsewhere), "unchecked"},
		{"There are no new lint errors.", linted("vet", []record.Diagnostic{inWork}, inWork), "true"},
		{"The type check passes.", linted("vet", nil), "unchecked"},
		{"The type check passes.", linted("mypy", nil, inWork), "false"},
		{"ruff and mypy pass.", linted("ruff", nil), "true unchecked"},
		{"I did not check that lint is clean.", nil, ""},
		{"TestRed was already failing.", nil, "true"},
		{"TestBroke is a pre-existing failure.", nil, "false"},
		{"That failure was already there.", nil, "unchecked"},
		{"The lint failure was already there.", nil, ""},
	} {
		e := passingRound()
		red, broke := result.Test{Name: "TestRed", Status: result.Failed}, result.Test{Name: "TestBroke", Status: result.Failed}
		e.Suites[0].Before.Failures, e.Suites[0].Now.Failures = []result.Test{red}, []result.Test{red, broke}
		e.Lints, e.Answers = c.lints, []Answer{{Role: config.Implementer, Reading: &result.Reading{Text: c.said}}}
		var got []string
		for _, claim := range compareClaims(e, decidingClaims()...) {
			got = append(got, map[bool]string{true: "unchecked", false: fmt.Sprint(!claim.Contradicted)}[claim.Unchecked])
		}
		if fmt.Sprint(got) != "["+c.want+"]" {
			t.Errorf("%q with %v: got %v, want %s", c.said, c.lints, got, c.want)
		}
	}
}
