package ladder

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// longestCitation bounds what is kept of the words for one criterion.
const longestCitation = 2000

// readCitations gives each criterion all that the best rung to cite it has found.
// One in code counts, since agents often fence a form that they were asked to keep to.
func readCitations(reading *result.Reading, all []*candidate) {
	byNumber := map[int][]*candidate{}
	for _, c := range all {
		switch number, err := strconv.Atoi(c.Value); {
		case c.block.Quoted:
			c.drop("quoted")
		case c.block.Aside:
			c.drop("not part of the answer")
		case err != nil || number < 1:
			c.drop("not a criterion's number")
		default:
			byNumber[number] = append(byNumber[number], c)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		best := slices.MinFunc(byNumber[number], func(a, b *candidate) int { return a.rung - b.rung })
		var parts []string
		for _, c := range byNumber[number] {
			if c.rung > best.rung {
				c.lose("a better rung cites it")
				continue
			}
			words := strings.Trim(c.Text, " ;")
			c.fate, c.detail, parts = result.Won, "criterion "+c.Value+": "+words, append(parts, words)
		}
		words := text.Clip(strings.Join(slices.Compact(parts), "; "), longestCitation)
		reading.Citations = append(reading.Citations, result.Citation{Criterion: number, Text: words, Plugin: best.plugin, Line: best.line})
	}
}
