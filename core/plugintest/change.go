package plugintest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
)

// isChange reports whether every input is "old/PATH" or "new/PATH".
func (f *fixture) isChange() bool {
	return !slices.ContainsFunc(f.inputs, func(input txtar.File) bool {
		return !strings.HasPrefix(input.Name, "old/") && !strings.HasPrefix(input.Name, "new/")
	})
}

// answerChange gives the fixture's change to the checks, with the outlines that the
// ecosystems under test can make.
func answerChange(ctx context.Context, host *plugin.Host, f *fixture) (string, error) {
	change, err := f.change()
	if err != nil {
		return "", err
	}
	ecosystems, err := host.Ecosystems(ctx)
	if err != nil {
		return "", err
	}
	for i := range change.Files {
		if err := addOutlines(ctx, ecosystems, &change.Files[i]); err != nil {
			return "", err
		}
	}
	found, err := host.Check(ctx, change)
	var out strings.Builder
	for _, check := range found {
		if len(found) > 1 {
			fmt.Fprintf(&out, "[%s]\n", shortName(check.Check))
		}
		writeNotes(&out, check.Notes)
	}
	return out.String(), err
}

func (f *fixture) change() (*sdk.Change, error) {
	files := map[string]sdk.ChangedFile{}
	for _, input := range f.inputs {
		side, path, _ := strings.Cut(input.Name, "/")
		file := files[path]
		if side == "old" {
			file.Old = &sdk.Version{Text: string(input.Data)}
		} else {
			file.New = &sdk.Version{Text: string(input.Data)}
		}
		files[path] = file
	}
	change := &sdk.Change{Task: strings.Join(f.settings("task"), "\n"), Kind: sdk.TaskKind(strings.Join(f.settings("kind"), ""))}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		role, err := f.role(path)
		if err != nil {
			return nil, err
		}
		change.Files = append(change.Files, changedFile(path, role, files[path].Old, files[path].New))
	}
	return change, nil
}

// role follows the first "role: GLOB ROLE" line that matches.
func (f *fixture) role(path string) (sdk.Role, error) {
	roles := []sdk.Role{sdk.SourceRole, sdk.TestRole, sdk.SettingsRole, sdk.DocsRole, sdk.OtherRole}
	for _, setting := range f.settings("role") {
		glob, role, _ := strings.Cut(setting, " ")
		if !slices.Contains(roles, sdk.Role(role)) {
			return "", fmt.Errorf(`%q is not a glob and a role: write "role: spec/** tests", with one of %s`, setting, roles)
		}
		if matches([]string{glob}, path) {
			return sdk.Role(role), nil
		}
	}
	return sdk.SourceRole, nil
}

func changedFile(path string, role sdk.Role, before, after *sdk.Version) sdk.ChangedFile {
	content := func(v *sdk.Version) []byte {
		if v == nil {
			return nil
		}
		return []byte(v.Text)
	}
	return sdk.ChangedFile{Path: path, Role: role, Old: before, New: after, Hunks: hunks(content(before), content(after))}
}

// hunks compares two texts. As in git, an empty side of a hunk has the line before it.
func hunks(before, after []byte) (all []sdk.Hunk) {
	_, body, _ := strings.Cut(string(diff.Diff("old", before, "new", after)), "+++ new\n")
	var oldLine, newLine, ignored int // the last lines that were passed
	inHunk := false
	for line := range strings.Lines(body) {
		mark := line[0]
		if (mark == '-' || mark == '+') && !inHunk {
			all, inHunk = append(all, sdk.Hunk{OldLine: oldLine, NewLine: newLine}), true
		}
		switch mark {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,", &oldLine, &ignored, &newLine)
			oldLine, newLine, inHunk = max(oldLine-1, 0), max(newLine-1, 0), false
		case ' ':
			oldLine, newLine, inHunk = oldLine+1, newLine+1, false
		case '-':
			hunk := &all[len(all)-1]
			oldLine++
			hunk.OldLine, hunk.OldLines = oldLine-hunk.OldLines, hunk.OldLines+1
		case '+':
			hunk := &all[len(all)-1]
			newLine++
			hunk.NewLine, hunk.NewLines = newLine-hunk.NewLines, hunk.NewLines+1
		}
	}
	return all
}

func addOutlines(ctx context.Context, ecosystems []*sdk.Ecosystem, file *sdk.ChangedFile) (err error) {
	i := slices.IndexFunc(ecosystems, func(e *sdk.Ecosystem) bool { return matches(e.Sources, file.Path) })
	if i < 0 {
		return nil
	}
	e := ecosystems[i]
	file.Ecosystem = e.Name
	for _, version := range []*sdk.Version{file.Old, file.New} {
		if version != nil && e.Outline != nil && err == nil {
			version.Outline, err = e.Outline(ctx, &sdk.File{Path: file.Path, Text: version.Text})
		}
	}
	return err
}

// everyChange holds the text in each way that a file can change.
func everyChange(text string) *sdk.Change {
	version, opaque := &sdk.Version{Text: text}, &sdk.Version{Opaque: true}
	return &sdk.Change{Files: []sdk.ChangedFile{
		changedFile("added", sdk.SourceRole, nil, version),
		changedFile("deleted", sdk.TestRole, version, nil),
		changedFile("edited", sdk.SourceRole, &sdk.Version{Text: "old\n"}, version),
		changedFile("opaque", sdk.OtherRole, opaque, opaque),
	}}
}
