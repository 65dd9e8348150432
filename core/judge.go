package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/result"
)

// BeginOptions configure [Host.Begin]. All are optional.
type BeginOptions struct {
	TaskID  string   // the default is the workspace's own task
	Task    string   // what the agents are asked to do
	Kind    string   // feature, fix, refactor, removal, tests, docs or none; the default is read from Task
	Command []string // the test command; the default is the config's, else it is detected
	Terms   Terms
}

// Begin records the tree, the tests' results and the config, for Judge to
// compare with. It changes nothing in the workspace but for what the tests write.
func (h *Host) Begin(ctx context.Context, options BeginOptions) (*result.Baseline, error) {
	terms, err := options.Terms.checked()
	if err != nil {
		return nil, err
	}
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	return g.Begin(ctx, gate.BeginOptions{Terms: terms, TaskID: options.TaskID, Task: options.Task, Kind: options.Kind, Command: options.Command})
}

// Answer is an agent's output.
type Answer struct {
	Name    string // shown in reasons; a file of this name does not count as work
	Content io.Reader
}

// JudgeOptions configure [Host.Judge]. All are optional.
type JudgeOptions struct {
	TaskID  string
	Task    string
	Kind    string   // the default is the baseline's, else as for Begin
	Command []string // the default is the baseline's, else as for Begin
	Terms   Terms    // criteria are added to the baseline's, and globs replace its own

	Reports []Answer // the implementers': their claims and citations are set against the evidence
	Reviews []Answer
	Owner   *Answer

	Deliverables   []string // files that must exist
	Outputs        []string // files that the caller writes the result to, which do not count as work
	TaskFile       string   // that Task was read from, which does not count as work if it is new
	Base           string   // the git revision to compare with if there is no baseline; the default is HEAD
	Mode           string
	Iteration      int // the default counts the rounds since Begin
	MaxIterations  int
	AllowTestEdits bool // lost and edited tests are warnings
}

// Judge runs the tests, compares the tree with the baseline, reads the agents'
// answers, and decides the round. An error is never a decision.
func (h *Host) Judge(ctx context.Context, options JudgeOptions) (*result.Judgement, error) {
	if options.Iteration < 0 || options.MaxIterations < 0 {
		return nil, errors.New("a number of rounds cannot be negative")
	}
	terms, err := options.Terms.checked()
	if err != nil {
		return nil, err
	}
	var answers []gate.Output
	var names []string
	byRole := map[string][]Answer{config.Implementer: options.Reports, config.Reviewer: options.Reviews}
	if options.Owner != nil {
		byRole[config.Owner] = []Answer{*options.Owner}
	}
	// Answers are read whole first: an agent that is piped in is still at work.
	for _, role := range []string{config.Implementer, config.Reviewer, config.Owner} {
		for _, a := range byRole[role] {
			output, err := h.reader.Slurp(a.Content)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", a.Name, err)
			}
			answers, names = append(answers, gate.Output{Role: role, Name: a.Name, Content: output}), append(names, a.Name)
		}
	}
	r, err := h.openRound(ctx, gate.Options{
		TaskID: options.TaskID, Task: options.Task, Kind: options.Kind, Command: options.Command, Deliverables: options.Deliverables,
		Base: options.Base, Mode: options.Mode, Iteration: options.Iteration, MaxIterations: options.MaxIterations,
		Terms: terms, TaskFile: options.TaskFile, AllowTestEdits: options.AllowTestEdits, NoWork: append(names, options.Outputs...),
	})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Judge(ctx, answers...)
}

// RunTests runs a test command, and reads it with the named adapter or, given
// "", with all of them. It stores nothing.
func (h *Host) RunTests(ctx context.Context, command []string, adapter string) (*result.TestRun, error) {
	if len(command) == 0 {
		return nil, errors.New(`the test command is empty: give one, such as "-- go test ./..."`)
	}
	g, err := h.gateWithoutStores()
	if err != nil {
		return nil, err
	}
	run, err := g.RunCommand(ctx, command, adapter)
	if err != nil {
		return nil, err
	}
	return &run.TestRun, nil
}

// changes returns what Judge would count as work, without running the tests.
// It is nil when there is neither a baseline nor a git commit. Given no task id
// it compares with base alone, and touches no store.
func (h *Host) changes(ctx context.Context, options gate.Options) (*result.Changes, error) {
	g, err := h.gateWithoutStores()
	if options.TaskID != "" {
		g, err = h.gate(ctx)
	}
	if err != nil {
		return nil, err
	}
	r, err := g.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Changes(ctx), nil
}

func (h *Host) openRound(ctx context.Context, options gate.Options) (*gate.Round, error) {
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	return g.Open(ctx, options)
}

// gateWithoutStores returns a g without stores.
func (h *Host) gateWithoutStores() (*gate.Gate, error) {
	dir, err := filepath.EvalSymlinks(h.options.Dir)
	if err != nil {
		return nil, err
	}
	g := &gate.Gate{
		Reader: h.reader, Dir: dir, Root: gate.FindRoot(dir, h.plugins.LocalEcosystems()),
		ConfigFromBase: h.options.ConfigRevision != "", Progress: h.options.Progress,
	}
	// The work must not narrow what is judged by adding or removing a config.
	if foundInBase := g.ConfigFromBase && h.options.Config == "" && h.config.Path != ""; foundInBase {
		g.Root, err = filepath.EvalSymlinks(h.config.Dir)
	}
	return g, err
}

func (h *Host) gate(ctx context.Context) (*gate.Gate, error) {
	r, err := h.gateWithoutStores()
	if err == nil {
		r.StateDir, err = store.StateDir()
	}
	if err == nil {
		r.Local, err = h.stores.get(ctx, "")
	}
	if err == nil {
		r.Store, err = h.store(ctx)
	}
	return r, err
}
