package testsource

import (
	"path"
	"slices"
	"strings"
)

// File is a changed file. A version that does not exist is empty.
type File struct {
	Path           string
	Role           Role
	Was, Now       string
	Added, Deleted bool
}

// Edit is a change to tests, or to what they run with.
type Edit struct {
	Path string
	Role Role

	// Harmless marks a new file of tests or test data, which cannot make an old
	// test pass, and so is no reason for a replay or a warning.
	Harmless bool

	// AsWritten is the file's content in a replay. With Absent it has none.
	AsWritten string
	Absent    bool

	Defined []string // the tests that it had
	Removed []string // those that are now nowhere, under any name
	Skipped []string // those that have gained a skip; "" stands for a whole group or file
}

// Edits reads what the changes did to the tests.
func Edits(files []File) []Edit {
	var edits []Edit
	var gone [][]definition // by edit
	var fresh []definition
	for _, f := range files {
		edit := Edit{Path: f.Path, Role: f.Role, AsWritten: f.Was}
		if !f.Deleted {
			edit.AsWritten = asWritten(f.Path, f.Was, f.Now)
		}
		if !f.Added && !f.Deleted && edit.AsWritten == f.Now {
			continue
		}
		before, manyBefore := definitions(f.Path, f.Was)
		after, manyAfter := definitions(f.Path, f.Now)
		if len(before) == 0 && isPlainRust(f) {
			fresh = append(fresh, after...)
			continue
		}
		if f.Added {
			if edit.Absent = edit.AsWritten == ""; !edit.Absent && edit.AsWritten == f.Now {
				continue
			}
			if steersRun(f, len(after)) {
				edit.Role = Settings
			}
			// New data stays in a replay. A Go file does not: it may hold what has moved out of an old one.
			edit.Harmless = edit.Role != Settings
			if edit.Harmless && len(after) == 0 && !strings.HasSuffix(f.Path, "_test.go") {
				continue
			}
		} else if manyAfter > manyBefore && len(before) > 0 {
			edit.Skipped = append(edit.Skipped, "")
		}
		var missing []definition
		for _, old := range before {
			edit.Defined = append(edit.Defined, old.name)
			if now, kept := take(&after, func(d definition) bool { return d.name == old.name }); !kept {
				missing = append(missing, old)
			} else if now.skips > old.skips {
				edit.Skipped = append(edit.Skipped, old.name)
			}
		}
		edits, gone, fresh = append(edits, edit), append(gone, missing), append(fresh, after...)
	}
	for i, missing := range gone {
		for _, old := range missing {
			// It may have moved to another file, or have been renamed.
			if now, kept := take(&fresh, func(d definition) bool { return d.name == old.name || d.body == old.body }); !kept {
				edits[i].Removed = append(edits[i].Removed, old.name)
			} else if now.skips > old.skips {
				edits[i].Skipped = append(edits[i].Skipped, old.name)
			}
		}
	}
	return edits
}

// isPlainRust recognises a Rust source file that held no tests.
func isPlainRust(f File) bool {
	if languageOf(f.Path) != rust || strings.Contains(f.Path, "tests") {
		return false
	}
	_, tests := splitRust(f.Was)
	return tests == ""
}

// steersRun recognises a file whose code runs before the other files' tests: in
// Go by its declarations, and for mocha and tape by being in test/ with no test.
func steersRun(f File, tests int) bool {
	if languageOf(f.Path) == javascript {
		return tests == 0 && path.Base(path.Dir(f.Path)) == "test"
	}
	return languageOf(f.Path) == golang && f.Role == Tests &&
		(strings.Contains(f.Now, "func TestMain(") || strings.Contains(f.Now, "func init()") || strings.Contains(f.Now, "\nvar _ ="))
}

// take removes and returns the first definition that matches.
func take(from *[]definition, matches func(definition) bool) (definition, bool) {
	i := slices.IndexFunc(*from, matches)
	if i < 0 {
		return definition{}, false
	}
	d := (*from)[i]
	*from = slices.Delete(*from, i, i+1)
	return d, true
}
