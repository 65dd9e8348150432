package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store/record"
)

// configDigest returns the digest of the config as it is on disk now. A run
// keeps the config that it loaded, so the gate would see no change by itself.
func (r *run) configDigest() string {
	path := r.options.FindConfig()
	if path == "" {
		return ""
	}
	if path != r.cfg.Path {
		return config.Digest([]byte(path))
	}
	return r.cfg.DigestOnDisk()
}

// trusted reports whether the config and the plugins' files are as at the
// baseline. If not, no answer may be read, since that would start the plugins.
func (r *run) trusted() bool {
	if r.baseline == nil {
		return true
	}
	same := r.configDigest() == r.baseline.ConfigSHA256 && maps.Equal(gate.PluginDigests(r.cfg), r.baseline.Plugins)
	if !same {
		r.doubted.Store(true)
	}
	return same
}

// open opens the round in progress, on the tree as it is now.
func (r *run) open(ctx context.Context) (*gate.Round, error) {
	cfg, g := *r.cfg, *r.gate
	cfg.SHA256 = r.configDigest()
	g.Reader = &read.Reader{Config: &cfg, Host: g.Reader.Host}
	s := r.state
	opened, err := g.Open(ctx, gate.Options{
		TaskID: r.id, Task: s.Task, Kind: s.TaskKind, Deliverables: s.Deliverables, Mode: s.Mode,
		Iteration: r.iteration, MaxIterations: r.limit, AllowTestEdits: s.AllowTestEdits, Synced: len(remote(r.agents(config.Implementer))) > 0,
	})
	if err != nil {
		return nil, err
	}
	if err := r.checkBaseline(ctx); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return opened, nil
}

// checkBaseline loads the run's baseline, and refuses another in its place: an
// agent that deletes a test and calls verdict begin would pass.
func (r *run) checkBaseline(ctx context.Context) error {
	_, baseline, err := r.gate.Find(ctx, r.id)
	if err != nil {
		return err
	}
	if baseline == nil || baseline.ID != r.state.Baseline {
		return r.errBaseline()
	}
	r.baseline = baseline
	return nil
}

func (r *run) errBaseline() error {
	return fmt.Errorf("the baseline of task %q was replaced or removed during its run, as by verdict begin or a run on another machine: check the tree, then start a new run", r.id)
}

// stillApproved reports whether an earlier PROCEED was for this tree, mode and deliverables.
func (r *run) stillApproved(ctx context.Context, passed record.Round) (bool, error) {
	if j := passed.Judgement; j.Mode != cmp.Or(r.state.Mode, r.cfg.Gate.Mode) || !slices.Equal(j.Deliverables, r.state.Deliverables) {
		return false, nil
	}
	opened, err := r.open(ctx)
	if err != nil {
		return false, err
	}
	defer opened.Close()
	return opened.Trusted() && passed.Approved != nil && opened.Tree() == passed.Approved.Tree, nil
}
