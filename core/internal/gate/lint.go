package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// runLinters runs every linter of the config.
func (g *Gate) runLinters(ctx context.Context, layout *project.Layout) (runs []record.Lint, err error) {
	for _, linter := range g.Reader.Config.Lints {
		g.progress("lint", process.String(linter.Command))
		run, err := runLinter(ctx, g.runner(layout), linter)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// lintRound returns the round's evidence on lint, as yet with nothing to compare it with.
func (r *Round) lintRound(ctx context.Context) (lints []rules.Lint, err error) {
	runs, err := r.runLinters(ctx, r.layout)
	for _, run := range runs {
		lints = append(lints, rules.Lint{Now: run})
	}
	return lints, err
}

func (r *Round) lintRuns() (runs []record.Lint) {
	for _, l := range r.evidence.Lints {
		runs = append(runs, l.Now)
	}
	return runs
}

func (r *Round) lintCommands() (commands []record.Suite) {
	for _, linter := range r.Reader.Config.Lints {
		commands = append(commands, asSuite(linter))
	}
	return commands
}

// asSuite gives a linter a suite's folder and variables. Its command is run as it is written.
func asSuite(linter *config.Lint) record.Suite {
	return record.Suite{Name: linter.Name, Command: linter.Command, Dir: linter.Dir, Adapter: config.ExitCodeAdapter}
}

// runLinter puts what goes wrong with the command in the result. An error means
// that verdict itself failed, or that ctx ended.
func runLinter(ctx context.Context, runner suite.Runner, linter *config.Lint) (record.Lint, error) {
	run := record.Lint{Name: linter.Name}
	temp, remove, err := process.TempDir()
	if err != nil {
		return run, err
	}
	defer remove()
	spec, _, err := runner.Command(ctx, asSuite(linter), temp)
	if err != nil {
		return run, err
	}
	ended, startErr := process.Run(ctx, spec)
	if startErr != nil {
		run.Failure = startErr.Error()
		return run, ctx.Err()
	}
	output, _ := text.Decode(ended.Stdout) // binary output is unreadable, like any other that no format knows
	notes, err := readNotes(ctx, runner, output, linter.Format)
	if err != nil {
		return run, err
	}
	if run.ExitCode, run.Failure = ended.ExitCode, lintFailure(ended, spec.Timeout, len(notes)); run.Failure == "" {
		run.Diagnostics = locate(notes, runner, linter.Dir)
	} else {
		run.Failure += suite.Tail(ended.Stdout)
	}
	return run, ctx.Err()
}

func lintFailure(ended *process.Result, timeout time.Duration, notes int) string {
	const notExecutable, notFound, killed = 126, 127, 137 // a shell's exit codes
	switch {
	case ended.TimedOut:
		return fmt.Sprintf("it was ended after %s, which timeouts { tests } sets", timeout.Round(time.Millisecond))
	case ended.OverLimit:
		return "it printed more than limits { input_mb } allows"
	case ended.ExitCode < 0:
		return "it was killed by a signal"
	case ended.ExitCode == notExecutable, ended.ExitCode == notFound, ended.ExitCode == killed:
		return fmt.Sprintf("it exited with %d, so a program was missing or was killed", ended.ExitCode)
	case ended.ExitCode != 0 && notes == 0:
		return fmt.Sprintf("it exited with %d, and printed no diagnostic that can be read", ended.ExitCode)
	}
	return ""
}

// readNotes asks every format, since one command may run several tools. A line
// of source that one format has notes on is not taken from a later one.
func readNotes(ctx context.Context, runner suite.Runner, output, format string) (all []sdk.Note, err error) {
	host, formats := runner.Reader.Host, []string{format}
	if format == "" {
		formats = host.Used(sdk.LintKind)
	}
	type place struct {
		file string
		line int
	}
	readBy := map[place]string{}
	for _, format := range formats {
		notes, _, err := host.Lint(ctx, output, format)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			at := place{note.File, note.Line}
			if readBy[at] = cmp.Or(readBy[at], format); readBy[at] == format {
				all = append(all, note)
			}
		}
	}
	return all, nil
}

// locate gives each note its path from the root, and the digests of the lines around it.
func locate(notes []sdk.Note, runner suite.Runner, dir string) []record.Diagnostic {
	layout := runner.Layout
	if runner.Copy != nil {
		layout = layout.In(runner.Copy.Root)
	}
	withoutRoot := strings.NewReplacer(layout.Root()+"/", "", runner.Layout.Root()+"/", "").Replace
	digests := map[string][]string{} // of each line, by file
	diagnostics := make([]record.Diagnostic, len(notes))
	for i, note := range notes {
		d := record.Diagnostic{Code: note.Code, Message: text.Clip(text.FirstLine(withoutRoot(note.Message)), 500), Line: note.Line}
		if d.File = withoutRoot(note.File); d.File != "" && !filepath.IsAbs(note.File) {
			d.File = path.Join(dir, d.File)
		}
		lines, isRead := digests[d.File]
		if !isRead && filepath.IsLocal(d.File) {
			content, _ := layout.Text(d.File)
			lines = lineDigests(content)
			digests[d.File] = lines
		}
		if d.Line > 0 && d.Line <= len(lines) {
			d.Text, d.Above, d.Below = cmp.Or(lines[d.Line-1], "none"), nearest(lines, d.Line-1, -1), nearest(lines, d.Line-1, +1)
		}
		diagnostics[i] = d
	}
	return diagnostics
}

// lineDigests goes by letters and digits alone, so that a formatter changes nothing. A line with none has "".
func lineDigests(content string) (digests []string) {
	for line := range strings.Lines(content) {
		words := strings.FieldsFunc(line, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		digest := ""
		if len(words) > 0 {
			sum := fnv.New32a()
			sum.Write([]byte(strings.Join(words, " ")))
			digest = fmt.Sprintf("%08x", sum.Sum32())
		}
		digests = append(digests, digest)
	}
	return digests
}

func nearest(digests []string, from, step int) string {
	const farthest = 10
	for i, n := from+step, 0; i >= 0 && i < len(digests) && n < farthest; i, n = i+step, n+1 {
		if digests[i] != "" {
			return digests[i]
		}
	}
	return ""
}

func lintWarnings(runs []record.Lint) (warnings []result.Reason) {
	for _, run := range runs {
		if run.Failure != "" {
			warnings = append(warnings, result.Reason{Code: "lint_failed", Message: run.Name + ": " + run.Failure, Fix: "unless the task is to mend this, mend it and begin again"})
		}
	}
	return warnings
}

// compareLints finds what each linter said at the baseline, and which of its scripts have changed.
func (r *Round) compareLints(ctx context.Context, lab *experiment.Lab) (err error) {
	var stored []record.Lint
	if r.baseline != nil {
		stored = r.baseline.Lints
	}
	for i, linter := range r.Reader.Config.Lints {
		l := &r.evidence.Lints[i]
		if l.Scripts, err = changedScripts(ctx, lab, linter); err != nil {
			return err
		}
		// A linter that failed at begin may have been installed since.
		if at := slices.IndexFunc(stored, func(run record.Lint) bool { return run.Name == linter.Name && run.Failure == "" }); at >= 0 {
			l.Before = &stored[at]
		} else if len(l.Now.Diagnostics) > 0 {
			if l.Before, err = lintBase(ctx, lab, linter); err != nil {
				return err
			}
		}
	}
	return nil
}

// lintBase runs a linter on the tree as it was, in the copy.
func lintBase(ctx context.Context, lab *experiment.Lab, linter *config.Lint) (*record.Lint, error) {
	lab.Progress("base", process.String(linter.Command))
	runner, copyErr := lab.InBase(ctx)
	if copyErr != nil {
		return &record.Lint{Name: linter.Name, Failure: "the workspace could not be copied: " + copyErr.Error()}, ctx.Err()
	}
	run, err := runLinter(ctx, runner, linter)
	return &run, err
}

// changedScripts lists the changed files that a linter's command runs, or that define a task which it names.
func changedScripts(ctx context.Context, lab *experiment.Lab, linter *config.Lint) (paths []string, err error) {
	// For any other command, a plan loads only what the test runner's settings name.
	forTests, err := suite.Plan(ctx, lab.Runner.Layout, record.Suite{Dir: linter.Dir, Command: []string{"true"}}, sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	plan, err := suite.Plan(ctx, lab.Runner.Layout, asSuite(linter), sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	var scripts []string
	for _, glob := range plan.Loads {
		if !slices.Contains(forTests.Loads, glob) {
			scripts = append(scripts, path.Join(linter.Dir, glob))
		}
	}
	for _, f := range lab.Files {
		isBeside := path.Dir(f.Path) == path.Clean(linter.Dir)
		if project.Matches(scripts, f.Path) || isBeside && !maps.Equal(tasksNamed(f.Old, linter.Command), tasksNamed(f.New, linter.Command)) {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

// tasksNamed returns the scripts of a JSON manifest that a command's words name, and those that they name in turn.
func tasksNamed(manifest *sdk.Version, command []string) map[string]string {
	var defined struct{ Scripts, Tasks map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(project.TextOf(manifest), "\ufeff")), &defined) // any other file defines none
	named, words := map[string]string{}, strings.Fields(strings.Join(command, " "))
	for i := 0; i < len(words); i++ {
		for _, tasks := range []map[string]json.RawMessage{defined.Scripts, defined.Tasks} {
			for name, line := range tasks {
				isNamed, _ := path.Match(strings.Trim(words[i], `"'\;`), name)
				if _, seen := named[name]; isNamed && !seen {
					named[name], words = string(line), append(words, strings.Fields(string(line))...)
				}
			}
		}
	}
	return named
}
