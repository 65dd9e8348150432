package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// maxRounds is the most that a run may be given.
const maxRounds = 100

// check finds what would otherwise fail only after agents have been paid.
func (r *run) check() error {
	o := r.options
	switch {
	case strings.TrimSpace(o.Task) == "" && !o.Resume:
		return errors.New("there is no task: say what to do with --task or --task-file")
	case o.MaxIterations < 0 || o.MaxIterations > maxRounds:
		return fmt.Errorf("--max-iterations must be from 1 to %d, not %d", maxRounds, o.MaxIterations)
	case len(r.agents(config.Implementer)) == 0:
		return fmt.Errorf(`there is no implementer: add agent "implementer" "NAME" { command = [...] } to %s`, config.FileName)
	}
	if quorum, n := r.cfg.Gate.Quorum, len(r.agents(config.Reviewer)); quorum != nil && n > 0 && *quorum > n {
		return fmt.Errorf("%s: the quorum is %d, but the reviewers number %d: lower it, or add reviewers", r.cfg.Where("gate", "quorum"), *quorum, n)
	}
	for _, a := range r.cfg.Agents {
		if err := errors.Join(r.checkRemote(a), r.checkProgram(a, a.Command), r.checkProgram(a, a.Sync)); err != nil {
			return err
		}
	}
	return rules.CheckKind(o.Kind)
}

func (r *run) checkProgram(a *config.Agent, argv []string) error {
	if len(argv) == 0 {
		return nil
	}
	program := argv[0]
	if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(r.gate.Root, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		fix := "install it, put it on PATH, or make it executable"
		if strings.Contains(argv[0], " ") {
			fix = "no shell is used, so give the program and each argument separately"
		}
		return fmt.Errorf("%s: %s %s cannot run %q: %s", r.cfg.Where("agent", a.Role, a.Name), a.Role, a.Name, argv[0], fix)
	}
	return nil
}

// start begins the task or takes it up again, and reports whether its run has ended already.
func (r *run) start(ctx context.Context) (done bool, err error) {
	trail, err := report.Load(ctx, r.gate.Store, r.id)
	if err != nil {
		return false, err
	}
	o := r.options
	if n := len(trail.Runs); o.Resume && n > 0 {
		r.state = trail.Runs[n-1].Value
	} else {
		if err := r.checkAnew(ctx, trail); err != nil {
			return false, err
		}
		r.state = record.Run{Task: o.Task, Command: o.Command, Terms: o.Terms, Heard: len(trail.Results)}
	}
	switch task := strings.TrimSpace(o.Task); {
	case strings.TrimSpace(r.state.Task) == "":
		return false, fmt.Errorf("task %q has no run to resume: check --task-id (verdict audit lists the tasks), or start one with --task", r.id)
	case task != "" && task != strings.TrimSpace(r.state.Task):
		return false, fmt.Errorf("the run of task %q was given another --task: leave that out to go on with it, or --resume to start anew", r.id)
	case len(o.Command) > 0 && !slices.Equal(o.Command, r.state.Command):
		return false, fmt.Errorf("the run of task %q was not begun with this test command: leave that out to go on with it, or --resume to start anew", r.id)
	case !reflect.ValueOf(o.Terms).IsZero() && !reflect.DeepEqual(o.Terms, r.state.Terms):
		return false, fmt.Errorf("the run of task %q was begun with another --criterion, --only or --except: leave those out to go on with it, or --resume to start anew", r.id)
	}
	s := &r.state
	s.Mode, s.MaxIterations, s.AllowTestEdits = cmp.Or(o.Mode, s.Mode), cmp.Or(o.MaxIterations, s.MaxIterations), o.AllowTestEdits || s.AllowTestEdits
	s.TaskKind = cmp.Or(o.Kind, s.TaskKind)
	if len(o.Deliverables) > 0 {
		s.Deliverables = o.Deliverables
	}
	thresholds, err := r.cfg.Thresholds(s.Mode)
	if err != nil {
		return false, err
	}
	s.PassRate, s.Consensus, r.limit = thresholds.PassRate, thresholds.Consensus, cmp.Or(s.MaxIterations, thresholds.MaxIterations)
	if s.Baseline == "" {
		return false, r.begin(ctx)
	}
	return r.resume(ctx, trail)
}

// checkAnew guards the start of a run, whose baseline takes in whatever an
// earlier run did to the tree, such as deleting a test.
func (r *run) checkAnew(ctx context.Context, trail *report.Trail) error {
	if n := len(trail.Runs); n > 0 {
		last := trail.Runs[n-1].Value
		if e := trail.Judged(last.Judged); last.Baseline != "" && (e == nil || e.Value.Judgement.Decision != result.Proceed) {
			r.news("warning", "the task's last run did not pass, and whatever it left in the tree is now part of the baseline")
		}
	}
	task := strings.TrimSpace(r.options.Task)
	if !r.options.Resume || task == "" {
		return nil
	}
	_, baseline, err := r.gate.Find(ctx, r.id)
	if err == nil && baseline != nil && strings.TrimSpace(baseline.Task) == task {
		return fmt.Errorf("task %q was begun, but the store has no run of it: use the store that it was run with, or check the tree and start anew without --resume", r.id)
	}
	return err
}

func (r *run) begin(ctx context.Context) error {
	if err := r.clearSignals(ctx); err != nil {
		return err
	}
	// The baseline's tests take long, and the task must outlast a crash during them.
	if err := save(ctx, r, "", r.state); err != nil {
		return err
	}
	terms := r.state.Terms
	terms.Binding = terms.Binding || r.asksToCite()
	begun, err := r.gate.Begin(ctx, gate.BeginOptions{Terms: terms, TaskID: r.id, Task: r.state.Task, Kind: r.state.TaskKind, Deliverables: r.state.Deliverables, Command: r.state.Command})
	if err != nil {
		return err
	}
	for _, w := range begun.Warnings {
		line, _, _ := strings.Cut(w.Message, "\n")
		r.news("warning", "%s", line)
	}
	if _, r.baseline, err = r.gate.Find(ctx, r.id); err != nil {
		return err
	}
	if r.baseline == nil {
		return r.errBaseline()
	}
	r.state.Baseline = r.baseline.ID
	return save(ctx, r, "", r.state)
}

func (r *run) resume(ctx context.Context, trail *report.Trail) (done bool, err error) {
	if err := r.checkBaseline(ctx); err != nil {
		return false, err
	}
	if root := r.baseline.Place.Root; root != r.gate.Root {
		return false, fmt.Errorf("task %q was run in %s: resume it there, or give --workspace", r.id, root)
	}
	// The config names the agents' commands, and an agent may have written it.
	if r.cfg.SHA256 != r.baseline.ConfigSHA256 {
		return false, fmt.Errorf("%s is not as it was when the run began: restore it, or start a new run without --resume", cmp.Or(r.cfg.Path, config.FileName))
	}
	for _, e := range trail.Calls {
		if e.Value.Baseline == r.state.Baseline {
			e.Value.AddTo(&r.usage)
		}
	}
	if e := trail.Judged(r.state.Judged); e != nil {
		r.iteration, r.last = e.Round, e.Value.Judgement
		switch reasons := r.last.Reasons; {
		case r.last.Decision == result.Proceed:
			if done, err = r.stillApproved(ctx, e.Value); err != nil || done {
				return done, err
			}
			r.iteration, r.last = r.iteration-1, nil // judge that round again
		case r.last.Decision == result.Abort && (reasons[len(reasons)-1].Code != "max_iterations" || r.iteration >= r.limit):
			return true, nil
		case r.iteration >= r.limit:
			return false, fmt.Errorf("the run has used %d rounds: give a higher --max-iterations", r.iteration)
		default:
			r.last.Decision, r.last.MaxIterations = result.Iterate, r.limit
		}
	}
	r.news("resuming", "with round %d", r.iteration+1)
	return false, save(ctx, r, "", r.state)
}
