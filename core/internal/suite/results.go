package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/text"
)

// resultFiles tells the files that a run wrote from those that were there. It
// compares each with its former self, since a file's clock need not be ours.
type resultFiles struct {
	dir, glob string
	before    map[string]fs.FileInfo
}

func watchResults(dir, glob string) resultFiles {
	if filepath.IsAbs(glob) {
		dir, glob = doublestar.SplitPattern(glob)
	}
	files := resultFiles{dir: dir, glob: glob, before: map[string]fs.FileInfo{}}
	for _, path := range files.list() {
		if info, err := os.Stat(path); err == nil {
			files.before[path] = info
		}
	}
	return files
}

func (f resultFiles) list() []string {
	if f.glob == "" {
		return nil
	}
	if has(f.dir, f.glob) {
		return []string{filepath.Join(f.dir, f.glob)}
	}
	paths, _ := doublestar.Glob(os.DirFS(f.dir), filepath.Clean(f.glob), doublestar.WithFilesOnly())
	return list.Map(paths, func(path string) string { return filepath.Join(f.dir, path) })
}

// fresh returns the text of the files that were written, or nil if none was.
func (f resultFiles) fresh(r *read.Reader) ([]byte, error) {
	var all []byte
	for _, path := range f.list() {
		info, err := os.Stat(path)
		if old := f.before[path]; err != nil || (old != nil && !info.ModTime().After(old.ModTime())) {
			continue
		}
		text, err := readText(r, path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the results in %s: %w", filepath.Base(path), err)
		}
		all = append(append(all, text...), '\n')
	}
	return all, nil
}

func readText(r *read.Reader, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := r.Slurp(file)
	if err != nil {
		return "", err
	}
	return text.Decode(data)
}
