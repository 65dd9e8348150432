package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/confine"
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

func (m moves) inPath(path string) string {
	for _, one := range m {
		if confine.IsUnder(path, one.from) {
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
	return c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || strings.IndexByte("0123456789.-_", c) >= 0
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

// Writable lists the folders of the copy that a command may change.
func (c *Copy) Writable() []string { return []string{filepath.Join(c.dir, filesFolder), c.Scratch} }

// Mounts has the copy cover the originals, so that a path which relocation missed leads
// to the copy all the same. There are none if that would hide the copy itself, or temp.
func (c *Copy) Mounts(temp string) []confine.Mount {
	mounts := []confine.Mount{{From: filepath.Dir(c.work.Top), To: c.originals(), ReadOnly: true}}
	for _, one := range slices.Backward(c.moves) {
		if confine.IsUnder(c.dir, one.from) || confine.IsUnder(temp, one.from) {
			return nil
		}
		// Another move covers what a link leads to.
		if resolved, _ := filepath.EvalSymlinks(one.from); resolved == one.from {
			mounts = append(mounts, confine.Mount{From: one.to, To: one.from})
		}
	}
	return mounts
}

// originals is a folder in which the repository can be read whether or not it is
// covered: it holds a link to it, and Mounts puts the real one in the link's place.
func (c *Copy) originals() string { return filepath.Join(c.dir, "originals") }

func (c *Copy) linkOriginals() error {
	err := errors.Join(os.MkdirAll(c.originals(), 0o700), os.Symlink(c.work.Top, c.original(c.work.Top)))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// original returns a path by which a command in the copy reads one of the user's files.
func (c *Copy) original(path string) string {
	if !confine.IsUnder(path, c.work.Top) {
		return path
	}
	return filepath.Join(c.originals(), "./"+filepath.Base(c.work.Top), path[len(c.work.Top):])
}

// LargeAt returns the large ignored file or folder that a command has reached by a path, as the workspace names it, or "".
func (c *Copy) LargeAt(path string) string {
	for _, name := range c.Large {
		if name = filepath.Join(c.work.Top, name); confine.IsUnder(path, name) || confine.IsUnder(path, c.original(name)) {
			return name
		}
	}
	return ""
}
