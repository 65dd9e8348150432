package gate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read/asked"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// scope sets the work beside the limits that the flags and the task's words give it.
func (x Examined) scope(ctx context.Context, work []tree.Change) (s rules.Scope, err error) {
	limits := asked.Limits(x.Task, x.pathsCalled)
	s.IsLimited = len(limits)+len(x.Terms.Only)+len(x.Terms.Except) > 0
	// A prompt does not limit what earlier turns left unapproved.
	sincePrompt := work
	if len(limits) > 0 && x.PromptTree != "" {
		if sincePrompt, err = x.work.Diff(ctx, x.PromptTree, x.tested.tree); err != nil {
			return s, err
		}
	}
	guarded := map[string][]string{}
	for _, glob := range x.Terms.Except {
		guarded[glob] = x.pathsCalled(glob)
	}
	for _, c := range work {
		if flag := x.flagAgainst(c.Path, guarded); flag != "" {
			s.Breaches = append(s.Breaches, rules.Breach{Path: c.Path, Limit: flag, Stated: true})
		} else if words := x.wordsAgainst(c.Path, limits); words != "" && slices.ContainsFunc(sincePrompt, func(now tree.Change) bool { return now.Path == c.Path }) {
			s.Breaches = append(s.Breaches, rules.Breach{Path: c.Path, Limit: fmt.Sprintf("%q", words)})
		}
	}
	s.Untouched, err = x.untouched(ctx)
	return s, err
}

// flagAgainst returns the flag that forbids a change to a file, or "".
// guarded has the paths that each --except names, since one that is not at the root would otherwise guard nothing.
func (x Examined) flagAgainst(file string, guarded map[string][]string) string {
	// As in .gitignore, a wildcard with no folder holds in every folder.
	covers := func(glob string) bool {
		isOfAnyFolder := !strings.Contains(glob, "/") && strings.ContainsAny(glob, "*?")
		return path.Clean(glob) == "." || project.Matches([]string{glob}, file) || (isOfAnyFolder && project.Matches([]string{"**/" + glob}, file))
	}
	guards := func(glob string) bool { return covers(glob) || isUnder(guarded[glob], file) }
	if i := slices.IndexFunc(x.Terms.Except, guards); i >= 0 {
		return "--except " + x.Terms.Except[i]
	}
	if len(x.Terms.Only) > 0 && !slices.ContainsFunc(x.Terms.Only, covers) {
		return "--only " + strings.Join(x.Terms.Only, " --only ")
	}
	return ""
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
		isNamed := isUnder(l.Paths, file)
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

func isUnder(places []string, file string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(file+"/", place+"/") })
}

// altersTests reports whether the change to a file does more to the tests than add some.
func (x Examined) altersTests(file string) bool {
	return slices.ContainsFunc(x.set.TestEdits, func(e change.TestEdit) bool {
		losesLines := slices.ContainsFunc(e.File.Hunks, func(h sdk.Hunk) bool { return h.OldLines > 0 })
		return e.File.Path == file && e.File.TestRole == sdk.TestRole && (len(e.Stale) > 0 || (e.Beside && losesLines))
	})
}

// pathsCalled returns the file or folder that a word names from the root, or else those that end in it. The change may have deleted them.
func (x Examined) pathsCalled(word string) (paths []string) {
	word = path.Clean(strings.TrimPrefix(word, "@"))
	files := slices.Concat(x.set.Layout.Under(""), tree.Paths(x.tested.changes))
	for _, file := range files {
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
func (x Examined) untouched(ctx context.Context) (functions []rules.Function, err error) {
	changed := slices.Clone(x.set.Names.Removed)
	for _, f := range x.set.Functions {
		changed = append(changed, f.Name())
	}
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
	for file, content := range x.set.Layout.Texts(sdk.SourceRole, func(content string) bool { return compare.Mentions(content, others) }) {
		f := project.File{ChangedFile: sdk.ChangedFile{Path: file}, Language: x.set.Layout.Language(file)}
		v, err := f.Version(ctx, content)
		if err != nil {
			return nil, err
		} else if v.Outline == nil {
			continue
		}
		for _, function := range v.Outline.Functions {
			name := compare.ShortName(&function)
			if slices.Contains(others, name) && !compare.Mentions(compare.Code(v, function.Body), changed) {
				functions = append(functions, rules.Function{Function: result.Function{Name: function.Name, File: file, Line: compare.Line(v, function.Span.Start)}})
				others = slices.DeleteFunc(others, func(other string) bool { return other == name })
			}
		}
	}
	return functions, nil
}
