package gotest

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// summary reads gotestsum's own formats, which end in "DONE 6 tests, 1 skipped, 2 failures in 0.5s".
type summary struct {
	runlog.Console
	failing  *sdk.Test
	inErrors bool
	output   lines // of that test, or of those errors
}

// readSummary returns nil without the closing line.
func readSummary(text string) *sdk.Run {
	var s summary
	s.Read(text, s.line, "\nDONE ")
	s.endFailure()
	if !s.Seen {
		return nil
	}
	s.Finished = !s.Open
	return s.Done()
}

func (s *summary) line(line string) {
	switch {
	case scan.Starts(line, "=== FAIL: ", "=== SKIP: "):
		s.endFailure()
		suite, name, _ := strings.Cut(runlog.Between(line, ": ", " ("), " ")
		if test := (sdk.Test{Suite: suite, Name: strings.TrimSpace(name)}); line[4] == 'F' {
			s.failing = &test
		} else {
			test.Status = sdk.Skipped
			s.List(test)
		}
	case line == "=== Errors":
		s.endFailure()
		s.inErrors = true
	case strings.HasPrefix(line, "DONE "):
		s.done(line[len("DONE "):])
	case s.inErrors || s.failing != nil:
		s.output.add(line)
	case scan.Starts(line, "✓  ", "✖  "):
		s.Open = true
	case strings.HasPrefix(line, "PASS "):
		id, timed := runlog.Untimed(line[len("PASS "):])
		if i := max(strings.Index(id, ".Test"), strings.Index(id, ".Example"), strings.Index(id, ".Fuzz")); timed && i >= 0 {
			s.List(sdk.Test{Suite: id[:i], Name: id[i+1:], Status: sdk.Passed})
			s.Open = true
		}
	}
}

func (s *summary) done(line string) {
	list, elapsed, _ := strings.Cut(line, " in ")
	counts := runlog.Counts(list, ",")
	total, hasTotal := counts["tests"]
	if _, timed := runlog.Duration(elapsed); !hasTotal || !timed {
		return
	}
	s.endFailure()
	failed := counts["failure"] + counts["failures"]
	s.Sum(total-failed-counts["skipped"], failed, counts["skipped"])
	s.Took(elapsed)
	if counts["error"]+counts["errors"] > 0 {
		s.Fault(sdk.BuildError, "gotestsum reports errors:", s.output.String())
	}
	s.inErrors, s.output = false, nil
	s.Close()
}

func (s *summary) endFailure() {
	if s.failing == nil {
		return
	}
	test, output := *s.failing, strings.Join(s.output, "\n")
	test.Message = s.output.String()
	test.File, test.Line = place(s.output)
	if test.Name != "" {
		s.List(test)
	}
	if test.Name == "" || runlog.Has(output, "\ngoroutine ") {
		s.Fault(sdk.Crash, test.Suite+" crashed or failed outside its tests:", runlog.Head(output, 10))
	}
	s.failing, s.output = nil, nil
}
