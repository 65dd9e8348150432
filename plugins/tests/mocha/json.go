package mocha

import (
	"cmp"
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

func (r *report) read(run *runlog.Run) {
	for _, t := range r.Passes {
		run.List(sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File, Status: sdk.Passed})
	}
	for _, t := range r.Pending {
		run.List(sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File, Status: sdk.Skipped})
	}
	for _, t := range r.Failures {
		fail(run, sdk.Test{Suite: t.File, Name: t.FullTitle, File: t.File}, cmp.Or(t.Err.Stack, t.Err.Message))
	}
	run.Sum(int(r.Stats.Passes), int(r.Stats.Failures), int(r.Stats.Pending))
	run.Expect(run.Ran(), int(r.Stats.Tests))
	run.Duration = time.Duration(r.Stats.Duration * float64(time.Millisecond))
}
