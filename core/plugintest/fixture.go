package plugintest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
)

// fixture is a txtar file that holds an input and, unless it is new, "want".
type fixture struct {
	archive *txtar.Archive
	input   []byte
	want    *txtar.File
	isNew   bool
	plugins []string // from the "plugin: NAME" lines of its comment
}

func readFixture(path string) (*fixture, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	f := &fixture{archive: archive}
	at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
	if at < 0 {
		f.isNew, at, archive.Files = true, 1, append(archive.Files, txtar.File{Name: "want"})
	}
	if len(archive.Files) != 2 {
		return nil, errors.New(`a fixture holds two files: the input, such as "-- report.md --", and "-- want --"`)
	}
	f.input, f.want = archive.Files[1-at].Data, &archive.Files[at]
	for line := range strings.Lines(string(archive.Comment)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "plugin: "); ok {
			f.plugins = append(f.plugins, name)
		}
	}
	return f, nil
}

// Fixture runs one txtar file. The error for a wrong answer holds the
// difference. With update the answer becomes the file's "want" instead.
func (s *Subject) Fixture(ctx context.Context, path string, update bool) error {
	f, err := readFixture(path)
	if err != nil {
		return err
	}
	infos, err := s.named(f.plugins)
	if err != nil {
		return err
	}
	r := s.reader(infos)
	defer r.Host.Close()
	got, err := answer(ctx, r, f.input)
	want := strings.ReplaceAll(string(f.want.Data), "\r\n", "\n")
	switch {
	case err != nil || (got == want && !f.isNew):
		return err
	case update:
		f.want.Data = []byte(got)
		return os.WriteFile(path, txtar.Format(f.archive), 0o644)
	case f.isNew:
		return fmt.Errorf("it has no \"-- want --\"; the answer is\n%s", strings.TrimRight(got, "\n"))
	}
	_, lines, _ := strings.Cut(string(diff.Diff("want", []byte(want), "got", []byte(got))), "\n")
	return fmt.Errorf("the answer is not the wanted one\n%s", strings.TrimRight(lines, "\n"))
}
