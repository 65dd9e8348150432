package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

func changeToWire(c *sdk.Change) *pluginpb.Change {
	return &pluginpb.Change{
		Task: valid(c.Task), Kind: string(c.Kind),
		Files: each(c.Files, changedFileToWire), Related: each(c.Related, changedFileToWire), Callers: each(c.Callers, changedFileToWire),
		Tests: each(c.Tests, testToWire), Mended: each(c.Mended, testToWire),
	}
}

func changedFileToWire(f sdk.ChangedFile) *pluginpb.ChangedFile {
	return &pluginpb.ChangedFile{
		Path: valid(f.Path), Ecosystem: f.Ecosystem, Role: string(f.Role), Old: versionToWire(f.Old), New: versionToWire(f.New),
		Hunks: each(f.Hunks, func(h sdk.Hunk) *pluginpb.Hunk {
			return &pluginpb.Hunk{OldLine: int64(h.OldLine), OldLines: int64(h.OldLines), NewLine: int64(h.NewLine), NewLines: int64(h.NewLines)}
		}),
	}
}

func versionToWire(v *sdk.Version) *pluginpb.FileVersion {
	if v == nil {
		return nil
	}
	return &pluginpb.FileVersion{Text: v.Text, Opaque: v.Opaque, Outline: outlineToWire(v.Outline)}
}

func testToWire(t sdk.Test) *pluginpb.Test {
	return &pluginpb.Test{
		Suite: valid(t.Suite), Name: valid(t.Name), Status: pluginpb.Test_Status(t.Status),
		File: valid(t.File), Line: int64(t.Line), Message: valid(t.Message),
	}
}

func notesFromWire(wire []*pluginpb.Note) ([]sdk.Note, error) {
	var notes []sdk.Note
	for _, n := range wire {
		if !areCounts(n.Line) {
			return nil, fmt.Errorf("the note %q is on line %d", brief(n.Message), n.Line)
		}
		notes = append(notes, sdk.Note{Code: n.Code, Message: n.Message, Fix: n.Fix, File: n.File, Line: int(n.Line), Test: n.Test, Warning: n.Warning})
	}
	return notes, nil
}

// checkNotesFromWire holds a check to more than a linter: its notes become reasons.
func checkNotesFromWire(wire []*pluginpb.Note) ([]sdk.Note, error) {
	notes, err := notesFromWire(wire)
	for i, n := range notes {
		switch {
		case strings.TrimSpace(n.Message) == "":
			return nil, fmt.Errorf("note %d has no message", i+1)
		case strings.Trim(n.Code, "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
			return nil, fmt.Errorf(`the code %q is not in snake case: use lower case letters, digits and "_"`, brief(n.Code))
		case n.File != "" && !filepath.IsLocal(n.File):
			return nil, fmt.Errorf("the file %q is not inside the workspace: start from its root", brief(n.File))
		}
		notes[i].Code = cmp.Or(n.Code, "check_failed")
	}
	return notes, err
}
