package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// returnedTo names the earlier baseline or the commit that the work has taken the tree back to, or gives "".
func (x Examined) returnedTo(ctx context.Context, work []tree.Change) (string, error) {
	const mostBaselines = 20
	if x.evidence.Kind == sdk.FeatureTask { // to go back adds nothing
		return "", nil
	}
	var snapshots []string
	var begun time.Time
	if x.baseline != nil {
		baselines, err := store.List[record.Baseline](ctx, x.Local, x.id)
		if err != nil {
			return "", err
		}
		for _, e := range slices.Backward(baselines[max(len(baselines)-mostBaselines, 0):]) {
			snapshots = append(snapshots, e.Value.Tree)
		}
		begun = x.baseline.Time
	}
	sieve := x.sieve(x.tested.layout, x.tested.outputs)
	isWhole := func(e tree.Earlier) bool { return len(sieve.Unexpected(e.Other)) == 0 }
	commits := x.work.CommitsWith(ctx, work, x.base.Commit, begun)
	if i := slices.IndexFunc(commits, isWhole); i >= 0 {
		return fmt.Sprintf("commit %.8s", commits[i].ID), nil
	}
	if len(snapshots) > 1 && slices.ContainsFunc(x.work.SnapshotsWith(ctx, work, x.base.Tree, snapshots), isWhole) {
		return "an earlier baseline", nil
	}
	return "", ctx.Err()
}
