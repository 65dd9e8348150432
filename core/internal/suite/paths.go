package suite

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// localise makes paths relative to the workspace's root, so that a test has one
// name in the workspace and in a copy, and its file can be opened.
func localise(run *result.TestRun, roots []string, dir string) {
	var prefixes []string
	for _, root := range roots {
		prefixes = append(prefixes, "file://"+root+"/", "", root+"/", "")
	}
	strip, root := strings.NewReplacer(prefixes...).Replace, roots[0]
	for _, tests := range [][]result.Test{run.Tests, run.Failures} {
		for i := range tests {
			t := &tests[i]
			t.Suite, t.Name = strip(t.Suite), strip(t.Name)
			if t.Message != nil {
				t.Message = new(strip(*t.Message))
			}
			if t.File == nil {
				continue
			}
			file := strip(*t.File)
			if file == *t.File && !path.IsAbs(file) {
				file = findFile(root, dir, t.Suite, file)
			}
			t.File = &file
		}
	}
	for i := range run.Errors {
		run.Errors[i].Message = strip(run.Errors[i].Message)
	}
}

// findFile gives the path from the root of a file that a runner in dir has named. Some
// name it without its folder, which is then the end of the test's suite, as in a package's path.
func findFile(root, dir, suite, file string) string {
	if strings.Contains(file, "/") {
		suite = ""
	}
	for {
		if joined := path.Join(dir, suite, file); has(root, joined) {
			return joined
		} else if suite == "" {
			return file
		}
		_, suite, _ = strings.Cut(suite, "/")
	}
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
