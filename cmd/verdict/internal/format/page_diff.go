package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// badge shows a line's status by a sign and a word, and not by colour alone.
type badge struct {
	Status              result.LineStatus
	Sign, Word, Meaning string
}

func badges() []badge {
	return []badge{
		{result.LineNoticed, "✓", "noticed", "a test fails when the line is altered"},
		{result.LineUnnoticed, "!", "unnoticed", "tests run the line, and pass when it is altered"},
		{result.LineNotRun, "✗", "not run", "no test runs the line"},
		{result.LineUnchecked, "?", "unchecked", "verdict did not find out"},
	}
}

// tally counts the shown lines of one status.
type tally struct {
	badge
	Lines int
}

type pageDiff struct {
	some[pageFile]
	Legend []badge // empty if no line has a status
}

type pageFile struct {
	result.FileDiff
	Rows    [][]pageRow // by section
	Tallies []tally
}

type pageRow struct {
	result.DiffLine
	Badge    *badge
	Note     string // on the last changed line of a range
	Problems []result.Reason
}

// annotatedDiff puts each range's status, and each reason and warning, beside its lines.
func annotatedDiff(j *result.Judgement) (d pageDiff) {
	ranges := map[string][]result.Lines{}
	if j.Proof != nil {
		for _, r := range j.Proof.Lines {
			ranges[r.File], d.Legend = append(ranges[r.File], r), badges()
		}
	}
	problems := slices.Concat(first(j.Reasons, mostItems).Items, first(j.Warnings, mostItems).Items)
	problems = slices.DeleteFunc(problems, func(r result.Reason) bool { // the ranges say the same
		return r.Code == codes.LineUnnoticed.String() || r.Code == codes.LineNotRun.String()
	})
	files := first(j.Diff, mostFiles)
	for _, f := range files.Items {
		d.Items = append(d.Items, annotatedFile(f, ranges[f.Path], problems))
	}
	d.More = files.More
	return d
}

func annotatedFile(f result.FileDiff, ranges []result.Lines, problems []result.Reason) pageFile {
	file := pageFile{FileDiff: f}
	var added []*pageRow
	for _, section := range f.Sections {
		rows := make([]pageRow, len(section))
		for i, line := range section {
			rows[i].DiffLine = line
			for _, p := range problems {
				if p.File == f.Path && p.Line == line.New && line.New > 0 {
					p.Message = strings.TrimPrefix(p.Message, fmt.Sprintf("%s:%d: ", p.File, p.Line))
					rows[i].Problems = append(rows[i].Problems, p)
				}
			}
			if line.Old == 0 {
				added = append(added, &rows[i])
			}
		}
		file.Rows = append(file.Rows, rows)
	}
	for _, b := range badges() {
		lines := 0
		for _, r := range ranges {
			if r.Status == b.Status {
				lines += markRange(added, r, b)
			}
		}
		if lines > 0 {
			file.Tallies = append(file.Tallies, tally{b, lines})
		}
	}
	return file
}

// markRange gives a status to the rows in a range, and counts them.
func markRange(rows []*pageRow, r result.Lines, b badge) (marked int) {
	var last *pageRow
	for _, row := range rows {
		holdsCode := strings.Trim(row.Text, " \t()[]{},;") != ""
		if holdsCode && r.Line <= row.New && row.New <= r.EndLine {
			row.Badge, last = &b, row
			marked++
		}
	}
	if last != nil {
		last.Note = rangeNote(r)
	}
	return marked
}

// rangeNote says what the status does not: the test, or the detail.
func rangeNote(r result.Lines) string {
	const longest = 300
	lines := fmt.Sprintf("Line %d: ", r.Line)
	if r.EndLine > r.Line {
		lines = fmt.Sprintf("Lines %d-%d: ", r.Line, r.EndLine)
	}
	switch {
	case r.Status == result.LineNoticed && r.Test != "":
		return lines + "checked by " + fitWidth(r.Test, longest)
	case r.Status == result.LineUnnoticed && r.Detail != "":
		return lines + "no test fails when " + fitWidth(r.Detail, longest)
	case r.Detail != "":
		return lines + fitWidth(r.Detail, longest)
	}
	return ""
}
