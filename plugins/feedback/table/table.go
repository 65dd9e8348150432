// Package table reads severities in tables.
package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin knows three kinds of table: a row per finding, a row per field of one
// finding, and counts.
var Plugin = &sdk.Pattern{
	Name: "table",
	Doc:  `a row with a Severity column, and tables of totals`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	// A row is read at its first cell, from which its matches count blocks. So the row itself is -1.
	if i == 0 || report.Blocks[i-1].Kind != sdk.Row || report.Blocks[i].Kind != sdk.Cell {
		return nil
	}
	end := i
	for end < len(report.Blocks) && report.Blocks[end].Kind == sdk.Cell {
		end++
	}
	return readRow(report.Blocks[i:end], report.Blocks[i-1].Parent == i-2)
}

func readRow(cells []sdk.Block, first bool) []sdk.Match {
	// A row of a table of one finding's fields: "| Severity | High |". That may be its header.
	if len(cells) == 2 {
		label, value := cells[0].Text, cells[1].Text
		if first && severity.AttributeOf(cells[0].Label) == severity.Named && severity.Only(cells[1].Label) != "" {
			label, value = cells[0].Label, cells[1].Label
		}
		if severity.AttributeOf(label) >= severity.Priority && severity.Of(value) != "" {
			return []sdk.Match{{Block: -1, Label: label, Value: severity.Of(value), Scope: sdk.ScopeParent}}
		}
	}
	if totals := readTotals(cells); totals != nil {
		return totals
	}
	var best []sdk.Match
	if i := slices.IndexFunc(cells, isVerdict); i >= 0 {
		best = []sdk.Match{{Block: i, End: len(cells[i].Text), Value: severity.Critical, Scope: sdk.ScopeSection, Text: "+"}}
	}
	lists, rank := listsFindings(cells), severity.Unrelated
	for i := range cells {
		if m, kind := readCell(&cells[i], i, lists); m.Value != "" && kind > rank {
			best, rank = []sdk.Match{m}, kind
		}
	}
	return best
}

func listsFindings(cells []sdk.Block) bool {
	return slices.ContainsFunc(cells, func(c sdk.Block) bool { return namesFinding(c.Label) }) ||
		hasColumn(cells, "file", "location", "where", "line") && hasColumn(cells, "title", "description", "summary", "what", "message", "detail", "details")
}

// readCell reads the severity in column i, and says how telling that column is.
// Unless the table lists findings, only a column for severities or one without a name counts.
func readCell(cell *sdk.Block, i int, lists bool) (sdk.Match, severity.Attribute) {
	m := sdk.Match{Block: i, End: len(cell.Text), Label: cell.Label, Scope: sdk.ScopeParent}
	kind := severity.AttributeOf(cell.Label)
	mayBeColour := kind == severity.Proxy || cell.Label == "" || i == 0
	switch {
	case kind == severity.Named:
		m.Value = cmp.Or(severity.Of(cell.Text), severity.OfEmoji(cell.Emoji))
	case lists && kind == severity.Priority:
		m.Value = cmp.Or(severity.Only(cell.Text), severity.OfEmoji(cell.Emoji))
	case lists && cell.Text == "" && mayBeColour:
		m.Value = severity.OfColour(cell.Emoji)
	case lists && (kind == severity.Proxy || isVerdict(*cell)), cell.Label == "" && i < 3:
		m.Value = severity.Only(cell.Text)
	case lists && (i == 0 || namesFinding(cell.Label)):
		if tag, ok := severity.Tag(&sdk.Block{Kind: sdk.Heading, Text: cell.Text}); ok && tag.Start < tag.End {
			m.Value, m.End = tag.Value, tag.End
		}
	}
	if kind == severity.Proxy && !severity.IsOwn(cell.Text) {
		m.End, m.Label = 0, "" // "Impact: high" only implies a severity
	}
	return m, max(kind, severity.Proxy)
}

func hasColumn(cells []sdk.Block, names ...string) bool {
	return slices.ContainsFunc(cells, func(c sdk.Block) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(c.Label, name) })
	})
}

// isVerdict reports whether a cell gives "critical" as the result of a check.
func isVerdict(cell sdk.Block) bool {
	return hasColumn([]sdk.Block{cell}, "status", "result", "verdict", "assessment") && severity.Only(cell.Text) == severity.Critical
}

// readTotals reads a row of counts. The severities are in its first cell or in the header.
func readTotals(cells []sdk.Block) []sdk.Match {
	var matches []sdk.Match
	for i, cell := range cells {
		if n := count(cell.Text); n >= 0 && severity.Only(cell.Label) != "" {
			matches = append(matches, total(i, &cell, severity.Only(cell.Label), n))
		}
	}
	level := severity.Only(cells[0].Text)
	if level == "" && severity.AttributeOf(cells[0].Label) == severity.Named {
		level = severity.OfEmoji(cells[0].Emoji)
	}
	if matches != nil || level == "" {
		return matches
	}
	if n := countOpen(cells); n >= 0 {
		return []sdk.Match{total(0, &cells[0], level, n)}
	}
	return nil
}

// countOpen returns how many findings a row counts as open after its first cell, or -1.
func countOpen(cells []sdk.Block) int {
	n, fixed := -1, 0
	for i, cell := range cells[1:] {
		label := strings.ToLower(cell.Label)
		isNumbering := label == "id" || label == "line" || label == "#" && len(cells) > 2
		switch number := count(cell.Text); {
		case number < 0:
		case slices.Contains([]string{"open", "remaining", "unresolved", "after"}, label):
			return number
		case label == "fixed", label == "resolved":
			fixed = number
		case n >= 0:
		case label == "count", i == 0 && (!isNumbering || number == 0):
			n = number
		}
	}
	if n < 0 {
		return -1
	}
	return max(n-fixed, 0)
}

func total(i int, cell *sdk.Block, level string, n int) sdk.Match {
	return sdk.Match{Block: i, End: len(cell.Text), Value: level, Scope: sdk.ScopeSection, Text: strconv.Itoa(n)}
}

// count reads "3", "3 (all new)" or "3 issues"; anything else is -1.
func count(text string) int {
	digits, rest, _ := strings.Cut(text, " ")
	if digits == "" || !ascii.IsDigit(digits[0]) {
		return -1
	}
	if n, err := strconv.Atoi(digits); err == nil && (rest == "" || rest[0] == '(' || namesFinding(rest)) {
		return n
	}
	return -1
}

// namesFinding reports whether a column holds the findings themselves.
func namesFinding(label string) bool {
	return len(label) <= 32 && scan.Holds(strings.ToLower(label), "issue", "finding", "problem", "concern", "vulnerabilit", "bug", "defect", "gap", "comment", "问题", "問題", "이슈", "문제")
}
