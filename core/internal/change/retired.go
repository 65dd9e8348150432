package change

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// unusedNames lists what the work has removed whole, and no source mentions any more: functions, modules, and other names outside functions.
func (s *Set) unusedNames() []string {
	candidates := s.Dropped()
	for _, f := range s.Code() {
		if f.Role != sdk.SourceRole || f.Old == nil {
			continue
		}
		if f.New == nil {
			candidates = append(candidates, Stem(f.Path))
		}
		outside := slices.Collect(maps.Keys(compare.Words(strings.Join(compare.BesideFunctions(f.Old), "\n"))))
		candidates = append(candidates, s.Names.GoneAmong(outside)...)
	}
	renamed := s.RenamesOf(candidates)
	candidates = slices.DeleteFunc(list.Unique(candidates), func(name string) bool { return renamed[name] != "" })
	return list.Without(candidates, s.Layout.Search(sdk.SourceRole, candidates, compare.HasWord))
}

// Stem is the name by which other files know a module.
func Stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// markRetired finds the removed tests that were about unused names, and could not have noticed the rest of the work.
func (s *Set) markRetired(ctx context.Context) error {
	// A name's code may have come back under another: in a new function of its file, or in a new file.
	gone := slices.DeleteFunc(slices.Clone(s.Unused), func(name string) bool {
		return slices.ContainsFunc(s.Functions, func(f Function) bool {
			return f.Old == nil && (f.Was == nil || compare.HasWord(f.Was.Text, name))
		})
	})
	var candidates []*compare.Definition
	for _, e := range s.TestEdits {
		// A module's own file of tests need not name it in each.
		isOfGoneModule := e.File.New == nil && compare.Mentions(strings.NewReplacer("test_", "", "_test", "", "_spec", "").Replace(Stem(e.File.Path)), gone)
		for i, d := range e.Stale {
			if !d.IsAmong(e.New) && (isOfGoneModule || compare.Mentions(d.Text, gone)) {
				candidates = append(candidates, &e.Stale[i])
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	affected, err := s.affectedNames(ctx)
	for _, d := range candidates {
		d.Retired = !compare.Mentions(d.Text, affected)
	}
	return err
}

// affectedNames lists the functions and values that the work changed, and the functions that lead to those by name.
func (s *Set) affectedNames(ctx context.Context) (names []string, err error) {
	names = list.Map(s.Functions, Function.Name)
	assignment := regexp.MustCompile(`([\pL_$][\pL\pN_$]*)\s*(?::[^=]*)?=`)
	for _, f := range s.Code() {
		was := compare.BesideFunctions(f.Old)
		for _, line := range compare.BesideFunctions(f.New) {
			if m := assignment.FindStringSubmatch(line); m != nil && f.Role == sdk.SourceRole && m[1] != "exports" && !slices.Contains(was, line) {
				names = append(names, m[1])
			}
		}
	}
	const mostSteps = 6
	for step, latest := 0, names; step < mostSteps && len(latest) > 0; step++ {
		near, err := s.Layout.FunctionsNear(ctx, latest)
		if err != nil {
			return nil, err
		}
		callers := list.Where(near, func(f project.Function) bool { return compare.Mentions(f.Body, latest) })
		latest = list.Without(list.Unique(list.Map(callers, func(f project.Function) string { return f.ShortName })), names)
		names = append(names, latest...)
	}
	return names, nil
}
