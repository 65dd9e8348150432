package change

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
)

// Moves gives the new folder of each project that has moved, by its old one.
type Moves map[string]string

// FindMoves pairs each project that is gone with the new one that is most like it.
// A project at the root cannot be told to be gone.
func FindMoves(layout *project.Layout, changes []tree.Change) Moves {
	var gone, come []string
	added := map[string]tree.Blob{}
	for _, c := range changes {
		if !c.Old.Exists() {
			added[c.Path] = c.New
		}
		switch dir := project.Parent(c.Path); {
		case !layout.Marks(c.Path):
		case !c.Old.Exists():
			come = append(come, dir)
		case !c.New.Exists() && dir != "" && !hasCode(layout, dir):
			gone = append(gone, dir)
		}
	}
	found := Moves{}
	for _, from := range list.Unique(gone) {
		files, best := oldFiles(changes, from), 0
		for _, to := range come {
			if score := likeness(files, to, added); score > best {
				found[from], best = to, score
			}
		}
		come = slices.DeleteFunc(come, func(to string) bool { return best > 0 && to == found[from] })
	}
	return found
}

func hasCode(layout *project.Layout, dir string) bool {
	return slices.ContainsFunc(layout.Under(dir), func(name string) bool {
		file := path.Join(dir, name)
		return layout.Language(file) != nil && layout.Has(file)
	})
}

// oldFiles returns the changed files of a folder as they were, by their names in it.
func oldFiles(changes []tree.Change, dir string) map[string]tree.Blob {
	files := map[string]tree.Blob{}
	for _, c := range changes {
		if name, inside := project.Within(dir, c.Path); inside && c.Old.Exists() {
			files[name] = c.Old
		}
	}
	return files
}

// likeness counts the files that have been added to a folder, twice if they are
// unchanged. It is 0 unless more than half of them have.
func likeness(files map[string]tree.Blob, dir string, added map[string]tree.Blob) int {
	var kept, unchanged int
	for name, was := range files {
		now := added[path.Join(dir, name)]
		if now.Exists() {
			kept++
		}
		if now == was {
			unchanged++
		}
	}
	if kept*2 <= len(files) {
		return 0
	}
	return kept + unchanged
}

// LeadsTo reports whether one suite has become the other.
func (m Moves) LeadsTo(old, now record.Suite) bool {
	to, moved := m[old.Dir]
	return moved && to == now.Dir && old.Ecosystem != "" && old.Ecosystem == now.Ecosystem
}

// Before returns a detected suite in the folder that it had.
func (m Moves) Before(s record.Suite) record.Suite {
	for from, to := range m {
		if to == s.Dir && s.Ecosystem != "" {
			s.Dir = from
			break
		}
	}
	return s
}

// newPath returns where the moves would put a file. The innermost project decides.
func (m Moves) newPath(file string) string {
	for dir := project.Parent(file); dir != ""; dir = project.Parent(dir) {
		if to, moved := m[dir]; moved {
			return path.Join(to, file[len(dir)+1:])
		}
	}
	return file
}

// takeOut returns the changes as if each project had always been where it is
// now. So its old tests meet its new source, and a file that only moved is unchanged.
func (m Moves) takeOut(changes []tree.Change, layout *project.Layout) []tree.Change {
	byPath := map[string]tree.Change{}
	for _, c := range changes {
		byPath[c.Path] = c
	}
	for _, c := range changes {
		to := m.newPath(c.Path)
		there, isChanged := byPath[to]
		hasMoved := to != c.Path && c.Old.Exists()
		placeWasTaken := there.Old.Exists() || (!isChanged && layout.Has(to))
		if !hasMoved || placeWasTaken {
			continue
		}
		delete(byPath, c.Path)
		if c.Old == there.New {
			delete(byPath, to)
		} else {
			byPath[to] = tree.Change{Path: to, Old: c.Old, New: there.New}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b tree.Change) int { return strings.Compare(a.Path, b.Path) })
}
