// Package project finds a workspace's projects and gives each file its role. All
// that it knows of languages and tools comes from ecosystem plugins.
package project

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// Layout is a workspace as its ecosystems see it. Paths start from its root.
type Layout struct {
	Ecosystems []*sdk.Ecosystem // in order of precedence

	root     string
	files    []string                    // in order
	projects map[*sdk.Ecosystem][]string // the folders with a marker, in order; "" is the root
	listings map[string]*listing         // by folder
	loaded   []string                    // globs of further settings
	earlier  map[string]*string          // files that read otherwise than on disk; nil for none
}

// Find looks for markers among a workspace's files, and in its root on disk.
func Find(ecosystems []*sdk.Ecosystem, root string, files []string) *Layout {
	entries, _ := os.ReadDir(root)
	files = slices.Clone(files)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, entry.Name())
		}
	}
	slices.Sort(files)
	l := &Layout{Ecosystems: ecosystems, root: root, files: slices.Compact(files), projects: map[*sdk.Ecosystem][]string{}, listings: map[string]*listing{}}
	for _, e := range ecosystems {
		l.projects[e] = list.Unique(list.Map(l.anywhere(e.Markers), Parent))
	}
	return l
}

// In returns the layout for a copy of the workspace.
func (l *Layout) In(root string) *Layout {
	copied := *l
	copied.root = root
	return &copied
}

// Before returns the layout as it was when these files had this text, or did not exist.
func (l *Layout) Before(texts map[string]*string) *Layout {
	copied := *l
	copied.earlier = texts
	return &copied
}

// Root is the workspace's absolute path.
func (l *Layout) Root() string { return l.root }

// Has reports whether a path exists on disk.
func (l *Layout) Has(file string) bool {
	_, err := os.Lstat(filepath.Join(l.root, file))
	return err == nil
}

// HasLeft reports whether none of a folder's files is on disk any more.
func (l *Layout) HasLeft(dir string) bool {
	return !slices.ContainsFunc(l.Under(dir), func(file string) bool { return l.Has(path.Join(dir, file)) })
}

// Under lists the files in a folder and below it, from that folder.
func (l *Layout) Under(dir string) []string {
	if dir == "" || dir == "." {
		return l.files
	}
	var files []string
	first, _ := slices.BinarySearch(l.files, path.Clean(dir)+"/")
	for _, file := range l.files[first:] {
		rel, inside := Within(dir, file)
		if !inside {
			break
		}
		files = append(files, rel)
	}
	return files
}

// MostText is the size in bytes up to which a file's text is read.
const MostText = 1 << 20

// Text returns a file's text, and whether it exists. That of a large or binary file is "".
func (l *Layout) Text(file string) (string, bool) {
	if content, changed := l.earlier[file]; changed && content == nil {
		return "", false
	} else if changed {
		return *content, true
	}
	name := filepath.Join(l.root, file)
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MostText {
		return "", err == nil
	}
	data, _ := os.ReadFile(name) // the tools could not read it either
	content, _ := text.Decode(data)
	return content, true
}

// Project shows a folder to an ecosystem.
func (l *Layout) Project(e *sdk.Ecosystem, dir string) sdk.Project {
	p := sdk.Project{Dir: filepath.Join(l.root, dir), Files: map[string]string{}}
	if dir = path.Clean(dir); dir == "." {
		dir = ""
	}
	for at, up := dir, ""; ; at, up = Parent(at), up+"../" {
		for _, file := range l.glob(at, e.Clues, up == "") {
			p.Files[up+file] = ""
		}
		for _, file := range l.glob(at, slices.Concat(e.Markers, e.Settings), up == "") {
			if content, exists := l.Text(path.Join(at, file)); exists {
				p.Files[up+file] = content
			}
		}
		if at == "" || !filepath.IsLocal(at) {
			return p
		}
	}
}

// glob finds files from dir. A glob of any depth goes by the list of files, and only
// if deep, since it would walk every dependency. The others also find ignored files.
func (l *Layout) glob(dir string, globs []string, deep bool) (files []string) {
	disk := os.DirFS(filepath.Join(l.root, dir))
	for _, glob := range globs {
		if deep && (strings.Contains(glob, "**") || l.earlier != nil) {
			files = append(files, l.listing(dir).matching(glob)...)
		}
		if shallow := strings.TrimPrefix(glob, "**/"); !strings.Contains(shallow, "**") {
			matches, _ := doublestar.Glob(disk, shallow, doublestar.WithFilesOnly())
			files = append(files, matches...)
		}
	}
	return list.Unique(files)
}
