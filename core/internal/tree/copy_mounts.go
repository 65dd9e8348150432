package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/confine"
)

// Writable lists the folders of the copy that a command may change.
func (c *Copy) Writable() []string { return []string{filepath.Join(c.dir, filesFolder), c.Scratch} }

// Mounts has the copy cover the originals, so that a path which relocation missed leads
// to the copy all the same. There are none if that would hide the copy itself, or temp.
func (c *Copy) Mounts(temp string) []confine.Mount {
	mounts := []confine.Mount{{From: filepath.Dir(c.work.Top), To: c.originals(), ReadOnly: true}}
	for _, one := range slices.Backward(c.moves) {
		if within(c.dir, one.from) || within(temp, one.from) {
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
	if !within(path, c.work.Top) {
		return path
	}
	return filepath.Join(c.originals(), "./"+filepath.Base(c.work.Top), path[len(c.work.Top):])
}

// LargeAt returns the large ignored file or folder that a command has reached by a path, as the workspace names it, or "".
func (c *Copy) LargeAt(path string) string {
	for _, name := range c.Large {
		if name = filepath.Join(c.work.Top, name); within(path, name) || within(path, c.original(name)) {
			return name
		}
	}
	return ""
}
