package gate

import (
	"maps"
	"path"
	"slices"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
)

// move is a project that is now in another folder.
type move struct{ from, to record.Suite }

// findMove returns the suite that a project has become, if it is gone and most
// of its files are in a new project. It records the move in the round.
func (r *Round) findMove(old record.Suite, now []record.Suite) (to record.Suite, found bool) {
	if !r.isGone(old) {
		return to, false
	}
	best := 0
	for _, s := range now {
		isTaken := slices.ContainsFunc(r.moves, func(m move) bool { return sameProject(s)(m.to) })
		if likeness := r.likeness(old, s); s.Ecosystem == old.Ecosystem && !isTaken && likeness > best {
			to, best = s, likeness
		}
	}
	if best > 0 {
		r.moves = append(r.moves, move{old, to})
	}
	return to, best > 0
}

// likeness counts the files of old that are new in now, twice if they are
// unchanged. It is 0 unless now is a new project with more than half of them.
func (r *Round) likeness(old, now record.Suite) int {
	added, isNew := map[string]tree.Blob{}, false
	for _, c := range r.changes {
		if name, inside := project.Within(now.Dir, c.Path); inside && !c.Old.Exists() {
			added[name], isNew = c.New, isNew || (path.Dir(name) == "." && r.layout.Describes(c.Path))
		}
	}
	var files, kept, unchanged int
	for _, c := range r.changes {
		if name, inside := project.Within(old.Dir, c.Path); inside {
			files++
			if added[name].Exists() {
				kept++
			}
			if added[name] == c.Old {
				unchanged++
			}
		}
	}
	if !isNew || kept*2 <= files {
		return 0
	}
	return kept + unchanged
}

// beforeMove returns a suite as it was before its project moved.
func (r *Round) beforeMove(s record.Suite) record.Suite {
	if i := slices.IndexFunc(r.moves, func(m move) bool { return sameProject(s)(m.to) }); i >= 0 {
		return r.moves[i].from
	}
	return s
}

// newPath returns where the moves have put a file. The innermost project decides.
func (r *Round) newPath(file string) string {
	moved, innermost := file, ""
	for _, m := range r.moves {
		if name, inside := project.Within(m.from.Dir, file); inside && len(m.from.Dir) > len(innermost) {
			moved, innermost = path.Join(m.to.Dir, name), m.from.Dir
		}
	}
	return moved
}

// withoutMoves returns the changes as if each project had always been where it
// is now. So its old tests meet its new source, and a file that only moved is unchanged.
func (r *Round) withoutMoves(changes []tree.Change) []tree.Change {
	byPath := map[string]tree.Change{}
	for _, c := range changes {
		byPath[c.Path] = c
	}
	for _, c := range changes {
		to := r.newPath(c.Path)
		there, isChanged := byPath[to]
		if to == c.Path || there.Old.Exists() || (!isChanged && r.work.Has(to)) {
			continue // it did not move, or another file was there already
		}
		delete(byPath, c.Path)
		if byPath[to] = (tree.Change{Path: to, Old: c.Old, New: there.New}); c.Old == there.New {
			delete(byPath, to)
		}
		r.isWork[to] = r.isWork[to] || r.isWork[c.Path]
	}
	var rest []tree.Change
	for _, file := range slices.Sorted(maps.Keys(byPath)) {
		rest = append(rest, byPath[file])
	}
	return rest
}
