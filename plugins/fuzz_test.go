package plugins_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
)

// fuzzAll gives each text to every bundled plugin of one kind. The seeds are the files that the globs match, whole and cut.
func fuzzAll[P sdk.Plugin](f *testing.F, check func(t *testing.T, plugin P, name, text string), globs ...string) {
	for _, glob := range globs {
		paths, _ := filepath.Glob(glob)
		if paths == nil {
			f.Fatalf("no seed matches %s", glob)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			for _, file := range append(txtar.Parse(data).Files, txtar.File{Name: path, Data: data}) {
				f.Add(file.Name, string(file.Data))
				f.Add(file.Name, string(file.Data[:len(file.Data)*2/3]))
			}
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, plugin := range plugins.All() {
			if p, isOfKind := plugin.(P); isOfKind {
				check(t, p, name, text)
			}
			if t.Failed() { // a subtest for each plugin would slow the fuzzer
				t.Fatalf("the plugin is %s", plugin.Info().Name)
			}
		}
	})
}

// An adapter keeps its contract on any text.
func FuzzAdapters(f *testing.F) {
	fuzzAll(f, func(t *testing.T, adapter *sdk.Adapter, _, text string) {
		run, err := adapter.Parse(t.Context(), &sdk.Output{Text: text})
		if err != nil && !strings.Contains(err.Error(), "nesting depth limit") {
			t.Fatalf("got the error %q, want a run or nil", err)
		}
		if run == nil {
			return
		}
		if again, _ := adapter.Parse(t.Context(), &sdk.Output{Text: text}); !reflect.DeepEqual(run, again) {
			t.Errorf("a second reading gave %+v, want %+v", again, run)
		}
		failed := 0
		for _, test := range run.Tests {
			if test.Status == sdk.Failed {
				failed++
			}
			if test.Line < 0 {
				t.Errorf("%q is on line %d", test.Name, test.Line)
			}
		}
		if run.Passed < 0 || run.Skipped < 0 || run.Failed < failed {
			t.Errorf("got %d passed, %d skipped and %d failed, with %d failures listed", run.Passed, run.Skipped, run.Failed, failed)
		}
		for _, percent := range []*float64{run.Coverage.Lines, run.Coverage.Branches} {
			if percent != nil && !(*percent >= 0 && *percent <= 100) {
				t.Errorf("coverage is %v, want 0 to 100", *percent)
			}
		}
	}, "tests/*/testdata/*.txtar", "tests/testdata/files/*")
}

// So does a lint format.
func FuzzLinters(f *testing.F) {
	fuzzAll(f, func(t *testing.T, linter *sdk.Linter, _, text string) {
		found, err := linter.Parse(t.Context(), &sdk.Output{Text: text})
		if err != nil && !strings.Contains(err.Error(), "nesting depth limit") {
			t.Fatalf("got the error %q, want diagnostics or nil", err)
		}
		if found == nil {
			return
		}
		for _, note := range found.Notes {
			if note.Line < 0 {
				t.Errorf("%q is on line %d", note.Message, note.Line)
			}
		}
	}, "lint/*/testdata/*.txtar")
}

// An ecosystem can be given any file: its outline stays within the text, and a text mixed with itself is unchanged.
func FuzzEcosystems(f *testing.F) {
	fuzzAll(f, func(t *testing.T, e *sdk.Ecosystem, name, text string) {
		if e.Outline == nil {
			return
		}
		if _, err := e.Detect(t.Context(), &sdk.Project{Dir: "/project", Files: map[string]string{name: text}}); err != nil {
			t.Errorf("Detect: %v", err)
		}
		if e.Mix != nil {
			if mixed, err := e.Mix(t.Context(), &sdk.MixRequest{Path: name, Source: text, Tests: text}); mixed != text || err != nil {
				t.Errorf("mixed with itself it is %q, with the error %v", mixed, err)
			}
		}
		outline, err := e.Outline(t.Context(), &sdk.File{Path: name, Text: text})
		if err != nil {
			t.Errorf("Outline: %v", err)
		}
		for _, span := range spansOf(outline) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Errorf("the span %v is outside the %d bytes", span, len(text))
			}
		}
	}, "ecosystem/*/testdata/*.txtar")
}

func spansOf(outline *sdk.Outline) []sdk.Span {
	if outline == nil {
		return nil
	}
	spans := slices.Concat(outline.Comments, outline.Strings, outline.Imports)
	for _, f := range outline.Functions {
		spans = append(spans, f.Span, f.Body, sdk.Span{Start: f.Span.Start, End: f.Body.Start})
	}
	for _, test := range outline.Tests {
		spans = append(spans, test.Span)
	}
	for _, skip := range outline.Skips {
		spans = append(spans, skip.Span, skip.Over)
	}
	return spans
}
