package tree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// seed starts a new snapshot folder from the user's index and objects, so that
// the first snapshot need not read every file. The objects are hard links: they
// take no room, and outlast the user's repository. Seeding only saves time, so
// where it cannot be done the folder starts empty.
func (w *Workspace) seed(ctx context.Context) {
	if w.user == nil || w.Root != w.Top {
		return
	}
	index := filepath.Join(w.dir, "index")
	_ = os.Remove(index) // left by a killed process
	// In this order, since git needs the objects to read a sparse index.
	if w.linkObjects(ctx) != nil || w.seedIndex(ctx) != nil {
		_ = os.Remove(index)
	}
}

func (w *Workspace) linkObjects(ctx context.Context) error {
	objects := filepath.Join(w.user.common, "objects")
	isSameFormat := w.user.git.ask(ctx, "rev-parse", "--show-object-format") == w.git.ask(ctx, "rev-parse", "--show-object-format")
	if !isSameFormat || readable(filepath.Join(objects, "info", "alternates")) {
		return errors.ErrUnsupported
	}
	folders, err := os.ReadDir(objects)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, folder := range folders {
		if name := folder.Name(); name == "pack" || len(name) == 2 {
			group.Go(func() error {
				return linkObjectFolder(filepath.Join(objects, name), filepath.Join(w.dir, "objects", name))
			})
		}
	}
	return group.Wait()
}

// linkObjectFolder links loose objects, or packs and their indexes.
func linkObjectFolder(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	target, err := os.Open(to)
	if err != nil {
		return err
	}
	defer target.Close()
	names, err := source.Readdirnames(-1)
	if err != nil {
		return err
	}
	sourceFD, targetFD := int(source.Fd()), int(target.Fd())
	for _, name := range names {
		isLoose := strings.Trim(name, "0123456789abcdef") == ""
		if extension := filepath.Ext(name); !isLoose && extension != ".pack" && extension != ".idx" {
			continue
		}
		if err := unix.Linkat(sourceFD, name, targetFD, name, 0); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// seedIndex leaves out of the user's index what does not stand for a file's own
// bytes: submodules, conflicts, and files that git converted on the way in. The
// first snapshot reads those anew.
func (w *Workspace) seedIndex(ctx context.Context) error {
	entries, err := w.copyIndex(ctx)
	if err != nil {
		return err
	}
	plain, unfit := list.Split(entries, func(e indexEntry) bool { return e.Mode != submoduleMode && e.isMerged })
	converted, err := w.converted(ctx, plain)
	return cmp.Or(err, w.git.updateIndex(ctx, append(namesOf(unfit), converted...), "--force-remove", "--stdin"))
}

// converted lists the files that have a filter, or whose size is not their blob's.
func (w *Workspace) converted(ctx context.Context, entries []indexEntry) (converted []string, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	out, err := w.user.git.run(ctx, nulList(namesOf(entries)), "check-attr", "--all", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	hasAttributes := map[string]bool{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // name, attribute, value
		hasAttributes[fields[0]] = true
		if fields[1] == "filter" {
			converted = append(converted, fields[0])
		}
	}
	if !w.user.convertsLineEnds(ctx) {
		entries = list.Where(entries, func(e indexEntry) bool { return hasAttributes[e.name] })
	}
	asked := strings.Join(list.Map(entries, func(e indexEntry) string { return e.ID + "\n" }), "")
	if out, err = w.git.run(ctx, asked, "cat-file", "--buffer", "--batch-check=%(objectsize)"); err != nil {
		return nil, err
	}
	sizes := strings.Split(out, "\n")
	for i, e := range entries {
		if info, err := os.Lstat(filepath.Join(w.Root, e.name)); err != nil || strconv.FormatInt(info.Size(), 10) != sizes[i] {
			converted = append(converted, e.name)
		}
	}
	return converted, nil
}
