package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/internal/codes"
)

func TestEachCodeHasOneEntry(t *testing.T) {
	seen := map[string]bool{}
	for i, e := range codes.All() {
		if e.Name == "" || seen[e.Name] || e.Reason+e.Warning+e.Annotation == "" {
			t.Errorf("code %d needs a name of its own and a meaning, and has %+v", i, e)
		}
		seen[e.Name] = true
	}
}

func TestDocsListEveryCode(t *testing.T) {
	var warnings, annotations []string
	for _, e := range codes.All() {
		if e.Warning != "" {
			warnings = append(warnings, fmt.Sprintf("| `%s` | %s |", e.Name, e.Warning))
		}
		if e.Annotation != "" {
			annotations = append(annotations, fmt.Sprintf("| `%s` | %s |", e.Name, e.Annotation))
		}
	}
	slices.Sort(warnings)
	want := readDoc(t, "judging.md")
	want = withRows(t, want, "## Reason codes", reasonRows())
	want = withRows(t, want, "## Warning codes", warnings)
	want = withRows(t, want, "## Codes in the formats for CI", annotations)
	if *update {
		if err := os.WriteFile("../../docs/judging.md", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, readDoc(t, "judging.md")); diff != "" {
		t.Errorf("docs/judging.md differs from internal/codes; edit the catalogue, and run with -update:\n%s", diff)
	}
}

// reasonRows names each check only in its first row.
func reasonRows() (rows []string) {
	var previous string
	for _, e := range codes.All() {
		if e.Reason == "" {
			continue
		}
		check, mark := "`"+e.Check+"` ", ""
		switch e.Check {
		case previous:
			check = ""
		case "":
			check = "your own "
		}
		if e.TestEdit {
			mark = " †"
		}
		rows = append(rows, fmt.Sprintf("| %s| `%s`%s | %s |", check, e.Name, mark, e.Reason))
		previous = e.Check
	}
	return rows
}

// withRows replaces the rows of the first table after a heading.
func withRows(t *testing.T, page, heading string, rows []string) string {
	_, section, _ := strings.Cut(page, heading+"\n")
	_, table, _ := strings.Cut(section, "---|\n")
	_, rest, found := strings.Cut(table, "\n\n")
	if !found {
		t.Fatalf("there is no table under %q", heading)
	}
	return strings.TrimSuffix(page, table) + strings.Join(rows, "\n") + "\n\n" + rest
}
