package gate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Examine runs the tests, sorts the changes, and makes the checks and experiments that they call for.
func (r *Round) Examine(ctx context.Context) error {
	if !r.Trusted() {
		return nil
	}
	e := &r.evidence
	r.moves = r.findMoves()
	e.ProjectMoved = len(r.moves) > 0
	if err := r.chooseSuites(ctx); err != nil {
		return err
	}
	altered, err := r.alteredCommands(ctx)
	if e.Altered = altered; err != nil || !r.Trusted() {
		return err
	}
	for _, path := range r.options.Deliverables {
		if !exists(r.fromDir(path)) && !exists(filepath.Join(r.root, path)) {
			e.Missing = append(e.Missing, path)
		}
	}
	subjects, rewritten, err := r.runUntilSettled(ctx)
	if err != nil {
		return err
	}
	if r.work == nil {
		r.setSuites(subjects)
		e.Proof = &rules.Proof{Status: result.ProofUnchecked, Cause: "there is no baseline and no git commit", Deferred: true}
		return nil
	}
	r.sortChanges(ctx, rewritten)
	if err := cmp.Or(r.warnOfSubmodules(ctx), r.readFiles(ctx, rewritten)); err != nil {
		return err
	}
	lab := r.newLab()
	defer lab.Close()
	if err := r.compareLints(ctx, lab); err != nil {
		return err
	}
	if err := r.experiment(ctx, lab, subjects); err != nil || !lab.Used() {
		return err
	}
	// The copy was made from the files on disk, and experiments take time.
	_, moved, err := written(ctx, r.work, r.after)
	e.Moved = append(e.Moved, r.unexpected(moved)...)
	return err
}

// runUntilSettled runs the suites. If the tree changes meanwhile, other than by their
// known output, it runs them once more: a formatter may have done that, or another agent.
// rewritten holds the changed files that the last run wrote too.
func (r *Round) runUntilSettled(ctx context.Context) (subjects []experiment.Subject, rewritten map[string]bool, err error) {
	for again := false; ; again = true {
		sinceWritten := watch(r.root, r.changes)
		if subjects, err = r.runSuites(ctx); err != nil || r.work == nil {
			return subjects, nil, err
		}
		var wrote []tree.Change
		if r.after, wrote, err = written(ctx, r.work, r.after); err != nil {
			return nil, nil, err
		}
		moved := r.unexpected(wrote)
		r.outputs = append(r.outputs, pathsOf(wrote)...)
		if again || len(moved) == 0 {
			r.evidence.Moved = moved
			return subjects, sinceWritten(), nil
		}
		if err := r.look(ctx, r.layout.Ecosystems); err != nil {
			return nil, nil, err
		}
	}
}

// unexpected lists those of the changes that can alter a test's outcome, and that no test run has made before.
func (r *Round) unexpected(changes []tree.Change) (paths []string) {
	known := r.knownOutputs()
	for _, c := range changes {
		isCode := r.isCode(c.Path)
		wasWritten := known.paths[c.Path]
		if isCode { // what another agent edited during an earlier round is no output
			wasWritten = slices.Contains(r.outputs, c.Path) || (r.baseline != nil && slices.Contains(r.baseline.Outputs, c.Path))
		}
		canMatter := c.Old.Exists() || isCode || r.layout.Role(c.Path) == sdk.SettingsRole
		if canMatter && !wasWritten && !known.resembles(c.Path) && !project.Matches(r.evidence.Gate.Ignore, c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// runSuites runs the suites that the change calls for, and pairs each with its run at the baseline.
func (r *Round) runSuites(ctx context.Context) (subjects []experiment.Subject, err error) {
	var before []result.Suite
	if r.baseline != nil {
		if before, err = store.LoadRuns(ctx, r.Local, r.id, r.baseline.Runs); err != nil {
			return nil, err
		}
	}
	e := &r.evidence
	e.SuitesAside, e.Dropped, r.runs = 0, slices.Clone(r.dropped), make([]result.Suite, len(r.suites))
	for i, s := range r.suites {
		subject := experiment.Subject{Suite: s, Now: &r.runs[i]}
		if i < len(before) {
			subject.Before, r.runs[i] = &before[i], before[i]
		}
		switch {
		case r.isGone(s):
			e.Dropped = append(e.Dropped, s.Name)
		case len(s.Paths) > 0 && !r.touches(s):
			e.SuitesAside++
		default:
			if r.runs[i], err = r.runSuite(ctx, r.layout, s); err != nil {
				return nil, err
			}
			subjects = append(subjects, subject)
		}
	}
	e.Lints, err = r.lintRound(ctx)
	return subjects, err
}

func (r *Round) setSuites(subjects []experiment.Subject) {
	r.evidence.Suites = nil
	for _, s := range subjects {
		r.evidence.Suites = append(r.evidence.Suites, rules.Suite{Now: *s.Now, Before: s.Before, Nested: s.Suite.Ecosystem != "" && s.Suite.Dir != ""})
	}
}

func (r *Round) warnOfSubmodules(ctx context.Context) error {
	unread, err := r.work.Unread(ctx, r.changes)
	for _, path := range unread {
		r.evidence.Warnings = append(r.evidence.Warnings, result.Reason{
			Code: "submodule_unread", Check: "work", File: path, Fix: "run verdict begin before the agent starts",
			Message: "the submodule " + path + " has changed, and with no baseline its files are not compared",
		})
	}
	return err
}

// readFiles gives each changed file its role. What a test command loads, now or
// as its settings were, counts as a setting.
func (r *Round) readFiles(ctx context.Context, rewritten map[string]bool) error {
	earlier, err := r.earlierLayout(ctx)
	if err != nil {
		return err
	}
	for _, s := range r.commands() {
		for _, layout := range slices.Compact([]*project.Layout{r.layout, earlier}) {
			plan, err := suite.Plan(ctx, layout, s, sdk.PlanRequest{Temp: os.TempDir()})
			if err != nil {
				return err
			}
			r.layout.Load(s.Dir, plan.Loads)
		}
	}
	// What the tests write on every run is not part of the change.
	changes := slices.DeleteFunc(slices.Clone(r.changes), func(c tree.Change) bool {
		isOutput := rewritten[c.Path] && r.baseline != nil && slices.Contains(r.baseline.Outputs, c.Path)
		return isOutput && !r.isWork[c.Path]
	})
	r.files, err = r.layout.ReadChange(ctx, r.work, r.takeOutMoves(changes))
	r.keepWiring()
	return err
}

// commands lists what the round runs.
func (r *Round) commands() []record.Suite { return slices.Concat(r.suites, r.lintCommands()) }

// earlierLayout shows the projects with their markers and settings as they were. It is the round's own if none changed.
func (r *Round) earlierLayout(ctx context.Context) (*project.Layout, error) {
	changes := slices.DeleteFunc(slices.Clone(r.changes), func(c tree.Change) bool { return !r.layout.Describes(c.Path) })
	if len(changes) == 0 {
		return r.layout, nil
	}
	var blobs []tree.Blob
	for _, c := range changes {
		blobs = append(blobs, c.Old)
	}
	content, err := r.work.Read(ctx, blobs, project.MostText)
	texts := map[string]*string{}
	for _, c := range changes {
		if texts[c.Path] = nil; c.Old.Exists() {
			decoded, _ := text.Decode([]byte(content[c.Old.ID])) // a binary file says nothing
			texts[c.Path] = &decoded
		}
	}
	return r.layout.Before(texts), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *Round) fromDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// Moved lists the files that have changed since Examine, or since the last call.
// What running the tests again would write is left out.
func (r *Round) Moved(ctx context.Context) (paths []string, err error) {
	if r.work == nil {
		return nil, nil
	}
	var changes []tree.Change
	if r.after, changes, err = written(ctx, r.work, r.after); err != nil {
		return nil, err
	}
	outputs := r.knownOutputs()
	return slices.DeleteFunc(pathsOf(changes), func(path string) bool {
		return outputs.holds(path) || outputs.resembles(path) || project.Matches(r.evidence.Gate.Ignore, path)
	}), nil
}

// Patch returns the work as a unified diff of at most limit bytes, and counts the files that did not fit.
func (r *Round) Patch(limit int) (patch string, leftOut int) {
	for _, f := range r.files {
		if !r.isWork[f.Path] {
			continue
		}
		if part := f.Patch(); len(patch)+len(part) <= limit {
			patch += part
		} else {
			leftOut++
		}
	}
	return patch, leftOut
}
