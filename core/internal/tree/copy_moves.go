package tree

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// move says where a folder is in the copy.
type move struct{ from, to string }

// moves rewrites the paths that would lead from a copy back to the originals, as
// those of editable installs, workspace links and scripts' first lines do.
type moves []move

func (m *moves) add(from, to string) {
	if from = filepath.Clean(from); !slices.Contains(*m, move{from, to}) {
		*m = append(*m, move{from, to})
	}
}

// within reports whether a path is dir or lies in it.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

func (m moves) inPath(path string) string {
	for _, one := range m {
		if within(path, one.from) {
			return filepath.Join(one.to, path[len(one.from):])
		}
	}
	return path
}

// inText rewrites the paths that stand as words of their own.
func (m moves) inText(text string) string {
	var out strings.Builder
	for done, from := 0, 0; ; {
		at, found := len(text), move{}
		for _, one := range m {
			if i := strings.Index(text[from:], one.from); i >= 0 && from+i < at {
				at, found = from+i, one
			}
		}
		if at == len(text) {
			return out.String() + text[done:]
		}
		from = at + len(found.from)
		startsWord := at == 0 || !isNameByte(text[at-1])
		endsName := from == len(text) || !isNameByte(text[from])
		if startsWord && endsName {
			out.WriteString(text[done:at] + found.to)
			done = from
		}
	}
}

func isNameByte(c byte) bool {
	return c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) || c == '.' || c == '-' || c == '_'
}

// inFile leaves a binary file as it is.
func (m moves) inFile(data []byte) []byte {
	named := slices.ContainsFunc(m, func(one move) bool { return bytes.Contains(data, []byte(one.from)) })
	if !named || bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	return []byte(m.inText(string(data)))
}

// linkTarget gives the target that the copy of a link must have.
func (m moves) linkTarget(link, target string) string {
	absolute := target
	if !filepath.IsAbs(target) {
		absolute = filepath.Join(filepath.Dir(link), target)
		if m.inPath(absolute) == filepath.Join(filepath.Dir(m.inPath(link)), target) {
			return target
		}
	}
	if moved := m.inPath(absolute); moved != absolute {
		return moved
	}
	// It may get to the workspace by way of another link.
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil && m.inPath(resolved) != resolved {
		return m.inPath(resolved)
	}
	return absolute
}
