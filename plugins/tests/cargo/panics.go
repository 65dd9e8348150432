package cargo

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// panics holds, by test, the log from where its failure is described.
type panics map[string]string

// note remembers a test's captured output or, better, its panic. here is the log from the line on.
func (p panics) note(line, here string) {
	if rest, ok := strings.CutPrefix(line, "---- "); ok {
		p[strings.TrimSuffix(rest, " stdout ----")] = here[len(line):]
	} else if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "thread '"); ok && strings.Contains(rest, " panicked at ") {
		name, _, _ := strings.Cut(rest, "'")
		p[name] = here
	}
}

func (p panics) explain(test *sdk.Test, name string) {
	var message strings.Builder
	count := 0
	for _, line := range runlog.Lines(p[name]) {
		body := strings.TrimSpace(line)
		if count++; count > 2*runlog.MessageLines || scan.Starts(body, "---- ", "failures:", "test ", "stack backtrace:", "────", "------------", "FAIL [", "PASS [", "Summary [") || body == "FAILED" {
			break
		}
		if _, place, ok := strings.Cut(body, " panicked at "); ok && strings.HasPrefix(body, "thread '") {
			if test.Line > 0 {
				break
			}
			// Before Rust 1.73 the message came first: panicked at 'why', src/lib.rs:4:31
			if i := strings.LastIndex(place, "', "); i >= 0 {
				message.WriteString(strings.TrimPrefix(place[:i], "'") + "\n")
				place = place[i+len("', "):]
			}
			if file, n, ok := runlog.Frame(strings.TrimSuffix(place, ":")); ok {
				test.File, test.Line = file, n
			}
		} else if !strings.HasPrefix(body, "note: run with") {
			message.WriteString(line + "\n")
		}
	}
	test.Message = runlog.Message(message.String())
}
