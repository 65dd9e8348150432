// Package adaptertest fuzzes the plugins that read what tools write.
package adaptertest

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
)

// Fuzz checks that an adapter keeps its contract on any text. The seeds are its
// fixtures and the captured logs whose names start with one of the runners.
func Fuzz(f *testing.F, adapter *sdk.Adapter, runners ...string) {
	seed(f, runners)
	f.Fuzz(func(t *testing.T, text string) {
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
	})
}

// FuzzLinter checks that a lint format keeps its contract on any text. The seeds are its fixtures.
func FuzzLinter(f *testing.F, linter *sdk.Linter) {
	seed(f, nil)
	f.Fuzz(func(t *testing.T, text string) {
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
	})
}

func seed(f *testing.F, runners []string) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, runner := range runners {
		logs, _ := filepath.Glob("../testdata/files/" + runner + "-*")
		paths = append(paths, logs...)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
		f.Add(string(data[:len(data)*2/3]))
	}
}
