package lint

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// locate gives each note its path from the root, and the digests of the lines around it.
func locate(notes []sdk.Note, layout *project.Layout, workspace, dir string) []record.Diagnostic {
	withoutRoot := strings.NewReplacer(layout.Root()+"/", "", workspace+"/", "").Replace
	digests := map[string][]string{} // of each line, by file
	diagnostics := make([]record.Diagnostic, len(notes))
	for i, note := range notes {
		d := record.Diagnostic{Code: note.Code, Message: text.Clip(text.FirstLine(withoutRoot(note.Message)), 500), Line: note.Line}
		if d.File = withoutRoot(note.File); d.File != "" && !filepath.IsAbs(note.File) {
			d.File = path.Join(dir, d.File)
		}
		lines, isRead := digests[d.File]
		if !isRead && filepath.IsLocal(d.File) {
			content, _ := layout.Text(d.File)
			lines = lineDigests(content)
			digests[d.File] = lines
		}
		if d.Line > 0 && d.Line <= len(lines) {
			d.Text, d.Above, d.Below = cmp.Or(lines[d.Line-1], "none"), nearest(lines, d.Line-1, -1), nearest(lines, d.Line-1, +1)
		}
		diagnostics[i] = d
	}
	return diagnostics
}

// lineDigests goes by letters and digits alone, so that a formatter changes nothing. A line with none has "".
func lineDigests(content string) (digests []string) {
	for line := range strings.Lines(content) {
		words := strings.FieldsFunc(line, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		digest := ""
		if len(words) > 0 {
			sum := fnv.New32a()
			sum.Write([]byte(strings.Join(words, " ")))
			digest = fmt.Sprintf("%08x", sum.Sum32())
		}
		digests = append(digests, digest)
	}
	return digests
}

func nearest(digests []string, from, step int) string {
	const farthest = 10
	for i, n := from+step, 0; i >= 0 && i < len(digests) && n < farthest; i, n = i+step, n+1 {
		if digests[i] != "" {
			return digests[i]
		}
	}
	return ""
}
