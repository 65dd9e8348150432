package experiment

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// probed is the round's tree with a probe in each changed statement and function.
type probed struct {
	files  []tree.File
	probes []probe  // a probe's place here is not its number
	others []string // the changed files of source that could not be probed
}

// probe is one that was inserted.
type probe struct {
	sdk.Probe
	number   int
	file     *project.File
	function *sdk.Function // the changed one that it is in, if any
	lines    []int         // the changed ones that a statement stands for
}

// insertProbes asks each language for its probes, and keeps those on the change. With no lines, it keeps those of functions.
func (s search) insertProbes(withLines bool) (all probed, err error) {
	first := 1
	moved := list.Where(s.Change.Functions, change.Function.IsSame)
	for i := range s.Change.Files {
		f := &s.Change.Files[i]
		isChangedSource := f.IsWork && f.InSource && f.Role == sdk.SourceRole
		if !isChangedSource || f.New == nil {
			continue
		}
		var offered []sdk.Probe
		if f.Language != nil && f.Language.Probes != nil && f.New.Outline != nil {
			if offered, err = f.Language.Probes(s.ctx, &sdk.ProbeRequest{Path: f.Path, Text: f.New.Text, First: first, Folder: s.ProbeFolder}); err != nil {
				return all, err
			}
		}
		if len(offered) == 0 {
			all.others = append(all.others, f.Path)
			continue
		}
		kept := onChange(f, offered, first, list.Where(s.functions, func(function change.Function) bool { return function.File == f }))
		hasLines := withLines && !isGenerated(f.New.Text)
		kept = list.Where(kept, func(p probe) bool {
			isOnlyMoved := slices.ContainsFunc(moved, func(m change.Function) bool { return m.File == f && compare.Contains(m.New.Span, p.Span) })
			return p.Kind != sdk.StatementProbe || (hasLines && !isOnlyMoved)
		})
		all.files = append(all.files, tree.File{Path: f.Path, Blob: f.Blobs.New, Text: new(withInserts(f.New.Text, kept))})
		all.probes, first = append(all.probes, kept...), first+len(offered)
	}
	return all, nil
}

// onChange returns the probes of the file, of its changed functions, and of its changed lines. A line belongs to the
// statement that starts last before its end, or to the first of those that start on it:
// "if (a) return b" is the condition's, and a later line of "run(() => {" is that of the statement on it.
func onChange(f *project.File, offered []sdk.Probe, first int, functions []change.Function) (kept []probe) {
	lineAt := lineFinder(f.New.Text)
	isChanged, owners := addedLines(f), map[int]int{}
	for i, p := range offered {
		start := lineAt(p.Span.Start)
		for line := start; p.Kind == sdk.StatementProbe && line <= lineAt(p.Span.End); line++ {
			owner, isOwned := owners[line]
			rival := offered[owner].Span.Start
			isInner := start > lineAt(rival) || (start == lineAt(rival) && p.Span.Start < rival)
			if isChanged[line] && (!isOwned || isInner) {
				owners[line] = i
			}
		}
	}
	lines := map[int][]int{}
	for line, owner := range owners {
		lines[owner] = append(lines[owner], line)
	}
	for i, offer := range offered {
		p := probe{Probe: offer, number: first + i, file: f, lines: slices.Sorted(slices.Values(lines[i]))}
		for _, function := range functions {
			if compare.Contains(function.New.Span, p.Span) && p.Kind != sdk.FileProbe {
				p.function = function.New
			}
		}
		if p.Kind == sdk.FileProbe || len(p.lines) > 0 || (p.Kind == sdk.FunctionProbe && p.function != nil) {
			kept = append(kept, p)
		}
	}
	return kept
}

// isGenerated recognises a file that says so near its top, and a bundle by its long lines.
func isGenerated(content string) bool {
	const top, longestByHand = 1000, 1000
	for line := range strings.Lines(content) {
		if len(line) > longestByHand && strings.Count(line, ";") > 1 {
			return true
		}
	}
	head := content[:min(len(content), top)]
	return strings.Contains(head, "DO NOT EDIT") || strings.Contains(head, "@generated")
}

// addedLines leaves out those that hold no more than comments, strings and brackets, and those that were only indented or moved within their hunk.
func addedLines(f *project.File) map[int]bool {
	added := map[int]bool{}
	old, now := linesWithout(project.TextOf(f.Old), compare.OutlineOf(f.Old).Comments), linesWithout(f.New.Text, f.New.Outline.Comments)
	bare := linesWithout(f.New.Text, slices.Concat(f.New.Outline.Comments, f.New.Outline.Strings))
	for _, h := range f.Hunks {
		gone := map[string]int{}
		for _, code := range old[min(h.OldLine-1, len(old)):min(h.OldLine-1+h.OldLines, len(old))] {
			gone[code]++
		}
		for line := h.NewLine; line < h.NewLine+h.NewLines && line <= len(now); line++ {
			code := now[line-1]
			gone[code]--
			added[line] = gone[code] < 0 && strings.Trim(bare[line-1], "()[]{},;+") != ""
		}
	}
	return added
}

// linesWithout returns each line without these parts, and without spaces.
func linesWithout(content string, parts []sdk.Span) []string {
	return list.Map(compare.Blanked(content, parts), func(line string) string { return strings.Join(strings.Fields(line), "") })
}

// lineFinder returns a function that gives the line of an offset.
func lineFinder(text string) func(offset int) int {
	var ends []int
	for i := range len(text) {
		if text[i] == '\n' {
			ends = append(ends, i)
		}
	}
	return func(offset int) int {
		before, _ := slices.BinarySearch(ends, offset)
		return before + 1
	}
}

func withInserts(text string, probes []probe) string {
	var parts []replacement
	for _, insert := range list.FlatMap(probes, func(p probe) []sdk.Insert { return p.Inserts }) {
		parts = append(parts, replacement{sdk.Span{Start: insert.At, End: insert.At}, insert.Text})
	}
	return replaced(text, parts)
}
