package tree

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/process"
)

// stamp changes whenever its file does. No program can set the time of change back.
type stamp struct {
	Mode              uint32
	Inode             uint64
	Size              int64
	Modified, Changed int64
}

func stampOf(name string) (stamp, error) {
	var info unix.Stat_t
	err := unix.Lstat(name, &info)
	return stamp{uint32(info.Mode), info.Ino, info.Size, info.Mtim.Nano(), info.Ctim.Nano()}, err //nolint:unconvert // the mode is narrower on macOS
}

func (s stamp) isFolder() bool { return s.Mode&unix.S_IFMT == unix.S_IFDIR }
func (s stamp) isLink() bool   { return s.Mode&unix.S_IFMT == unix.S_IFLNK }
func (s stamp) isFile() bool   { return s.Mode&unix.S_IFMT == unix.S_IFREG }

// manifest holds the stamps of each original and of its copy, as they were when it was copied.
type manifest map[string][2]stamp

const manifestName = "manifest"

// loadManifest gives an empty one if it cannot be read, which has everything copied again.
func loadManifest(name string) manifest {
	var m manifest
	data, _ := os.ReadFile(name)
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&m) != nil || m == nil {
		return manifest{}
	}
	return m
}

func (m manifest) save(name string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	return os.WriteFile(name, data.Bytes(), 0o600)
}

// sync removes what should not be in the copy, and copies what is then missing,
// except for the files that others replace.
func (c *Copy) sync(ctx context.Context, except map[string]File) (kept map[string]bool, err error) {
	first := len(c.manifest) == 0 && len(namesIn(c.Scratch)) == 0
	kept = make(map[string]bool, len(c.wanted))
	if err := c.weed(filesFolder, except, kept); err != nil {
		return nil, err
	}
	var missing []string
	for name := range c.wanted {
		if _, replaced := except[name]; !kept[name] && !replaced {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing) // a folder before what is in it
	copied := make([]stamp, len(missing))
	group, copying := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, name := range missing {
		if copying.Err() != nil {
			break
		}
		to, from := filepath.Join(c.dir, name), c.wanted[name]
		if from.stamp.isFolder() {
			if err := os.Mkdir(to, 0o755); err != nil {
				return nil, errors.Join(err, group.Wait())
			}
			continue
		}
		group.Go(func() (err error) {
			copied[i], err = c.copyOne(from, to, first)
			return err
		})
	}
	err = cmp.Or(group.Wait(), ctx.Err())
	maps.DeleteFunc(c.manifest, func(name string, _ [2]stamp) bool { return !kept[name] })
	for i, name := range missing {
		if copied[i].Mode != 0 {
			c.manifest[name] = [2]stamp{c.wanted[name].stamp, copied[i]}
		}
	}
	if len(missing) == 0 {
		return kept, err
	}
	return kept, cmp.Or(err, c.manifest.save(filepath.Join(c.dir, manifestName)))
}

// weed removes an entry of the copy unless it is as it should be, and notes what it keeps.
func (c *Copy) weed(name string, except map[string]File, kept map[string]bool) error {
	inCopy := c.dir + "/" + name
	now, err := stampOf(inCopy)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to remove
	}
	from, wanted := c.wanted[name]
	_, replaced := except[name]
	switch {
	case replaced && c.laid[name].stamp == now:
		kept[name] = true
		return nil
	case !wanted || replaced:
	case now.isFolder() && from.stamp.isFolder():
		kept[name] = true
		if now.Mode&0o700 != 0o700 {
			_ = os.Chmod(inCopy, 0o755) // if this fails, so does the next write
		}
		for _, inner := range namesIn(inCopy) {
			if err := c.weed(name+"/"+inner, except, kept); err != nil {
				return err
			}
		}
		return nil
	case from.link != "":
		if target, _ := os.Readlink(inCopy); target == from.link {
			kept[name] = true
			return nil
		}
	case c.manifest[name] == [2]stamp{from.stamp, now}:
		kept[name] = true
		return nil
	}
	return process.RemoveAll(inCopy)
}

// IsWrittenSince reports whether one of the project's own files or folders has changed in the copy.
func (c *Copy) IsWrittenSince(then time.Time) bool {
	for name, from := range c.wanted {
		if from.local {
			continue
		}
		if now, _ := stampOf(filepath.Join(c.dir, name)); now.Changed > then.UnixNano() {
			return true
		}
	}
	return false
}

// mostRelocatedBytes is the size up to which a local file is searched for paths.
const mostRelocatedBytes = 1 << 20

// copyOne copies a file or a link. Build tools go by a file's time, so source that
// replaces another version must look new, while build products keep theirs.
func (c *Copy) copyOne(from original, to string, first bool) (stamp, error) {
	mode := fs.FileMode(from.stamp.Mode).Perm()
	keepTime := first || from.local
	var err error
	switch {
	case from.link != "":
		err, keepTime = os.Symlink(from.link, to), false
	case from.stamp.isLink():
		var target string
		if target, err = os.Readlink(from.path); err == nil {
			err = os.Symlink(c.moves.linkTarget(from.path, target), to)
		}
		keepTime = false
	case from.local && from.stamp.Size <= mostRelocatedBytes:
		var data []byte
		if data, err = os.ReadFile(from.path); err == nil {
			err = os.WriteFile(to, c.moves.inFile(data), mode)
		}
	default:
		err = copyFile(from.path, to, mode)
	}
	if err == nil && keepTime {
		err = os.Chtimes(to, time.Time{}, time.Unix(0, from.stamp.Modified))
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Path == from.path {
		return stamp{}, nil // it has gone, or the tests could not read it either
	} else if err != nil {
		return stamp{}, err
	}
	return stampOf(to)
}
