package tests_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins/internal/runlog"
)

// layout makes a log of n passed tests and one that fails.
type layout struct{ head, test, foot string }

var layouts = map[string]layout{
	"go": {"", "=== RUN   TestCase#\n--- PASS: TestCase# (0.00s)\n",
		"=== RUN   TestLast\n--- FAIL: TestLast (0.00s)\nFAIL\nFAIL\texample.com/big\t1.0s\n"},
	"go-json": {"",
		`{"Time":"2026-01-05T10:00:00.1Z","Action":"run","Package":"big","Test":"TestCase#"}` + "\n" +
			`{"Time":"2026-01-05T10:00:00.1Z","Action":"output","Package":"big","Test":"TestCase#","Output":"--- PASS: TestCase# (0.00s)\n"}` + "\n" +
			`{"Time":"2026-01-05T10:00:00.1Z","Action":"pass","Package":"big","Test":"TestCase#","Elapsed":0}` + "\n",
		`{"Action":"run","Package":"big","Test":"TestLast"}` + "\n" + `{"Action":"fail","Package":"big","Test":"TestLast"}` + "\n" + `{"Action":"fail","Package":"big"}` + "\n"},
	"jest": {"FAIL ./big.test.js\n  cart\n", "    ✓ adds item number # to the cart (1 ms)\n",
		"    ✕ TestLast\n\nTest Suites: 1 failed, 1 total\nTests:       1 failed, # passed, @ total\n"},
	"pytest": {"=== test session starts ===\ncollected @ items\n\n", "tests/test_big.py::test_case[#] PASSED                    [ 50%]\n",
		"tests/test_big.py::TestLast FAILED [100%]\n=== 1 failed, # passed in 9.00s ===\n"},
	"cargo": {"running @ tests\n", "test tests::the_case_number_# ... ok\n",
		"test TestLast ... FAILED\n\ntest result: FAILED. # passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n"},
	"junit": {`<testsuite name="big" tests="@">` + "\n", `<testcase classname="Cart" name="adds #" time="0.001"><system-out>ok&amp;done</system-out></testcase>` + "\n",
		`<testcase classname="Cart" name="TestLast"><failure message="no"/></testcase></testsuite>` + "\n"},
	"tap": {"TAP version 13\n", "ok # - adds an item to the cart\n", "not ok @ - TestLast\n1..@\n"},
}

func (l layout) log(n int) string {
	totals := strings.NewReplacer("#", fmt.Sprint(n), "@", fmt.Sprint(n+1))
	var log strings.Builder
	log.WriteString(totals.Replace(l.head))
	parts := strings.Split(l.test, "#")
	for i := range n {
		log.WriteString(strings.Join(parts, strconv.Itoa(i+1)))
	}
	return log.String() + totals.Replace(l.foot)
}

func TestOnlyPassesGoUnlisted(t *testing.T) {
	read := reader(t)
	for name, layout := range layouts {
		const n = runlog.MaxPassed + 10
		run := read(layout.log(n))
		if run.Passed != n || run.Failed != 1 || len(run.Tests) != runlog.MaxPassed+1 || len(run.Errors) > 0 ||
			!slices.ContainsFunc(run.Failures, func(f result.Test) bool { return strings.HasSuffix(f.Name, "TestLast") }) {
			t.Errorf("%s: %d passed, %d listed, failures %v, errors %v", name, run.Passed, len(run.Tests), run.Failures, run.Errors)
		}
	}
}

// BenchmarkLog reads 50 MB with all the adapters, decoding included.
func BenchmarkLog(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		b.Run(name, func(b *testing.B) {
			l := layouts[name]
			benchmark(b, l.log(50e6/(len(l.test)+5*strings.Count(l.test, "#"))))
		})
	}
}

// BenchmarkRepeats repeats what adapters look for, on one line and on many, at
// two sizes: the two speeds should be alike.
func BenchmarkRepeats(b *testing.B) {
	units := []string{
		"--- PASS: ", "=== RUN   a/", "ok  \tp\t1s", `{"Action":"run","Package":"p"}`, `"tests"`, `{"passes":`, `"numFailedTestSuites"`, "  ● a", "PASS a.js",
		"a.py::t[] - ", "=== test session starts ===", "1 passed in 1s", "ok 1 # ", "  1 passing (1ms)", "    ✔ a (1.0ms)", "a <testsuite", "running 1 test", " FAIL  a > b", "x",
	}
	for _, unit := range units {
		for name, end := range map[string]string{"line": "", "lines": "\n"} {
			for _, size := range []int{2e5, 2e6} {
				b.Run(fmt.Sprintf("%q/%s/%d", unit, name, size), func(b *testing.B) {
					benchmark(b, "log\n⎯⎯ Failed Tests 1 ⎯⎯\n"+strings.Repeat(unit+end, size/len(unit+end)))
				})
			}
		}
	}
}

func benchmark(b *testing.B, log string) {
	host := open(b)
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := host.ReadTests(b.Context(), strings.NewReader(log), ""); err != nil && !strings.Contains(err.Error(), "limit") {
			b.Fatal(err)
		}
	}
}
