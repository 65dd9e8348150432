package runlog

import (
	"strings"
	"sync"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Console collects the runs of one runner in a log that is read line by line.
type Console struct {
	Run
	Text        string
	At, End     int  // of the line that is being read; after the last, both are the text's end
	First, Last int  // where the runner's own first and last lines start
	Seen        bool // there is such a line
	Open        bool // a run has begun and not ended
	Cut         bool // an earlier one never did
}

// Read is Follow for a function that claims its lines itself.
func (c *Console) Read(text string, take func(line string), signs ...string) {
	c.Follow(text, func(line string) bool { take(line); return false }, signs...)
}

// Follow gives take each line, and notes those that it says are surely the runner's.
// If signs are given, it passes quickly over a text that has none of them.
func (c *Console) Follow(text string, take func(line string) (isOwn bool), signs ...string) {
	if signs != nil && !Has(text, signs...) {
		return
	}
	c.Text = text
	for at, line := range Lines(text) {
		c.At, c.End = at, at+len(line)
		if take(line) {
			c.mark()
		}
	}
	c.At, c.End = len(text), len(text)
}

// Here returns the text from the line that is being read.
func (c *Console) Here() string { return c.Text[c.At:] }

// Rest returns the text after that line.
func (c *Console) Rest() string { return c.Text[min(len(c.Text), c.End+1):] }

func (c *Console) mark() {
	if !c.Seen {
		c.First = c.At
	}
	c.Last, c.Seen = c.At, true
}

// Claim notes that the line is surely the runner's, and that a run is under way.
func (c *Console) Claim() {
	c.mark()
	c.Open = true
}

// Begin is Claim for a run's first line. A run that was still under way has died.
func (c *Console) Begin() {
	c.Cut, c.progress = c.Cut || c.Open, progress{headed: true}
	c.Claim()
}

// Close notes a run's closing line.
func (c *Console) Close() {
	c.mark()
	c.Open = false
}

// Result returns the runs' sum, or nil if the log has none of its own, or a test of another runner printed them.
// A failing run is kept even then: the output of jobs that run side by side can interleave in the same way.
func (c *Console) Result() *sdk.Run {
	c.Finished = !c.Open && !c.Cut
	if !c.Seen || IsReport(c.Text) || !c.Red() && c.IsPrinted() {
		return nil
	}
	return c.Done()
}

// IsPrinted reports whether all the runner's lines lie inside a run of go test, pytest or cargo.
func (c *Console) IsPrinted() bool {
	before, through := c.Text[:c.First], c.Text[:c.Last]
	if i := lastLine(before, "=== RUN   "); i >= 0 {
		name, since, _ := strings.Cut(through[i+len("=== RUN   "):], "\n")
		if !strings.Contains(since, ": "+name+" (") {
			return true
		}
	}
	if i := lastLine(before, "running "); i >= 0 {
		_, rest, ok := Number(through[i+len("running "):])
		if ok && scan.Starts(rest, " test\n", " tests\n") && !strings.Contains(rest, "test result: ") {
			return true
		}
	}
	i := strings.LastIndex(before, "= test session starts =")
	return i >= 0 && before[strings.LastIndexByte(before[:i], '\n')+1] == '=' && !endsSession(through[i:])
}

// lastLine returns the offset of the last line that starts with the prefix, or -1.
func lastLine(text, prefix string) int {
	i := strings.LastIndex(text, "\n"+prefix) + 1
	if !strings.HasPrefix(text[i:], prefix) {
		return -1
	}
	return i
}

// endsSession looks for a line such as "=== 3 passed in 0.1s ===".
func endsSession(text string) bool {
	for line := range LinesWith(text, " in ") {
		if strings.HasPrefix(line, "=") && strings.HasSuffix(line, "=") {
			return true
		}
	}
	return false
}

// RunnerAt returns the offset of the first sure sign of any runner, or -1. Beside
// one, a lone line that looks like a summary is only some test's output.
func RunnerAt(text string) int {
	return Index(text, "Test Suites: ", "RUN  v", " passing (", "ℹ tests ", "TAP version ", "test session starts", "=== RUN ", "test result: ")
}

// Crowded returns a function that reports whether the text has such a sign. It searches once, and only if it is asked.
func Crowded(text string) func() bool {
	return sync.OnceValue(func() bool { return RunnerAt(text) >= 0 })
}
