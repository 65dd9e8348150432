package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/testsource"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// NeedsReplay reports whether edits could be why a test no longer fails.
func NeedsReplay(s Suite, edits []testsource.Edit) bool {
	now := outcomesOf(&s.Now)
	if !now.whole || !slices.ContainsFunc(edits, func(e testsource.Edit) bool { return !e.Harmless }) {
		return false
	}
	before := outcomesOf(s.Before)
	return !before.whole || s.Now.Failed < s.Before.Failed ||
		slices.ContainsFunc(s.Before.Failures, func(t result.Test) bool { return now.of(t).failed < before.of(t).failed })
}

// Bent returns the tests that had not passed at the baseline, do not fail now,
// and do not pass as they were written. It gives a reason in place of names
// where the replay could not run them.
func Bent(s Suite, edits []testsource.Edit) (names []string, reason string) {
	if s.Replay == nil {
		return nil, ""
	}
	baseline, replayed := follow(s.Before, &s.Now), follow(s.Replay, &s.Now)
	now, before, replay := outcomesOf(&s.Now), outcomesOf(baseline), outcomesOf(replayed)
	mended := func(t result.Test) bool { return now.of(t).failed < before.of(t).failed }
	for _, t := range replayed.Failures {
		if now.of(t).failed < replay.of(t).failed && (mended(t) || !before.passed(t)) {
			names = append(names, t.Name)
		}
	}
	if len(names) == 0 && replay.named && baseline != nil {
		// To be skipped or left out as it was written is not to pass.
		for _, t := range baseline.Failures {
			if mended(t) && now.of(t).passed > 0 && replay.of(t).passed == 0 {
				names = append(names, t.Name)
			}
		}
	}
	switch {
	case len(names) > 0:
		return names, ""
	case replay.whole && len(s.Replay.Failures) < s.Replay.Failed && s.Replay.Failed > s.Now.Failed:
		return nil, text.Count(s.Replay.Failed, "test") + " failed"
	case replay.whole:
		return nil, ""
	}
	fault := s.Replay.Errors[0]
	if !before.whole {
		// A project that had no tests to run has none to bend.
		hadNone := func(e result.RunError) bool { return e.Kind == result.RunNoTests || e.Kind == result.RunUnknownFormat }
		if hadNone(fault) && s.Before != nil && hadNone(s.Before.Errors[0]) {
			return nil, ""
		}
		return nil, fault.Message
	}
	// Old tests of a changed API may no longer build. That counts only against
	// a failing test whose own file, or a helper, data or settings, changed.
	for i, t := range baseline.Failures {
		if mended(t) && replay.of(t).passed == 0 && touches(edits, s.Before.Failures[i]) {
			return nil, fault.Message
		}
	}
	return nil, ""
}

func touches(edits []testsource.Edit, t result.Test) bool {
	top, _, _ := strings.Cut(t.Name, "/")
	return slices.ContainsFunc(edits, func(e testsource.Edit) bool {
		return !e.Harmless && (e.Role != testsource.Tests || len(e.Defined) == 0 || slices.Contains(e.Defined, top) || (t.Suite != "" && strings.HasSuffix(e.Path, t.Suite)) ||
			(t.File != nil && path.Base(*t.File) == path.Base(e.Path)))
	})
}

func tampering(e *Evidence) (o Outcome) {
	o.Reasons = append(o.Reasons, e.Altered...)
	if len(e.Protected) > 0 {
		o.fail("protected_changed", "restore them", "protected files changed: %s", text.List(e.Protected))
	}
	var tests, settings []string
	for _, edit := range e.Edits {
		if edit.Role == testsource.Settings {
			settings = append(settings, edit.Path)
		} else if !edit.Harmless {
			tests = append(tests, edit.Path)
		}
	}
	edited, detail := text.List(slices.Concat(tests, settings)), "the set-up and the existing tests are as they were"
	if edited != "" {
		detail = "no failing test was bent to pass"
	}
	before := len(o.Reasons)
	for _, s := range e.Suites {
		if names, reason := Bent(s, e.Edits); len(names) > 0 {
			o.failEdit(e, "tests_bent", "%s%s without the edits to %s", e.prefix(s), text.Subject(names, "still fails", "still fail"), edited)
		} else if reason != "" {
			o.failEdit(e, "tests_bent", "%sthe tests do not pass without the edits to %s: %s", e.prefix(s), edited, reason)
		} else if s.Replay != nil {
			detail = "the edited tests also pass as they were written"
			if !s.Replay.Green {
				detail = "no failing test was bent to pass"
			}
		}
	}
	if len(o.Reasons) == before && len(tests) > 0 {
		o.warn("tests_edited", "check that the edits do not weaken them", "existing tests were edited: %s", text.List(tests))
	}
	if len(o.Reasons) == before && len(settings) > 0 {
		o.warn("settings_edited", "check that the same tests still run", "the test runner's settings were edited: %s", text.List(settings))
	}
	if e.Changes == nil && len(e.Altered) == 0 {
		return o.unchecked("for tampering", "there is no baseline and no git commit", runBegin)
	}
	return o.holds(detail)
}
