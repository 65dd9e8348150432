package gate

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

func addedFile(path string, role sdk.Role, text string) project.File {
	hunk := sdk.Hunk{OldLine: 1, NewLine: 1, NewLines: strings.Count(text, "\n")}
	return project.File{IsWork: true, ChangedFile: sdk.ChangedFile{Path: path, Role: role, New: &sdk.Version{Text: text}, Hunks: []sdk.Hunk{hunk}}}
}

func TestDiffJoinsNearHunks(t *testing.T) {
	lines := func(letters string) *sdk.Version {
		return &sdk.Version{Text: strings.Join(strings.Split(letters, ""), "\r\n")}
	}
	f := sdk.ChangedFile{Path: "a.go", Old: lines("abcdefghijk"), New: lines("XabdefghijY"), Hunks: []sdk.Hunk{
		{OldLine: 1, NewLine: 1, NewLines: 1}, {OldLine: 3, OldLines: 1, NewLine: 4}, {OldLine: 11, OldLines: 1, NewLine: 11, NewLines: 1},
	}}
	edited := tree.Change{Old: tree.Blob{ID: "old"}, New: tree.Blob{ID: "new"}}
	line := func(old, now int, text string) result.DiffLine {
		return result.DiffLine{Old: old, New: now, Text: text}
	}
	want := []result.FileDiff{{Change: result.Change{Path: "a.go", Status: "modified"}, Sections: [][]result.DiffLine{
		{line(0, 1, "X"), line(1, 2, "a"), line(2, 3, "b"), line(3, 0, "c"), line(4, 4, "d"), line(5, 5, "e"), line(6, 6, "f")},
		{line(8, 8, "h"), line(9, 9, "i"), line(10, 10, "j"), line(11, 0, "k"), line(0, 11, "Y")},
	}}}
	if diff := cmp.Diff(want, diffOf([]project.File{{ChangedFile: f, Blobs: edited, IsWork: true}, {}}, secret.New(nil))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDiffMasksSecrets(t *testing.T) {
	padding := strings.Repeat(" ", longestDiffLine-7)
	text := "key = 'made-up-01234567'\nmade-up-\n01234567\nDB_PASSWORD=hunter2hunter2\n" + padding + "made-up-01234567\n"
	got := diffOf([]project.File{addedFile("a", sdk.OtherRole, text)}, secret.New([]string{"API_TOKEN=made-up-01234567"}))
	want := [][]result.DiffLine{{
		{New: 1, Text: "key = '[masked API_TOKEN]'"}, {New: 2, Text: "[masked API_TOKEN]"}, {New: 3, Text: "[masked API_TOKEN]"},
		{New: 4, Text: "DB_PASSWORD=[masked]"}, {New: 5, Text: padding + "[masked", Clipped: true},
	}}
	if diff := cmp.Diff(want, got[0].Sections); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDiffGivesItsRoomToSourceFirst(t *testing.T) {
	long := strings.Repeat("a\n", 1200)
	files := []project.File{addedFile("a.lock", sdk.OtherRole, long), addedFile("a.png", sdk.OtherRole, "")}
	files[1].New.Opaque = true
	for _, name := range []string{"b.go", "c.go", "d.go", "e.go", "f.go"} {
		files = append(files, addedFile(name, sdk.SourceRole, long))
	}
	type shown struct {
		Path           string
		Lines, LeftOut int
		Opaque         bool
	}
	var got []shown
	for _, d := range diffOf(files, secret.New(nil)) {
		got = append(got, shown{d.Path, len(slices.Concat(d.Sections...)), d.LeftOut, d.Opaque})
	}
	want := []shown{
		{"b.go", 1000, 200, false}, {"c.go", 1000, 200, false}, {"d.go", 1000, 200, false}, {"e.go", 1000, 200, false}, {"f.go", 1000, 200, false},
		{"a.lock", 0, 1200, false}, {"a.png", 0, 0, true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
