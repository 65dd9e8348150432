package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// Writer writes a judgement in one format. A failure to write is kept by out.
type Writer func(out *screen.Screen, j *result.Judgement) error

func writers() map[string]Writer {
	return map[string]Writer{
		"text":     func(out *screen.Screen, j *result.Judgement) error { Judgement(out, j); return nil },
		"json":     func(out *screen.Screen, j *result.Judgement) error { return writeJSON(out, j) },
		"markdown": Markdown,
		"html":     judgementPage,
		"github":   github,
		"sarif":    sarif,
		"gitlab":   gitlab,
	}
}

// Names lists the formats of a judgement.
func Names() []string { return slices.Sorted(maps.Keys(writers())) }

// Named returns the writer of a format.
func Named(name string) (Writer, error) {
	if write, ok := writers()[name]; ok {
		return write, nil
	}
	return nil, fmt.Errorf("unknown format %q: use one of %s", name, strings.Join(Names(), ", "))
}

func writeJSON(out *screen.Screen, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// GitHub's runner obeys "##[" anywhere in a line of a log. The escape is the same JSON.
	_, err := out.Write(bytes.ReplaceAll(text.Bytes(), []byte("##["), []byte(`##\u005b`)))
	return err
}
