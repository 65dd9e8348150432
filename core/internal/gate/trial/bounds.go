package trial

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/verdict/verdict/core/result"
)

// A trial may use this much, and this many times what the suite needs in the workspace.
const (
	spareTime    = 10 * time.Second
	spareJobTime = 2 * time.Second
	spareMemory  = 1 << 30
	timesUsual   = 4
)

// Bounded stops a trial that takes far more time or memory than its suite usually does.
type Bounded struct {
	Next Runner

	// inCopy holds what a suite needs in the copy, once that has been measured.
	inCopy map[string]Usual
}

// Run implements Runner. The copy may have to build what the workspace had built already. So the first
// time that a suite is stopped, it is measured there on the round's own files, and tried again.
func (b *Bounded) Run(ctx context.Context, spec Spec) (Result, error) {
	if spec.Usual.Time == 0 {
		return b.Next.Run(ctx, spec)
	}
	if spec.Jobs != nil && len(spec.Jobs[0].Alter) > 0 { // its usual time was measured in the copy, with all built
		spec = within(spec, Usual{})
		spec.Timeout -= spareTime - spareJobTime
		return b.Next.Run(ctx, spec)
	}
	budget := &Budget{Next: b.Next, Left: cmp.Or(spec.Timeout, math.MaxInt64)}
	began := budget.Left
	inCopy, isMeasured := b.inCopy[spec.Suite.Name]
	r, err := budget.Run(ctx, within(spec, inCopy))
	// Tests that wait for a server would wait on any files.
	if err != nil || !r.HasError(result.RunTimeout) || isMeasured || r.CutOff {
		return r, err
	}
	control := spec
	control.Stage, control.Edits = "control", nil
	if r, err = budget.Run(ctx, control); err == nil && len(spec.Edits) > 0 && !r.HasError(result.RunTimeout) {
		inCopy = Usual{Time: r.Took, Memory: r.Run.Memory}
		r, err = budget.Run(ctx, within(spec, inCopy))
	}
	if b.inCopy == nil {
		b.inCopy = map[string]Usual{}
	}
	b.inCopy[spec.Suite.Name], r.Took = inCopy, began-budget.Left
	return r, err
}

func within(spec Spec, inCopy Usual) Spec {
	spec.Timeout = spareTime + max(timesUsual*spec.Usual.Time, inCopy.Time)
	spec.Memory = spareMemory + max(timesUsual*spec.Usual.Memory, inCopy.Memory)
	return spec
}

// Budget shares out a time among trials. It counts what they say that they took,
// so that trials which are remembered use it up as they did at first.
type Budget struct {
	Next Runner
	Left time.Duration
}

// Run implements Runner.
func (b *Budget) Run(ctx context.Context, spec Spec) (Result, error) {
	spec.Timeout = max(min(cmp.Or(spec.Timeout, b.Left), b.Left), time.Millisecond)
	r, err := b.Next.Run(ctx, spec)
	b.Left -= r.Took
	return r, err
}
