package suite

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// localise makes paths relative to the workspace's root, so that a test has one
// name in the workspace and in a scratch copy, and its file can be opened.
func localise(run *result.TestRun, root, dir string) {
	strip := strings.NewReplacer("file://"+root+"/", "", root+"/", "").Replace
	module := modulePath(filepath.Join(root, dir))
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
				// go test prints a file's name without its package's folder.
				folder, inModule := strings.CutPrefix(t.Suite+"/", module+"/")
				if !inModule || module == "" || strings.Contains(file, "/") {
					folder = ""
				}
				if joined := path.Join(dir, folder, file); has(root, joined) {
					file = joined
				}
			}
			t.File = &file
		}
	}
	for i := range run.Errors {
		run.Errors[i].Message = strip(run.Errors[i].Message)
	}
}

func modulePath(dir string) string {
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	for line := range strings.Lines(string(data)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "module" {
			return strings.Trim(fields[1], `"`)
		}
	}
	return ""
}
