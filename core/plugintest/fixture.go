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

	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/sdk"
)

// fixture is a txtar file that holds its inputs and, unless it is new, "want".
type fixture struct {
	archive *txtar.Archive
	inputs  []txtar.File
	want    *txtar.File
	isNew   bool
}

var errShape = errors.New(`a fixture holds two files: the input, such as "-- report.md --", and "-- want --"`)

func readFixture(path string) (*fixture, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	f := &fixture{archive: archive}
	at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
	if at < 0 {
		f.isNew, at, archive.Files = true, len(archive.Files), append(archive.Files, txtar.File{Name: "want"})
	}
	f.inputs, f.want = slices.Concat(archive.Files[:at], archive.Files[at+1:]), &archive.Files[at]
	if len(f.inputs) == 0 {
		return nil, errShape
	}
	return f, nil
}

// settings returns the values of the comment's "KEY: VALUE" lines.
func (f *fixture) settings(key string) (values []string) {
	for line := range strings.Lines(string(f.archive.Comment)) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+": "); ok {
			values = append(values, value)
		}
	}
	return values
}

// answer gives the fixture to those of the plugins that its shape is meant for.
func (f *fixture) answer(ctx context.Context, r *read.Reader, infos []sdk.Info) (string, error) {
	checks, ecosystems := len(namesOf(infos, sdk.CheckKind)), len(namesOf(infos, sdk.EcosystemKind))
	readers := len(infos) - checks - ecosystems
	switch {
	case checks > 0 && f.isChange():
		return answerChange(ctx, r.Host, f)
	case readers > 0 && len(f.inputs) == 1:
		return answerText(ctx, r, infos, f.inputs[0].Data)
	case ecosystems > 0:
		return answerProject(ctx, r.Host, f)
	case readers == 0:
		return "", errors.New(`a check's fixture names its files "-- old/PATH --" and "-- new/PATH --"`)
	}
	return "", errShape
}

// Fixture runs one txtar file. The error for a wrong answer holds the
// difference. With update the answer becomes the file's "want" instead.
func (s *Subject) Fixture(ctx context.Context, path string, update bool) error {
	f, err := readFixture(path)
	if err != nil {
		return err
	}
	infos, err := s.named(f.settings("plugin"))
	if err != nil {
		return err
	}
	r := s.reader(infos)
	defer r.Host.Close()
	got, err := f.answer(ctx, r, infos)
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
