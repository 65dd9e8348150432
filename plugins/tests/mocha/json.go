package mocha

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
	Stats struct {
		Tests, Passes, Pending, Failures uint32
		Duration                         float64
	}
	Passes, Pending, Failures []struct {
		FullTitle, File string
		Err             struct{ Message, Stack string }
	}
}

// readJSON adds up the reports of the json reporter, or returns nil.
func readJSON(text string) (*sdk.Run, error) {
	objects, err := runlog.Objects(text, `"passes"`)
	if err != nil {
		return nil, err
	}
	var run runlog.Run
	for _, object := range objects {
		if !strings.Contains(object, `"stats"`) {
			continue
		}
		run.Finished = true
		var r report
		if err := json.NewDecoder(strings.NewReader(object)).Decode(&r); err != nil {
			run.Fault(sdk.CutOff, fmt.Sprintf("mocha's JSON report is cut off or malformed: %v", err))
			continue
		}
		r.addTo(&run)
	}
	if !run.Finished {
		return nil, nil
	}
	return run.Done(), nil
}

func (r *report) addTo(run *runlog.Run) {
	for _, t := range r.Passes {
		run.List(sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File, Status: sdk.Passed})
	}
	for _, t := range r.Pending {
		run.List(sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File, Status: sdk.Skipped})
	}
	for _, t := range r.Failures {
		fail(run, sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File}, cmp.Or(t.Err.Stack, t.Err.Message))
	}
	passed, failed, pending := int(r.Stats.Passes), int(r.Stats.Failures), int(r.Stats.Pending)
	run.Passed += passed
	run.Failed += failed
	run.Skipped += pending
	run.Duration += time.Duration(r.Stats.Duration * float64(time.Millisecond))
	if ran := passed + failed + pending; ran < int(r.Stats.Tests) {
		run.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", ran, r.Stats.Tests))
	}
}
