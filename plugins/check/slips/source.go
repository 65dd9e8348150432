package slips

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// source is a changed file of source whose outline is known.
type source struct {
	sdk.ChangedFile
	language
	old, now       string // the code alone, at the offsets that it has in the text
	added, removed []change.Line
}

func sourcesOf(c *sdk.Change) (files []*source) {
	for _, f := range c.Files {
		isFollowed := (f.Old == nil || f.Old.Outline != nil) && (f.New == nil || f.New.Outline != nil)
		if f.Role == sdk.SourceRole && isFollowed && !isForeign(f) {
			files = append(files, &source{f, languages[f.Ecosystem], change.Bare(f.Old), change.Bare(f.New), change.Added(f), change.Removed(f)})
		}
	}
	return files
}

// isForeign recognises a file that a tool wrote or that was copied in: by its folder, its first lines, or the length of its lines.
func isForeign(f sdk.ChangedFile) bool {
	const head, longestAverage = 500, 200 // bytes
	text := cmp.Or(f.New, f.Old, new(sdk.Version)).Text
	isMinified := len(text) > longestAverage*(strings.Count(text, "\n")+5)
	return isMinified || expression(`(?:^|/)(?:dist|_?vendor|third_party)/`).MatchString(f.Path) ||
		expression(`DO NOT EDIT|@generated|(?i:auto-?generated)`).MatchString(text[:min(len(text), head)])
}

// lineAbove returns the last line of code before the one that holds an offset.
func (f *source) lineAbove(offset int) string {
	above := strings.TrimRight(f.now[:strings.LastIndexByte(f.now[:offset], '\n')+1], " \t\r\n")
	return above[strings.LastIndexByte(above, '\n')+1:]
}

// match is a place in the new version of a file.
type match struct {
	*source
	sdk.Span
}

// newMatches finds a pattern on the added lines, at most once on each. As many as the change
// also removed are taken to have moved, or to be on an edited line.
func newMatches(files []*source, pattern func(language) string) (found []match) {
	moved, edited := map[string]int{}, map[*source]int{}
	for _, f := range files {
		for _, span := range matchesOn(f.old, f.removed, pattern(f.language)) {
			moved[lineAround(f.old, span)]++
			edited[f]++
		}
	}
	for _, f := range files {
		for _, span := range matchesOn(f.now, f.added, pattern(f.language)) {
			if line := lineAround(f.now, span); moved[line] > 0 {
				moved[line]--
				edited[f]--
			} else {
				found = append(found, match{f, span})
			}
		}
	}
	return slices.DeleteFunc(found, func(m match) bool {
		edited[m.source]--
		return edited[m.source] >= 0
	})
}

// matchesOn searches only around the lines, since a file may be far larger than its change.
func matchesOn(code string, lines []change.Line, pattern string) (spans []sdk.Span) {
	const reach = 200 // bytes
	for rest := lines; len(rest) > 0 && pattern != ""; {
		n := 1
		for n < len(rest) && rest[n].Span.Start-rest[n-1].Span.End < 2*reach {
			n++
		}
		near := wholeLines(code, sdk.Span{Start: max(rest[0].Span.Start-reach, 0), End: min(rest[n-1].Span.End+reach, len(code))})
		for _, at := range expression(pattern).FindAllStringIndex(code[near.Start:near.End], -1) {
			span := sdk.Span{Start: near.Start + at[0], End: near.Start + at[1]}
			isOnNewLine := len(spans) == 0 || wholeLines(code, spans[len(spans)-1]).End < span.Start
			if isOnNewLine && change.Touches(rest[:n], span) {
				spans = append(spans, span)
			}
		}
		rest = rest[n:]
	}
	return spans
}

// wholeLines widens a span to the lines that it is on.
func wholeLines(code string, span sdk.Span) sdk.Span {
	rest, _, _ := strings.Cut(code[span.End:], "\n")
	return sdk.Span{Start: strings.LastIndexByte(code[:span.Start], '\n') + 1, End: span.End + len(rest)}
}

func lineAround(code string, span sdk.Span) string {
	span = wholeLines(code, span)
	return strings.Join(strings.Fields(code[span.Start:span.End]), "")
}

// isExplained reports whether a comment is on the match's lines, or ends on the line above.
func (m match) isExplained() bool {
	lines := wholeLines(m.now, m.Span)
	return slices.ContainsFunc(m.New.Outline.Comments, func(c sdk.Span) bool { return c.Start < lines.End && c.End >= lines.Start-len("\r\n") })
}

// function returns the one that the match is in, or a zero value.
func (m match) function() sdk.Function {
	for _, f := range m.New.Outline.Functions {
		if change.Covers(f.Span, m.Span) {
			return f
		}
	}
	return sdk.Function{}
}

// before returns the code that leads up to the match on its line.
func (m match) before() string { return m.now[wholeLines(m.now, m.Span).Start:m.Start] }

// text returns the words of the match, without a bracket that it opens.
func (m match) text() string { return strings.Trim(m.now[m.Start:m.End], " \t(,") }

func (m match) note(code, message, fix string) sdk.Note {
	return sdk.Note{Code: code, Message: message, Fix: fix, File: m.Path, Line: change.LineAt(m.New, m.Start)}
}
