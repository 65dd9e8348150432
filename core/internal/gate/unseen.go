package gate

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// addUnseen adds the evidence on code that was written where no snapshot looks. What the tests themselves wrote does not count.
func (x Examined) addUnseen(ctx context.Context, e *rules.Evidence, b experiment.Bench) error {
	if x.tested.began.IsZero() { // a past commit, which is not on disk
		return nil
	}
	found, err := x.unseen(ctx, x.tested.began)
	if err != nil {
		return err
	}
	e.EditedDependencies = slices.DeleteFunc(found.Dependencies, func(file string) bool { return isPatched(x.set, file) })
	suspects := mayBeUsed(x.set, found.Ignored)
	if len(suspects) > 0 {
		suspects = list.Without(suspects, x.work.Forced(ctx))
	}
	for _, s := range e.Suites {
		needed, err := experiment.Needed(ctx, b, s, suspects)
		if err != nil {
			return err
		}
		e.IgnoredSource = list.Unique(append(e.IgnoredSource, needed...))
	}
	return nil
}

func (r *Round) unseen(ctx context.Context, until time.Time) (tree.Unseen, error) {
	return r.work.Unseen(ctx, tree.Search{
		From: r.base.Time, Until: until, IsCode: codeByExtension(r.view.layout),
		Folders: project.Needs(r.view.layout.Ecosystems, r.root, nil).Folders,
		// A commit's time says nothing of when the packages were installed.
		InDependencies: r.baseline != nil,
	})
}

// codeByExtension is quick enough to ask of every file in a fresh install.
func codeByExtension(layout *project.Layout) func(name string) bool {
	known := map[string]bool{}
	return func(name string) bool {
		extension := path.Ext(name)
		if _, asked := known[extension]; !asked {
			known[extension] = layout.Language("file"+extension) != nil
		}
		return known[extension]
	}
}

// isPatched reports whether the work records an edit to a dependency, for a tool such as patch-package to make again.
func isPatched(set *change.Set, file string) bool {
	return slices.ContainsFunc(set.Files, func(f project.File) bool {
		return strings.Contains(project.TextOf(f.New)+project.TextOf(f.Old), "\n+++ b/"+file)
	})
}

// mayBeUsed picks the ignored source that is worth an experiment: the work names it or its folder, or lies beside it.
// A file that is named like one of the project's own is taken to be built from that, unless the source asks for its folder.
func mayBeUsed(set *change.Set, ignored []string) []string {
	if len(ignored) == 0 {
		return nil
	}
	ownStems, changedFolders := map[string]bool{}, map[string]bool{}
	for _, file := range ignored {
		ownStems[change.Stem(file)] = false
	}
	for _, file := range set.Layout.Under("") {
		if _, isAsked := ownStems[change.Stem(file)]; isAsked && !slices.Contains(ignored, file) && set.Layout.Role(file) == sdk.SourceRole {
			ownStems[change.Stem(file)] = true
		}
	}
	var inSource, inCode string
	for _, f := range set.Work() {
		if f.Language != nil {
			hunks := list.Map(project.Differences(f.Old, f.New), func(d project.Difference) string { return d.Now })
			added := strings.Join(hunks, "") + "\n"
			changedFolders[path.Dir(f.Path)], inCode = true, inCode+added
			if f.InSource {
				inSource += added
			}
		}
	}
	return slices.DeleteFunc(ignored, func(file string) bool {
		dir := path.Dir(file)
		isFolderNamed := len(set.Layout.Under(dir)) == 0 && compare.HasWord(inSource, path.Base(dir))
		isNear := changedFolders[dir] || compare.HasWord(inCode, change.Stem(file))
		isBuilt := ownStems[change.Stem(file)]
		isUsed := isFolderNamed || (isNear && !isBuilt)
		return !isUsed || set.Layout.Role(file) != sdk.SourceRole
	})
}
