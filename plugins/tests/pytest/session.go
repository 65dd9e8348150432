package pytest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// session is one run of pytest.
type session struct {
	runlog.Run
	headed   bool // it began with "test session starts"
	opensLog bool // it has no header, and its marks are the first thing in the log
	selected int
	summary  *summary
	inner    []*sdk.Run

	section  string // the latest "=== title ===", or "" while tests run
	captured bool   // in a test's captured output
	pending  string // a node id whose status has not come yet, under -s

	strays   []string // short summary lines without their heading
	outcomes []sdk.Test
	index    map[string]int // into outcomes, by node id
	passes   int            // those that are named, listed or not
	marks    [3]int         // progress marks by status, for a run with no summary

	progress progress

	details []*detail
	byHead  map[string][]*detail
	detail  *detail
}

func newSession(headed bool) *session {
	return &session{headed: headed, index: map[string]int{}, byHead: map[string][]*detail{}}
}

// complete says that the summary accounts for every selected test.
func (s *session) complete() bool { return s.reported() >= s.selected }

func (s *session) reported() int {
	return s.summary.passed + s.summary.failed + s.summary.skipped + s.summary.errors
}

func (s *session) line(line, title string) {
	switch {
	case isSection(title):
		s.section, s.captured, s.detail = title, false, nil
	case ruled(line, '!') != "" && (!s.captured || runlog.Has(line, "Interrupt", "outcomes.Exit", "stopping after")):
		if banner := ruled(line, '!'); !strings.Contains(banner, "during collection") || len(s.details) == 0 {
			s.Fault(sdk.CutOff, "pytest stopped early: "+banner)
		}
		s.captured, s.detail = false, nil
	case scan.Starts(line, "FAIL Required test coverage", "Coverage failure: "):
		s.Fault(sdk.CoverageError, strings.TrimPrefix(line, "FAIL "))
	case strings.HasPrefix(line, "TOTAL "):
		s.Cover(coverage(line), nil)
	case s.section != "short test summary info" && !s.captured && scan.Starts(line, "FAILED ", "ERROR ") && namesTest(line):
		s.strays = append(s.strays, line)
	case s.section == "":
		s.progressLine(line)
	case s.section == "short test summary info":
		s.shortSummaryLine(line)
	default:
		s.reportLine(line)
	}
}

// namesTest reports whether the line's second word starts a node id.
func namesTest(line string) bool {
	_, rest, _ := strings.Cut(line, " ")
	id, _, _ := strings.Cut(rest, " ")
	return strings.Contains(id, ".py::")
}

// adoptStrays reads an excerpt's "FAILED id" lines. In a whole session they may
// be a test's own output, so there they only name failures that the summary counts.
func (s *session) adoptStrays() {
	named := slices.ContainsFunc(s.outcomes, func(t sdk.Test) bool { return t.Status == sdk.Failed })
	if s.headed && (named || s.summary != nil && s.summary.failed+s.summary.errors == 0) {
		return
	}
	for _, line := range s.strays {
		s.shortSummaryLine(line)
	}
}

// isSection tells pytest's own headings from a ruled line that a test printed.
func isSection(title string) bool {
	switch title {
	case "":
		return false
	case "FAILURES", "ERRORS", "PASSES", "XFAILURES", "XPASSES", "short test summary info", "tests coverage", "rerun test summary info":
		return true
	}
	return scan.Starts(title, "warnings summary", "slowest ")
}

// shortSummaryLine reads "FAILED id - message".
func (s *session) shortSummaryLine(line string) {
	word, rest, _ := strings.Cut(line, " ")
	status, ok := statuses[word]
	if !ok || strings.HasPrefix(rest, "[") { // folded skips name a place, not a test
		return
	}
	id, message := s.cutMessage(rest)
	switch {
	case strings.Contains(id, "::"):
		s.record(id, status, message)
	case word == "ERROR" && len(s.details) == 0:
		s.details = append(s.details, &detail{head: id, collecting: true, body: []string{message}})
	}
}

var statuses = map[string]sdk.Status{
	"PASSED": sdk.Passed, "XPASS": sdk.Passed, "SKIPPED": sdk.Skipped, "XFAIL": sdk.Skipped, "FAILED": sdk.Failed, "ERROR": sdk.Failed,
}

// record notes a status. A test can have several, as when its teardown fails: a failure stands.
func (s *session) record(id string, status sdk.Status, message string) {
	if status == sdk.Passed && s.passes >= runlog.MaxPassed {
		s.passes++
		return
	}
	test := sdk.Test{Status: status}
	test.Suite, test.Name, _ = strings.Cut(id, "::")
	if status == sdk.Failed {
		test.File, test.Message = test.Suite, message
	}
	if i, isKnown := s.index[id]; !isKnown {
		s.index[id], s.outcomes = len(s.outcomes), append(s.outcomes, test)
		if status == sdk.Passed {
			s.passes++
		}
	} else if status == sdk.Failed && s.outcomes[i].Message == "" {
		s.outcomes[i] = test
	}
}

// cutMessage splits "id - message". Parameters may hold " - " and brackets, so
// an id that was seen before is preferred.
func (s *session) cutMessage(text string) (id, message string) {
	id, message, _ = strings.Cut(text, " - ")
	if _, name, _ := strings.Cut(id, "::"); !strings.Contains(name, "[") {
		if i := strings.IndexByte(name, ' '); i >= 0 { // before pytest 8, "XPASS id reason"
			id = id[:len(id)-len(name)+i]
		}
		return id, message
	}
	id, message = text, ""
	for end, tries := 0, 0; tries < 8; tries++ {
		i := strings.Index(text[end:], "] - ")
		if i < 0 {
			break
		}
		end += i + 1
		if known := s.knows(text[:end]); known || id == text && !strings.HasPrefix(text[end:], " - [") && strings.Count(text[:end], "[") <= strings.Count(text[:end], "]") {
			if id, message = text[:end], text[end+len(" - "):]; known {
				return id, message
			}
		}
	}
	if s.knows(text) {
		return text, ""
	}
	return id, message
}

func (s *session) knows(id string) bool {
	_, listed := s.index[id]
	return listed || s.byHead[headOf(id)] != nil
}

func (s *session) result() *sdk.Run {
	s.adoptStrays()
	uncollected := s.listTests()
	if s.summary == nil {
		if s.pending != "" && s.section == "" {
			s.Fault(sdk.CutOff, "the log ends during "+s.pending)
		}
		s.Passed, s.Failed, s.Skipped = max(s.passes, s.marks[sdk.Passed]), s.marks[sdk.Failed], s.marks[sdk.Skipped]
		return s.Done()
	}
	s.Passed, s.Skipped, s.Duration = s.summary.passed, s.summary.skipped, s.summary.elapsed
	s.Failed = s.summary.failed + max(0, s.summary.errors-uncollected)
	if !s.complete() && len(s.Errors) == 0 {
		s.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d collected tests have a result", s.reported(), s.selected))
	}
	s.progress.check(&s.Run, s.summary.passed, s.headed || s.opensLog)
	if !s.headed && !s.Red() && s.marks[sdk.Passed] > s.Passed { // the dots of two sessions on one line
		s.Fault(sdk.CutOff, fmt.Sprintf("%d tests passed, but the summary has %d: a session died before this one", s.marks[sdk.Passed], s.Passed))
	}
	return s.Done()
}
