package cargo

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// binary is one test program, from "running 3 tests" to "test result:".
type binary struct {
	planned  int
	tests    runlog.Run
	failures []string
	failed   map[string]bool
	pending  string // a test whose status has not come yet, under --nocapture
	captured bool   // in a failed test's output
	listing  bool   // in the list of failed names
}

var statuses = map[string]sdk.Status{"ok": sdk.Passed, "ignored": sdk.Skipped, "ignored,": sdk.Skipped, "FAILED": sdk.Failed}

// progress reads a line that a binary prints before its result. Under -q a pass is a dot.
func (r *reader) progress(line string) {
	b := r.binary
	name, status, isNamed := strings.Cut(line, " ... ")
	name, isTest := strings.CutPrefix(name, "test ")
	r.Dots(line)
	r.Named(strings.Count(line, "ok"), isNamed && isTest)
	switch {
	case strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
		b.captured, b.listing = true, false
	case b.startList(line):
	case b.listing && strings.HasPrefix(line, "    "):
		b.fail(line[4:])
	case strings.HasSuffix(line, " --- FAILED"):
		b.fail(strings.TrimSuffix(line, " --- FAILED"))
	case isNamed && isTest:
		b.pending = name
		b.settle(status, r.suite)
	case b.pending != "":
		b.settle(line, r.suite)
	}
}

// startList reports whether the line heads a list of tests, which also ends their output.
func (b *binary) startList(line string) bool {
	if line != "failures:" && line != "successes:" {
		return false
	}
	b.captured, b.listing = false, line == "failures:"
	return true
}

// settle gives the pending test its status, if the text starts with one.
func (b *binary) settle(text, suite string) {
	word, _, _ := strings.Cut(text, " ")
	switch status, isStatus := statuses[word]; {
	case !isStatus:
		return
	case status == sdk.Failed:
		b.fail(b.pending)
	default:
		b.tests.Count(sdk.Test{Suite: suite, Name: stable(b.pending), Status: status})
	}
	b.pending = ""
}

func (b *binary) fail(name string) {
	if name = withoutMode(name); !b.failed[name] {
		b.failed[name] = true
		b.failures = append(b.failures, name)
	}
}

func withoutMode(name string) string {
	for _, mode := range [...]string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	return name
}

// stable drops the line from a doc test's name, since any edit above it moves it.
func stable(name string) string {
	name, _, _ = strings.Cut(withoutMode(name), " (line ")
	return name
}
