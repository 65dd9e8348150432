package rspec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

type report struct {
	Messages []string
	Examples []example
	Summary  *struct {
		Duration float64
		Examples int `json:"example_count"`
		Failures int `json:"failure_count"`
		Errors   int `json:"errors_outside_of_examples_count"`
	}
}

type example struct {
	ID, Status  string
	Own         string `json:"description"` // the end of Description, after its groups'
	Description string `json:"full_description"`
	File        string `json:"file_path"`
	Line        int    `json:"line_number"`
	Exception   struct {
		Class, Message string
		Backtrace      []string
	}
}

func (r *report) read(run *runlog.Run) {
	numberOneLiners(r.Examples)
	for _, e := range r.Examples {
		run.Count(e.test())
	}
	if r.Summary == nil {
		run.Fault(sdk.CutOff, "RSpec's JSON has no summary")
		return
	}
	if r.Summary.Errors > 0 {
		outsideError(run, runlog.Head(strings.Join(r.Messages, "\n"), 10))
	}
	run.CheckTotals("the report", r.Summary.Failures > 0, r.Summary.Examples, run.Ran())
	run.Duration = time.Duration(r.Summary.Duration * float64(time.Second))
}

// test takes the suite from the id, since a shared example's file is that of its definition.
func (e example) test() sdk.Test {
	test := sdk.Test{Suite: fileOf(cmp.Or(e.ID, e.File)), Name: nameOf(e.Description), File: fileOf(e.File), Line: max(0, e.Line)}
	switch e.Status {
	case "passed":
		test.Status = sdk.Passed
	case "pending":
		test.Status = sdk.Skipped
	case "failed":
		message := e.Exception.Message
		if !strings.HasPrefix(e.Exception.Class, "RSpec::") {
			message = e.Exception.Class + ": " + message
		}
		explain(&test, message, e.Exception.Backtrace)
	default:
		test.Message = "the test never finished"
	}
	return test
}

// numberOneLiners describes each example that has no description by its place among
// its group's others, as in "Cart example 2". RSpec words a description from the matcher,
// but only if the example gets that far, so mending the code would rename the test.
func numberOneLiners(examples []example) {
	var oneLiners []*example
	for i, e := range examples {
		if scan.Starts(e.Own, "is expected to ", "is expected not to ", "example at ./") {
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
	for part := range strings.SplitSeq(scan.AfterLast(id, "["), ":") {
		numbers = append(numbers, runlog.Int(part))
	}
	return numbers
}
