package sdk

import "github.com/verdict/verdict/sdk/pluginpb"

func changeFromWire(c *pluginpb.Change) *Change {
	return &Change{
		Task: c.GetTask(), Kind: TaskKind(c.GetKind()),
		Files: each(c.GetFiles(), changedFileFromWire), Related: each(c.GetRelated(), changedFileFromWire), Callers: each(c.GetCallers(), changedFileFromWire),
		Tests: each(c.GetTests(), testFromWire), Mended: each(c.GetMended(), testFromWire),
	}
}

func changedFileFromWire(f *pluginpb.ChangedFile) ChangedFile {
	return ChangedFile{
		Path: f.Path, Ecosystem: f.Ecosystem, Role: Role(f.Role), Old: versionFromWire(f.Old), New: versionFromWire(f.New),
		Hunks: each(f.Hunks, func(h *pluginpb.Hunk) Hunk {
			return Hunk{OldLine: int(h.OldLine), OldLines: int(h.OldLines), NewLine: int(h.NewLine), NewLines: int(h.NewLines)}
		}),
	}
}

func versionFromWire(v *pluginpb.FileVersion) *Version {
	if v == nil {
		return nil
	}
	return &Version{Text: v.Text, Opaque: v.Opaque, Outline: outlineFromWire(v.Outline)}
}

func testFromWire(t *pluginpb.Test) Test {
	return Test{Suite: t.Suite, Name: t.Name, Status: Status(t.Status), File: t.File, Line: int(t.Line), Message: t.Message}
}

func noteToWire(n Note) *pluginpb.Note {
	return &pluginpb.Note{
		Code: valid(n.Code), Message: valid(n.Message), Fix: valid(n.Fix),
		File: valid(n.File), Line: int64(n.Line), Test: valid(n.Test), Warning: n.Warning,
	}
}
