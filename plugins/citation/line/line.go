// Package line reads a citation from a line of text.
package line

import (
	"context"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/cite"
	"github.com/verdict/verdict/sdk"
)

// Plugin also reads what is listed beneath the line, and "Criteria 1 and 2" or "Criteria 1-3".
var Plugin = &sdk.Pattern{
	Name: "line",
	Doc:  `a line, such as "Criterion 2: TestNegative"`,
	Kind: sdk.Citation,
	Find: find,
}

const name, numbers = `(?:(?i:(?:acceptance )?criteri(?:on|a))|AC)[ #-]*`, `(\d{1,4}(?:(?:,? and |, ?| & |[-–])\d{1,4})*)\b`

// Within a sentence a label needs its colon.
var label = scan.Regexp(`(?m)^[ \t*-]*` + name + numbers + `[ *]*[:.=)—–→-]*|\b` + name + numbers + `\**:`)

func labelsIn(b *sdk.Block) [][]int {
	isNamed := scan.Holds(b.Text, "riteri", "RITERI", "AC")
	if !isNamed || !strings.ContainsAny(b.Text, "0123456789") {
		return nil
	}
	return label().FindAllStringSubmatchIndex(b.Text, -1)
}

func find(_ context.Context, report *sdk.Report) (matches []sdk.Match, err error) {
	for i := range report.Blocks {
		b := &report.Blocks[i]
		labels := labelsIn(b)
		for n, at := range labels {
			end := len(b.Text)
			if n+1 < len(labels) {
				end = labels[n+1][0]
			}
			words, _, _ := strings.Cut(cite.Words(b, at[1], end), "\n")
			if n+1 == len(labels) {
				words += cite.Beneath(report, i, func(below *sdk.Block) bool { return labelsIn(below) != nil })
			}
			start, stop := max(at[2], at[4]), max(at[3], at[5])
			for _, number := range numbersIn(b.Text[start:stop]) {
				matches = append(matches, sdk.Match{Block: i, Start: start, End: stop, Value: strconv.Itoa(number), Text: words})
			}
		}
	}
	return matches, nil
}

// numbersIn spells out "1, 3-5".
func numbersIn(list string) (numbers []int) {
	const longestRange = 50
	for part := range strings.FieldsSeq(strings.NewReplacer(",", " ", "and", " ", "&", " ", "–", "-").Replace(list)) {
		from, to, _ := strings.Cut(part, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		for n := first; n <= min(max(first, last), first+longestRange); n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
