// Package probe holds what the languages' probes share: their numbering, their words, and what is not worth one.
package probe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// The alterations that every language has.
const (
	Negated   = "its condition is negated"
	NeverTrue = "its condition is never true"
	Skipped   = "its loop is skipped"
	Dropped   = "it is left out"
	Opposite  = "it returns the opposite"
	Assigned  = "it assigns another value"
	Emptied   = "it does nothing"
)

// Returns words the alteration of a return to a fixed value.
func Returns(value string) string { return "it returns " + value }

// List gathers a file's probes.
type List struct {
	First  int // as in the request
	Probes []sdk.Probe
}

// Number returns the number of the probe that is added next.
func (l *List) Number() int { return l.First + len(l.Probes) }

// Add adds a probe. inserts must use the number that Number gave.
func (l *List) Add(kind sdk.ProbeKind, span sdk.Span, alteration string, inserts ...sdk.Insert) {
	l.Probes = append(l.Probes, sdk.Probe{Kind: kind, Span: span, Alteration: alteration, Inserts: inserts})
}

// Wrap adds the probe of a statement that puts two texts on both sides of a part of it.
func (l *List) Wrap(statement sdk.Span, alteration string, part sdk.Span, before, after string) {
	l.Add(sdk.StatementProbe, statement, alteration, sdk.Insert{At: part.Start, Text: before}, sdk.Insert{At: part.End, Text: after})
}

// IsIncidental reports whether a call, given by what comes before its arguments, is one that tests
// seldom check: it logs, measures, waits, locks or cleans up.
func IsIncidental(callee string) bool {
	names := strings.FieldsFunc(strings.ToLower(callee), func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
	if len(names) == 0 {
		return false
	}
	isReporter := func(name string) bool {
		name = strings.Trim(name, "_")
		return strings.HasSuffix(name, "logger") || slices.Contains([]string{
			"log", "logf", "slog", "klog", "glog", "logrus", "logging", "console", "consola", "debug", "debugf", "warn", "warnings", "metrics", "tracer", "stderr",
		}, name)
	}
	return slices.ContainsFunc(names, isReporter) || slices.Contains([]string{
		"print", "printf", "println", "sleep", "lock", "unlock", "rlock", "runlock", "close", "cancel", "cleartimeout", "unref", "grow",
	}, names[len(names)-1])
}

// IsExempt reports whether a text holds the comment with which a project keeps code out of its coverage.
func IsExempt(text string) bool {
	return runlog.Has(text, "pragma: no cover", "istanbul ignore", "c8 ignore", "v8 ignore")
}
