// Package plugintest checks plugins against fixtures, with verdict's real
// document model and rules. It is the engine of "verdict plugin test"; in a Go
// test use package sdktest, which describes the fixtures.
package plugintest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/host"
	"github.com/verdict/verdict/core/internal/reader"
	"github.com/verdict/verdict/sdk"
)

// Options say what to test.
type Options struct {
	Plugins []sdk.Plugin
}

// Subject is the plugins under test.
type Subject struct {
	options Options
	config  *config.Config
	infos   []sdk.Info
}

// Open prepares the plugins for testing.
func Open(options Options) (*Subject, error) {
	cfg, err := config.Parse(".", "", nil)
	if err != nil {
		return nil, err
	}
	s := &Subject{options: options, config: cfg}
	for _, p := range options.Plugins {
		s.infos = append(s.infos, p.Info())
	}
	return s, nil
}

// Fixture runs one txtar file. The error for a wrong answer holds the
// difference. With update the answer becomes the file's "want" instead.
func (s *Subject) Fixture(ctx context.Context, path string, update bool) error {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return err
	}
	isWant := func(f txtar.File) bool { return f.Name == "want" }
	if update && !slices.ContainsFunc(archive.Files, isWant) {
		archive.Files = append(archive.Files, txtar.File{Name: "want"})
	}
	at := slices.IndexFunc(archive.Files, isWant)
	if at < 0 || len(archive.Files) != 2 {
		return errors.New(`a fixture holds two files: the input, such as "-- report.md --", and "-- want --"`)
	}
	infos, err := s.chosen(string(archive.Comment))
	if err != nil {
		return err
	}
	r := s.reader(infos)
	defer r.Host.Close()
	got, err := answer(ctx, r, archive.Files[1-at].Data)
	want := archive.Files[at].Data
	switch {
	case err != nil || got == string(want):
		return err
	case update:
		archive.Files[at].Data = []byte(got)
		return os.WriteFile(path, txtar.Format(archive), 0o644)
	}
	_, lines, _ := strings.Cut(string(diff.Diff("want", want, "got", []byte(got))), "\n")
	return fmt.Errorf("the answer is not the wanted one\n%s", strings.TrimRight(lines, "\n"))
}

// chosen returns the plugins that "plugin: NAME" lines in a fixture's comment
// ask for, or else all of them.
func (s *Subject) chosen(comment string) ([]sdk.Info, error) {
	var infos []sdk.Info
	for line := range strings.Lines(comment) {
		name, ok := strings.CutPrefix(strings.TrimSpace(line), "plugin: ")
		if !ok {
			continue
		}
		var valid []string
		before := len(infos)
		for _, info := range s.infos {
			short := shortName(info.Name)
			if valid = append(valid, short); name == short || name == string(info.Kind)+"/"+short {
				infos = append(infos, info)
			}
		}
		if len(infos) == before {
			return nil, fmt.Errorf("the fixture asks for plugin %q, which is not under test%s", name, config.Suggest(name, valid))
		}
	}
	if infos == nil {
		return s.infos, nil
	}
	return infos, nil
}

// shortName drops the name of the plugin block, which a fixture cannot know.
func shortName(name string) string { return name[strings.IndexByte(name, '.')+1:] }

// reader returns a reader whose config names only these plugins.
func (s *Subject) reader(infos []sdk.Info) *reader.Reader {
	cfg := *s.config
	cfg.Confidence, cfg.Decision, cfg.Formats, cfg.Adapters, cfg.Envelopes = config.Ladder{}, config.Ladder{}, nil, nil, nil
	for _, info := range infos {
		list := &cfg.Formats
		switch info.Kind {
		case sdk.Confidence:
			if list = &cfg.Confidence.Rungs; slices.Contains(s.config.Confidence.Weak, info.Name) {
				list = &cfg.Confidence.Weak
			}
		case sdk.Decision:
			if list = &cfg.Decision.Rungs; slices.Contains(s.config.Decision.Weak, info.Name) {
				list = &cfg.Decision.Weak
			}
		case sdk.Tests:
			list = &cfg.Adapters
		case sdk.Wrapper:
			list = &cfg.Envelopes
		}
		*list = append(*list, info.Name)
	}
	return &reader.Reader{Config: &cfg, Host: host.New(host.Options{Config: &cfg, Bundled: s.options.Plugins, Logger: hclog.NewNullLogger()})}
}
