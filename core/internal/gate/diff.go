package gate

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Bounds on a judgement's diff.
const (
	mostDiffLines   = 5000
	mostLinesOfFile = 1000
	longestDiffLine = 400 // bytes
	linesAround     = 3
)

// diffOf returns the work's files, for a page that shows them. It puts source first and tests next, so that a lock file cannot take their room.
func diffOf(files []project.File, secrets *secret.Masker) (diffs []result.FileDiff) {
	order := []sdk.Role{sdk.SourceRole, sdk.TestRole, sdk.SettingsRole, sdk.DocsRole, sdk.OtherRole}
	room := mostDiffLines
	for _, f := range slices.SortedStableFunc(slices.Values(files), func(a, b project.File) int {
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	}) {
		if !f.IsWork {
			continue
		}
		d := fileDiff(f, min(room, mostLinesOfFile))
		for _, section := range d.Sections {
			maskAndClip(section, secrets)
			room -= len(section)
		}
		diffs = append(diffs, d)
	}
	return diffs
}

func fileDiff(f project.File, room int) result.FileDiff {
	d := result.FileDiff{Change: result.Change{Path: f.Path, Status: f.Blobs.Status()}}
	if d.Opaque = (f.Old != nil && f.Old.Opaque) || (f.New != nil && f.New.Opaque); d.Opaque {
		return d
	}
	for _, section := range sections(f.ChangedFile) {
		fits := min(room, len(section))
		room -= fits
		if fits > 0 {
			d.Sections = append(d.Sections, section[:fits])
		}
		for _, line := range section[fits:] {
			if line.Old == 0 || line.New == 0 {
				d.LeftOut++
			}
		}
	}
	return d
}

// sections joins hunks that are near each other.
func sections(f sdk.ChangedFile) (all [][]result.DiffLine) {
	old, now := project.Lines(f.Old), project.Lines(f.New)
	next := 0 // the line of the new version that would go on with the last section
	for i, h := range f.Hunks {
		from := max(h.NewLine-linesAround, next, 1)
		if from > next {
			all = append(all, nil)
		}
		section := all[len(all)-1]
		for n := from; n < h.NewLine; n++ {
			section = append(section, result.DiffLine{Old: n - h.NewLine + h.OldLine, New: n, Text: now[n-1]})
		}
		for n := h.OldLine; n < h.OldLine+h.OldLines; n++ {
			section = append(section, result.DiffLine{Old: n, Text: old[n-1]})
		}
		end := h.NewLine + h.NewLines
		for n := h.NewLine; n < end; n++ {
			section = append(section, result.DiffLine{New: n, Text: now[n-1]})
		}
		next = min(end+linesAround, len(now)+1)
		if i+1 < len(f.Hunks) {
			next = min(next, f.Hunks[i+1].NewLine)
		}
		for n := end; n < next; n++ {
			section = append(section, result.DiffLine{Old: n - end + h.OldLine + h.OldLines, New: n, Text: now[n-1]})
		}
		all[len(all)-1] = section
	}
	return all
}

// maskAndClip masks the lines together and whole, since a secret may go on in the next line, or beyond the clip.
func maskAndClip(lines []result.DiffLine, secrets *secret.Masker) {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(strings.TrimRight(line.Text, "\r\n") + "\n")
	}
	rest := secrets.Text(joined.String())
	for i := range lines {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		lines[i].Text, lines[i].Clipped = text.Clip(line, longestDiffLine), len(line) > longestDiffLine
	}
}
