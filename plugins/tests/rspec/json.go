package rspec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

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

func readJSON(text string) (*sdk.Run, error) {
	objects, err := runlog.Objects(text, `"examples"`)
	if err != nil {
		return nil, err
	}
	var run runlog.Run
	for _, object := range objects {
		if !runlog.Has(object, `"full_description"`, `"example_count"`) {
			continue
		}
		run.Finished = true
		var r report
		if err := json.Unmarshal([]byte(object), &r); err != nil {
			run.Fault(sdk.CutOff, fmt.Sprintf("RSpec's JSON is cut off or malformed: %v", err))
			continue
		}
		run.Add(r.run())
	}
	if !run.Finished {
		return nil, nil
	}
	return run.Done(), nil
}

func (r report) run() *sdk.Run {
	var run runlog.Run
	numberOneLiners(r.Examples)
	for _, e := range r.Examples {
		run.Count(e.test())
	}
	switch {
	case r.Summary == nil:
		run.Fault(sdk.CutOff, "RSpec's JSON has no summary")
		return run.Done()
	case r.Summary.Errors > 0:
		outsideError(&run, runlog.Head(strings.Join(r.Messages, "\n"), 10))
	case r.Summary.Failures > 0 && run.Failed == 0:
		run.Fault(sdk.Crash, "the report declares a failure, but none of its examples has one")
	case r.Summary.Examples > len(r.Examples):
		run.Fault(sdk.CutOff, fmt.Sprintf("the report declares %d examples, but lists %d", r.Summary.Examples, len(r.Examples)))
	}
	run.Duration = time.Duration(r.Summary.Duration * float64(time.Second))
	return run.Done()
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
