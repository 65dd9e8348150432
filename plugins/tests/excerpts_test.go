package tests_test

import "testing"

func TestExcerptsNameTheirFailures(t *testing.T) {
	const summary = "==== 1 failed, 3 passed in 0.12s ====\n"
	read := reader(t)
	for _, excerpt := range []string{
		"FAILED t.py::test_b\n",
		"FAILED t.py::test_b - assert 0\n",
		"t.py::test_a PASSED\nt.py::test_b FAILED\n",
		"=== test session starts ===\nt.py ...F [100%]\nFAILED t.py::test_b\n",
	} {
		run := read(excerpt + summary)
		if run.Passed != 3 || run.Failed != 1 || len(run.Errors) > 0 || len(run.Failures) != 1 || run.Failures[0].Name != "test_b" {
			t.Errorf("%q: got %+v", excerpt, run)
		}
	}
}

func TestFailedLineBeforeGreenSummary(t *testing.T) {
	const log = "FAILED t.py::test_b\n=== 3 passed in 0.12s ===\n"
	read := reader(t)
	if read(log).Green {
		t.Error("an excerpt that names a failure is green")
	}
	if !read("=== test session starts ===\n" + log).Green {
		t.Error("a line that a test printed made a whole session red")
	}
}

func TestCoverageReportFailsAfterPytest(t *testing.T) {
	read := reader(t)
	for _, head := range []string{"", "=== test session starts ===\n"} {
		for _, prefix := range []string{"", "ERROR: "} {
			log := head + "=== 3 passed in 0.12s ===\n" + prefix + "Coverage failure: total of 50 is less than fail-under=90\n"
			if run := read(log); run.Green || run.Passed != 3 || len(run.Errors) != 1 || run.Errors[0].Kind != "coverage" {
				t.Errorf("%q: got %+v", log, run)
			}
		}
	}
}
