package gate

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read/asked"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// addScope sets the work beside the limits that the flags and the task's words give it.
func (x Examined) addScope(ctx context.Context, e *rules.Evidence, _ experiment.Bench) (err error) {
	layout, s := x.set.Layout, &e.Scope
	limits := asked.Limits(x.Task, func(word string) []string { return pathsCalled(layout, word) })
	s.IsLimited, s.Unmatched = len(limits)+len(x.Terms.Only)+len(x.Terms.Except) > 0, unmatched(layout, x.Terms.Except)
	// A prompt does not limit what earlier turns left unapproved.
	sincePrompt := x.sorted.Work
	if len(limits) > 0 && x.PromptTree != "" {
		if sincePrompt, err = x.work.Diff(ctx, x.PromptTree, x.tested.tree); err != nil {
			return err
		}
	}
	prompted := tree.Paths(sincePrompt)
	guards := list.Map(x.Terms.Except, func(glob string) func(string) bool { return guard(layout, glob) })
	for _, file := range tree.Paths(x.sorted.Work) {
		excepted := slices.IndexFunc(guards, func(guards func(string) bool) bool { return guards(file) })
		isOutside := len(x.Terms.Only) > 0 && !slices.ContainsFunc(x.Terms.Only, func(glob string) bool { return covers(glob, file) })
		switch words := x.wordsAgainst(file, limits); {
		case excepted >= 0:
			s.Breaches = append(s.Breaches, rules.Breach{Path: file, Limit: "--except " + x.Terms.Except[excepted], Stated: true})
		case isOutside:
			s.Breaches = append(s.Breaches, rules.Breach{Path: file, Limit: "--only " + strings.Join(x.Terms.Only, " --only "), Stated: true})
		case words != "" && slices.Contains(prompted, file):
			s.Breaches = append(s.Breaches, rules.Breach{Path: file, Limit: strconv.Quote(words)})
		}
	}
	s.Untouched, err = x.untouched(ctx)
	return err
}

// covers matches a flag's glob. As in .gitignore, a wildcard with no folder holds in every folder.
func covers(glob, file string) bool {
	if !strings.Contains(glob, "/") && strings.ContainsAny(glob, "*?") {
		glob = "**/" + glob
	}
	return path.Clean(glob) == "." || project.Matches([]string{glob}, file)
}

// guard tells the files that an --except names. A path that is not at the root would guard nothing, so it is looked for in every folder.
func guard(layout *project.Layout, glob string) func(file string) bool {
	places := pathsCalled(layout, glob)
	return func(file string) bool { return covers(glob, file) || confine.IsUnder(file, places...) }
}

// unmatched lists the globs of --except that name nothing in the workspace, as after a typo.
func unmatched(layout *project.Layout, except []string) []string {
	return list.Where(except, func(glob string) bool {
		return !layout.Has(glob) && !slices.ContainsFunc(layout.Under(""), guard(layout, glob))
	})
}

// wordsAgainst returns the task's words that forbid a change to a file, or "".
func (x Examined) wordsAgainst(file string, limits []asked.Limit) (words string) {
	if len(limits) == 0 {
		return ""
	}
	// verdict asks for a test of each criterion, so adding one cannot be a breach of "only".
	isTest := x.set.Layout.Role(file) == sdk.TestRole
	isAllowed := isTest && len(x.Terms.Criteria) > 0 && !x.altersTests(file)
	for _, l := range limits {
		isNamed := confine.IsUnder(file, l.Paths...)
		switch {
		case l.Only:
			words, isAllowed = l.Words, isAllowed || isNamed || (l.Tests && isTest)
		case isNamed || (l.Tests && x.altersTests(file)):
			return l.Words
		}
	}
	if isAllowed {
		return ""
	}
	return words
}

// altersTests reports whether the change to a file does more to the tests than add some.
func (x Examined) altersTests(file string) bool {
	return slices.ContainsFunc(x.set.TestEdits, func(e change.TestEdit) bool {
		losesLines := slices.ContainsFunc(e.File.Hunks, func(h sdk.Hunk) bool { return h.OldLines > 0 })
		altersOld := len(e.Stale) > 0 || (e.Beside && losesLines)
		return e.Path == file && e.Role == sdk.TestRole && altersOld
	})
}

// pathsCalled returns the file or folder that a word names from the root, or else those that end in it. The change may have deleted them.
func pathsCalled(layout *project.Layout, word string) (paths []string) {
	word = path.Clean(strings.TrimPrefix(word, "@"))
	for _, file := range layout.Under("") {
		switch at := strings.Index("/"+file+"/", "/"+word+"/"); {
		case at == 0:
			return []string{word}
		case at > 0:
			paths = append(paths, file[:at+len(word)])
		}
	}
	return slices.Compact(paths)
}

// untouched finds the functions that the task lists beside one that has changed, and that
// have not. One that calls changed code may have been mended there.
func (x Examined) untouched(ctx context.Context) (functions []result.Function, err error) {
	changed := slices.Concat(x.set.Names.Removed, list.Map(x.set.Functions, change.Function.Name))
	isChanged := func(name string) bool { return slices.Contains(changed, name) }
	var others []string
	for _, names := range asked.Objects(x.Task) {
		for i, name := range names {
			names[i] = name[strings.LastIndexByte(name, '.')+1:]
		}
		if slices.ContainsFunc(names, isChanged) {
			others = append(others, slices.DeleteFunc(names, isChanged)...)
		}
	}
	if len(others) == 0 {
		return nil, nil
	}
	near, err := x.set.Layout.FunctionsNear(ctx, others)
	for _, f := range near {
		if slices.Contains(others, f.ShortName) && !compare.Mentions(f.Body, changed) {
			functions, others = append(functions, f.Function), list.Without(others, []string{f.ShortName})
		}
	}
	return functions, err
}
