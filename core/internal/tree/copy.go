package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/process"
)

// Copy is a private copy of a workspace and of the repository around it, with its
// dependencies. It stays at one path between rounds, which keeps compilers' caches
// warm, and only what has changed is copied again. No write to it reaches the original.
type Copy struct {
	Root    string   // the workspace's root in the copy
	Scratch string   // a folder for build products, which Reset leaves alone
	Large   []string // ignored files and folders that were too large to copy, from the repository's top

	work     *Workspace
	dir      string
	lock     *process.Lock
	moves    moves
	wanted   map[string]original // by path from dir
	manifest manifest
	laid     map[string]laidFile // by path from dir

	gitSettings string // the config file of the copy's repository
}

const scratchFolder = "scratch"

// File is what a copy has at a path in place of the workspace's file.
type File struct {
	Path string
	Blob Blob    // the zero Blob means that there is no file
	Text *string // if set, it replaces the blob's content
}

// Script is a File that can be run.
func Script(path, text string) File {
	return File{Path: path, Blob: Blob{Mode: executableMode, ID: "script"}, Text: &text}
}

// laidFile is a File that is in the copy. While its stamp holds, it need not be written again.
type laidFile struct {
	File
	stamp stamp
}

func (f File) equals(other File) bool {
	sameText := f.Text == other.Text || (f.Text != nil && other.Text != nil && *f.Text == *other.Text)
	return f.Blob == other.Blob && sameText
}

// Needs names, by absolute paths, what commands in a copy need beside the workspace's own files.
type Needs struct {
	Folders  []string // of dependencies, wherever they are
	Programs []string // or any paths: an ignored file or folder that holds one is copied, however large

	// Confined says that commands cannot write outside the copy. It then has links to what lies beside
	// the repository, and to the large ignored files that the tests have not written since Tested.
	Confined bool
	Tested   time.Time
}

// OpenCopy lists what the copy needs; Reset makes it so. It waits while another
// process uses this workspace's copy.
func (w *Workspace) OpenCopy(ctx context.Context, needs Needs) (*Copy, error) {
	copies := copiesFolder(w.stateDir)
	if err := os.MkdirAll(copies, 0o700); err != nil {
		return nil, err
	}
	copies, err := filepath.EvalSymlinks(copies)
	if err != nil {
		return nil, err
	}
	c := &Copy{work: w, laid: map[string]laidFile{}, dir: filepath.Join(copies, w.ID())}
	if c.lock, err = lockCopy(ctx, c.dir); err != nil {
		return nil, err
	}
	now := time.Now()
	_ = os.Chtimes(c.dir, now, now) // the copy that was used last is evicted last
	evictCopies(copies, mostCopies, mostTotalBytes)
	c.Scratch = filepath.Join(c.dir, scratchFolder)
	c.manifest = loadManifest(filepath.Join(c.dir, manifestName))
	if err := errors.Join(os.MkdirAll(c.Scratch, 0o700), c.linkOriginals(), c.list(ctx, needs)); err != nil {
		c.lock.Release()
		return nil, err
	}
	c.Root = c.moves.inPath(w.Root)
	return c, nil
}

// lockCopy makes a copy's folder and locks it. It starts again if the folder is evicted meanwhile.
func lockCopy(ctx context.Context, dir string) (*process.Lock, error) {
	for {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		lock, err := process.WaitLock(ctx, filepath.Join(dir, "lock"), process.Exclusive)
		if !errors.Is(err, fs.ErrNotExist) {
			return lock, err
		}
	}
}

// Close lets another process use the copy.
func (c *Copy) Close() {
	size := measure(c.Scratch, mostTotalBytes, math.MaxInt).bytes
	for _, file := range c.wanted {
		size += file.stamp.Size
	}
	if size > mostTotalBytes {
		removeCopy(c.dir)
	} else {
		_ = os.WriteFile(filepath.Join(c.dir, "size"), strconv.AppendInt(nil, size, 10), 0o600) // without it the copy counts as empty
	}
	c.lock.Release()
}

// Reset makes the copy equal to the workspace, whatever ran in it, but for these files. Of two at one path the later counts.
func (c *Copy) Reset(ctx context.Context, files []File) error {
	byName := map[string]File{}
	for _, f := range files {
		if f.Blob.Mode != submoduleMode {
			byName[c.nameOf(f.Path)] = f
		}
	}
	maps.DeleteFunc(c.laid, func(name string, laid laidFile) bool { return !byName[name].equals(laid.File) })
	kept, err := c.sync(ctx, byName)
	if err == nil {
		err = c.finishRepository(ctx)
	}
	if err == nil {
		maps.DeleteFunc(byName, func(name string, _ File) bool { return kept[name] })
		err = c.overlay(ctx, byName)
	}
	if errors.Is(err, syscall.ENOSPC) {
		_ = process.RemoveAll(filepath.Join(c.dir, filesFolder))
	}
	return err
}

// overlay writes through an os.Root, so that no link leads it into the real tree.
func (c *Copy) overlay(ctx context.Context, files map[string]File) error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, f := range files {
		// A new folder goes with its last file. An empty one could still be imported.
		for dir := path.Dir(name); dir != c.nameOf(".") && !f.Blob.Exists() && isFolder(root, dir) && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	for name, f := range files {
		if !f.Blob.Exists() {
			continue
		}
		// A file or a link may have taken the place of a folder above it, or a folder its own.
		for i, char := range name {
			if char == '/' && !isFolder(root, name[:i]) {
				_ = root.Remove(name[:i])
			}
		}
		if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o700)); err != nil {
			return err
		}
		if err := c.write(ctx, root, name, f); err != nil {
			return err
		}
		now, err := stampOf(filepath.Join(c.dir, name))
		if err != nil {
			return err
		}
		c.laid[name] = laidFile{f, now}
	}
	return nil
}

// nameOf gives a file's path from the copy's folder. One behind a link is where the copy's link leads.
func (c *Copy) nameOf(file string) string {
	if behind := c.work.behindLink(file); confine.IsUnder(behind, c.work.Top) {
		return c.moves.inPath(behind)[len(c.dir)+1:]
	}
	return filepath.Join(c.Root[len(c.dir)+1:], file)
}

func isFolder(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	return err == nil && info.IsDir()
}

func (c *Copy) write(ctx context.Context, root *os.Root, name string, f File) error {
	if f.Blob.Mode == linkMode {
		var target strings.Builder
		if err := c.work.writeBlob(ctx, &target, f.Path, f.Blob); err != nil {
			return err
		}
		return root.Symlink(c.moves.linkTarget(filepath.Join(c.work.Root, f.Path), target.String()), name)
	}
	mode := fs.FileMode(0o644)
	if f.Blob.Mode == executableMode {
		mode = 0o755
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if f.Text != nil {
		_, err = out.WriteString(*f.Text)
	} else {
		err = c.work.writeBlob(ctx, out, f.Path, f.Blob)
	}
	return errors.Join(err, out.Close())
}

// Relocate rewrites the paths in a text that lead into the workspace, so that they lead into the copy.
func (c *Copy) Relocate(text string) string { return c.moves.inText(text) }

// Environment returns the variables that must differ for a command in the copy.
func (c *Copy) Environment() (changed []string) {
	for _, variable := range os.Environ() {
		if moved := c.moves.inText(variable); moved != variable && !strings.HasPrefix(variable, "PWD=") {
			changed = append(changed, moved)
		}
	}
	return changed
}
