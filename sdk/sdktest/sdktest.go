// Package sdktest runs a plugin's fixtures through verdict's real document model
// and rules. "verdict plugin test" reads the same fixtures.
//
// A fixture is a txtar file: a comment, one input file of any name, and "want".
//
//	A quoted rating is somebody else's opinion.
//	-- report.md --
//	> Rating: 5/5 stars
//
//	**Rating:** 3/5 stars
//	-- want --
//	1: "5/5" dropped: quoted
//	3: "3/5" won: 0.6
//
// For a pattern, want lists every candidate by line, then any findings and
// recommendations. For an adapter it holds the counts, every test, errors and
// coverage; for an envelope, the message or error, tokens and cost. A missing or
// a surplus line fails. "go test -update" writes want for you to review.
//
// A linter's want lists its notes, and so does a check's. A check's inputs are
// "old/PATH" and "new/PATH" for each changed file. Every file is source, unless a
// line such as "role: spec/** tests" in the comment says otherwise. The lines
// "task: TEXT" and "kind: fix" there describe the task.
//
// An ecosystem's inputs are the files of a project. Its want holds the test command
// and its plan, then each file with the globs that match it and its outline.
//
// When several plugins are under test, a line "plugin: NAME" in the comment
// picks those that the fixture is for.
package sdktest

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/verdict/verdict/core/plugintest"
	"github.com/verdict/verdict/sdk"
)

var update = flag.Bool("update", false, "rewrite the want file of each plugin fixture")

// Run runs each *.txtar file in dir as a subtest, with only these plugins in use.
func Run(t *testing.T, dir string, plugins ...sdk.Plugin) {
	t.Helper()
	if len(plugins) == 0 {
		t.Fatal("there is no plugin to test: pass one to sdktest.Run")
	}
	subject, err := plugintest.Open(t.Context(), plugintest.Options{Plugins: plugins})
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("%s holds no *.txtar fixture", dir)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			if err := subject.Fixture(t.Context(), path, *update); err != nil {
				t.Errorf("%s: %v\nif the answer is right, run go test -update", path, err)
			}
		})
	}
}
