package rspec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
)

// numberOneLiners describes each example that has no description by its place among
// its group's others, as in "Cart example 2". RSpec words a description from the matcher,
// but only if the example gets that far, so mending the code would rename the test.
func numberOneLiners(examples []example) {
	var oneLiners []*example
	for i, e := range examples {
		if runlog.Starts(e.Own, "is expected to ", "is expected not to ", "example at ./") {
			oneLiners = append(oneLiners, &examples[i])
		}
	}
	slices.SortStableFunc(oneLiners, func(a, b *example) int { return slices.Compare(position(a.ID), position(b.ID)) })
	count := map[[2]string]int{}
	for _, e := range oneLiners {
		group := strings.TrimSpace(strings.TrimSuffix(e.Description, e.Own))
		key := [2]string{fileOf(e.ID), group}
		count[key]++
		e.Description = fmt.Sprintf("%s example %d", group, count[key])
	}
}

// position reads the numbers of "./spec/a_spec.rb[1:2]", which do not depend on the order of the run.
func position(id string) (numbers []int) {
	for part := range strings.SplitSeq(id[strings.LastIndexByte(id, '[')+1:], ":") {
		n, _, _ := runlog.Number(part)
		numbers = append(numbers, n)
	}
	return numbers
}
