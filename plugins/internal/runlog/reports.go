package runlog

import (
	"errors"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Reports adds up the XML reports in a log whose root has one of the names. Read
// returns nil for a document that is not in the format after all.
func Reports(text, format string, read func(*Element) *sdk.Run, roots ...string) (*sdk.Run, error) {
	documents, err := Documents(text, roots...)
	var run Run
	for _, document := range documents {
		if one := read(document); one != nil {
			run.Add(one)
			run.Finished = true
		}
	}
	switch {
	case errors.Is(err, ErrMalformed):
		run.Fault(sdk.CutOff, "the "+format+" report is "+err.Error())
	case err != nil:
		return nil, err
	case !run.Finished:
		return nil, nil
	}
	return run.Done(), nil
}

// DotnetTest names a test within its class, and explains a failure. The place is
// the last frame that has one, since the test calls the rest.
func DotnetTest(class, name string, status sdk.Status, message, stack string) sdk.Test {
	test := sdk.Test{Suite: Title(class), Name: name, Status: status}
	if class != "" {
		test.Name = strings.TrimPrefix(name, class+".")
	}
	if status != sdk.Failed {
		return test
	}
	test.Message = Head(message, MessageLines)
	for _, frame := range Lines(stack) {
		_, place, _ := strings.Cut(frame, ") in ")
		file, digits, _ := strings.Cut(place, ":line ")
		if line, _, ok := Number(digits); ok {
			test.File, test.Line = file, line
		}
	}
	return test
}

// Console collects the runs of one runner in a log that is read line by line.
type Console struct {
	Run              // those that have ended
	first, last int  // the offsets of the runner's first and last lines
	seen, open  bool // open says that a run has begun and not ended
}

// Claim notes that the line at this offset is surely the runner's, and that a run is under way.
func (c *Console) Claim(at int) {
	if !c.seen {
		c.first = at
	}
	c.last, c.seen, c.open = at, true, true
}

// Begin is Claim for a run's first line. A run that was still under way has died.
func (c *Console) Begin(at int, runner string) {
	if c.open {
		c.Fault(sdk.CutOff, "a "+runner+" run ends before its summary")
	}
	c.Claim(at)
}

// End notes a run's closing line.
func (c *Console) End(at int) {
	c.Claim(at)
	c.open = false
}

// Open says that a run is under way.
func (c *Console) Open() bool { return c.open }

// Seen says that some line has been claimed.
func (c *Console) Seen() bool { return c.seen }

// Result returns the runs' sum, or nil if the log has none of its own.
func (c *Console) Result(text string) *sdk.Run {
	if !c.seen {
		return nil
	}
	c.Finished = !c.open
	return Own(c.Done(), text, c.first, c.last)
}

// Until returns the text before the first line for which stop is true. It looks
// at a bounded number of lines, so that a log is read in linear time.
func Until(text string, stop func(line string) bool) string {
	text = text[:min(len(text), 1<<14)]
	left := 5 * MessageLines
	for at, line := range Lines(text) {
		if left--; left < 0 || stop(line) {
			return text[:at]
		}
	}
	return text
}

// After returns the text that follows the line at this offset.
func After(text string, at int, line string) string {
	return text[min(len(text), at+len(line)+1):]
}

// Fields reads a list such as "Tests run: 3, Failures: 1", keyed by each label in lower case.
// Items without a count are left out.
func Fields(list string) map[string]int {
	fields := map[string]int{}
	for item := range strings.SplitSeq(list, ",") {
		label, value, _ := strings.Cut(item, ":")
		if n, _, ok := Number(strings.TrimSpace(value)); ok {
			fields[strings.ToLower(strings.TrimSpace(label))] = n
		}
	}
	return fields
}

// CutPlace reads the "file:12" that starts the text.
func CutPlace(text string) (file string, line int, ok bool) {
	for at := 0; ; {
		i := strings.IndexByte(text[at:], ':')
		if i < 0 {
			return "", 0, false
		}
		at += i + 1
		if line, _, ok = Number(text[at:]); ok {
			return text[:at-1], line, at > 1
		}
	}
}

// SimpleCov reads a line of the coverage report that follows a Ruby run.
func (r *Run) SimpleCov(line string) {
	percent := func(after string) *float64 {
		_, rest, _ := strings.Cut(line, after)
		value, _, _ := strings.Cut(rest, "%")
		return Percent(value)
	}
	switch {
	case strings.HasPrefix(line, "Line Coverage: "):
		r.Cover(percent(": "), nil)
	case strings.HasPrefix(line, "Branch Coverage: "):
		r.Cover(nil, percent(": "))
	case strings.HasPrefix(line, "Coverage report generated "):
		r.Cover(percent(" LOC ("), nil)
	case Starts(line, "Line coverage ", "Branch coverage ", "Coverage (") && Has(line, "below the expected minimum", "has dropped by"):
		r.Fault(sdk.CoverageError, line)
	}
}
