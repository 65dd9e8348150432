package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocsListEveryCode holds the tables of reason and warning codes to the source, both ways.
func TestDocsListEveryCode(t *testing.T) {
	_, tables, _ := strings.Cut(pages(t)["../../docs/judging.md"], "## Reason codes")
	source := sourceOf(t, "../../core/internal/gate", "../../core/internal/loop", "../../plugins/check", "internal/format")
	given := regexp.MustCompile(`(?:\.fail\(|\.warn\(|newReason\(|\bCode: +)"([a-z_]+)"`).FindAllStringSubmatch(source, -1)
	for _, code := range given {
		if !strings.Contains(tables, "`"+code[1]+"`") {
			t.Errorf("docs/judging.md lacks the code %s", code[1])
		}
	}
	// A code is in the last column but one.
	listed := regexp.MustCompile("(?m)`([a-z_]+)`(?: †)? \\|[^|\n]*\\|$").FindAllStringSubmatch(tables, -1)
	source += sourceOf(t, "../../core/internal/plugin")
	for _, code := range listed {
		if !strings.Contains(source, `"`+code[1]+`"`) {
			t.Errorf("docs/judging.md lists the code %s, which nothing gives", code[1])
		}
	}
	if len(given) < 40 || len(listed) < 40 {
		t.Errorf("found only %d codes in the source and %d in the docs: mend this test's expressions", len(given), len(listed))
	}
}

// sourceOf joins the Go files under some folders, without their tests.
func sourceOf(t *testing.T, folders ...string) string {
	var source strings.Builder
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := os.ReadFile(path)
			source.Write(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return source.String()
}
