package document

import (
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// readTable reads a table's header or one of its rows. Rows between pipes are
// a table with no column headers when the delimiter line is missing.
func (s *scanner) readTable(indent int, rest string) bool {
	// What follows JSON on its line is no row, and searching it each time would be quadratic.
	if s.isMidLine() || !strings.Contains(rest, "|") || headingLevel(rest) > 0 || listMarker(rest) != "" {
		s.table = -1
		return false
	}
	if s.table < 0 {
		below := text.FirstLine(s.src[min(s.pos+len(s.peek())+1, len(s.src)):])
		headed := isDelimiterRow(strings.TrimLeft(below, "> \t"))
		if !headed && (rest[0] != '|' || strings.Count(rest, "|") < 3) {
			return false
		}
		s.closeItems(indent)
		s.table = s.add(sdk.Block{Kind: sdk.Table}, s.parent())
		s.columns = s.columns[:0]
		if headed {
			for _, cell := range splitCells(rest) {
				s.columns = append(s.columns, inline(cell).Text)
			}
			s.skipLine()
			s.skipLine()
			return true
		}
	}
	row := s.add(sdk.Block{Kind: sdk.Row}, s.table)
	for i, cell := range splitCells(rest) {
		b := inline(cell)
		b.Kind = sdk.Cell
		if i < len(s.columns) {
			b.Label = s.columns[i]
		}
		s.add(b, row)
	}
	s.skipLine()
	return true
}

func isDelimiterRow(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// splitCells splits at pipes that are neither escaped nor in inline code.
func splitCells(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	paired := strings.Count(row, "`")%2 == 0
	var cells []string
	start, code := 0, false
	for i := 0; i < len(row); i++ {
		switch row[i] {
		case '\\':
			i++
		case '`':
			code = paired && !code
		case '|':
			if !code {
				cells = append(cells, row[start:i])
				start = i + 1
			}
		}
	}
	if start < len(row) {
		cells = append(cells, row[start:])
	}
	return cells
}
