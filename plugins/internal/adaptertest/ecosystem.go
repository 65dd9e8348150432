package adaptertest

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/sdk"
)

// FuzzEcosystem checks that an ecosystem can be given any file: its outline stays within
// the text, and a text mixed with itself is unchanged. The seeds are its fixtures' files.
func FuzzEcosystem(f *testing.F, e *sdk.Ecosystem) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if _, err := e.Detect(t.Context(), &sdk.Project{Dir: "/project", Files: map[string]string{name: text}}); err != nil {
			t.Errorf("Detect: %v", err)
		}
		if e.Mix != nil {
			if mixed, err := e.Mix(t.Context(), &sdk.MixRequest{Path: name, Source: text, Tests: text}); mixed != text || err != nil {
				t.Errorf("mixed with itself it is %q, with the error %v", mixed, err)
			}
		}
		outline, err := e.Outline(t.Context(), &sdk.File{Path: name, Text: text})
		if err != nil {
			t.Errorf("Outline: %v", err)
		}
		for _, span := range spansOf(outline) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Errorf("the span %v is outside the %d bytes", span, len(text))
			}
		}
	})
}

func spansOf(outline *sdk.Outline) []sdk.Span {
	if outline == nil {
		return nil
	}
	spans := slices.Concat(outline.Comments, outline.Strings, outline.Imports)
	for _, f := range outline.Functions {
		spans = append(spans, f.Span, f.Body, sdk.Span{Start: f.Span.Start, End: f.Body.Start})
	}
	for _, test := range outline.Tests {
		spans = append(spans, test.Span)
	}
	for _, skip := range outline.Skips {
		spans = append(spans, skip.Span, skip.Over)
	}
	return spans
}
