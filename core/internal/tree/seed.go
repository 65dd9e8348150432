package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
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
	err := w.linkObjects(ctx)
	if err == nil {
		err = w.copyIndex(ctx)
	}
	if err == nil {
		err = w.dropUnfitEntries(ctx)
	}
	if err != nil {
		_ = os.Remove(index)
	}
}

func (w *Workspace) linkObjects(ctx context.Context) error {
	objects := filepath.Join(w.user.common, "objects")
	format, _ := w.user.git.run(ctx, "", "rev-parse", "--show-object-format")
	ours, _ := w.git.run(ctx, "", "rev-parse", "--show-object-format")
	if format != ours || readable(filepath.Join(objects, "info", "alternates")) {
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

// dropUnfitEntries takes out of the index what does not stand for a file's own
// bytes: submodules, conflicts, and files that git converted on the way in. The
// first snapshot reads those anew.
func (w *Workspace) dropUnfitEntries(ctx context.Context) error {
	entries, err := w.git.list(ctx, "", "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	var unfit, names []string
	ids := map[string]string{}
	for _, entry := range entries {
		// "MODE ID STAGE\tNAME"
		head, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(head, submoduleMode) || !strings.HasSuffix(head, " 0") {
			unfit = append(unfit, name)
		} else {
			names, ids[name] = append(names, name), head[len(submoduleMode)+1:len(head)-2]
		}
	}
	converted, err := w.converted(ctx, names, ids)
	if unfit = append(unfit, converted...); err != nil || len(unfit) == 0 {
		return err
	}
	_, err = w.git.run(ctx, nulList(unfit), "update-index", "--force-remove", "-z", "--stdin")
	return err
}

// converted lists the files that have a filter, or whose size is not their blob's.
func (w *Workspace) converted(ctx context.Context, names []string, ids map[string]string) (converted []string, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := w.user.git.run(ctx, nulList(names), "check-attr", "--all", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	var doubted []string
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // name, attribute, value
		if fields[1] == "filter" {
			converted = append(converted, fields[0])
		}
		doubted = append(doubted, fields[0])
	}
	if doubted = slices.Compact(doubted); w.user.convertsLineEnds(ctx) {
		doubted = names
	}
	var asked strings.Builder
	for _, name := range doubted {
		asked.WriteString(ids[name] + "\n")
	}
	out, err = w.git.run(ctx, asked.String(), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	sizes := strings.Split(out, "\n")
	for i, name := range doubted {
		if info, err := os.Lstat(filepath.Join(w.Root, name)); err != nil || strconv.FormatInt(info.Size(), 10) != sizes[i] {
			converted = append(converted, name)
		}
	}
	return converted, nil
}
