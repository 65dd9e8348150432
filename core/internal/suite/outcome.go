package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// read parses the results files, or else the output. The output is read in any
// case: a results file leaves out crashes and missed coverage thresholds.
func (r Runner) read(ctx context.Context, suite record.Suite, ended *process.Result, files resultFiles) (*result.TestRun, error) {
	if suite.Adapter == config.ExitCodeAdapter {
		return byExitCode(suite, ended), nil
	}
	data, err := files.fresh(r.Reader)
	if err != nil {
		return broken(result.RunUnknownFormat, err.Error()), nil
	}
	if data == nil && suite.File == "" {
		return r.parse(ctx, ended.Stdout, suite.Adapter)
	}
	printed, err := r.parse(ctx, ended.Stdout, "")
	if err != nil {
		return nil, err
	}
	if data == nil {
		run := broken(result.RunStaleResults, fmt.Sprintf("the command did not write %s; a file from before the run is not read%s", suite.File, Tail(ended.Stdout)))
		run.Errors = append(run.Errors, ownFaults(printed)...)
		return run, nil
	}
	run, err := r.parse(ctx, data, suite.Adapter)
	if err != nil {
		return nil, err
	}
	for _, fault := range ownFaults(printed) {
		isKnown := slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind == fault.Kind })
		if !isKnown && (run.Failed == 0 || fault.Kind != result.RunExitCode) {
			run.Errors = append(run.Errors, fault)
		}
	}
	if printed.Failed > 0 && run.Failed == 0 && len(run.Errors) == 0 {
		run.Errors = append(run.Errors, result.RunError{Kind: result.RunStaleResults, Message: "the output shows failed tests that the results file lacks"})
	}
	if run.Coverage == nil {
		run.Coverage = printed.Coverage
	}
	return run, nil
}

// parse makes unreadable output the run's fault, not verdict's.
func (r Runner) parse(ctx context.Context, data []byte, adapter string) (*result.TestRun, error) {
	run, err := r.Reader.Tests(ctx, data, adapter)
	if errors.Is(err, text.ErrBinary) || errors.Is(err, document.ErrTooDeep) {
		return broken(result.RunUnknownFormat, err.Error()), nil
	}
	return run, err
}

// ownFaults leaves out the errors that only say that the output is no full report.
func ownFaults(run *result.TestRun) []result.RunError {
	return slices.DeleteFunc(slices.Clone(run.Errors), func(e result.RunError) bool {
		return e.Kind == result.RunUnknownFormat || e.Kind == result.RunNoTests || e.Kind == result.RunCutOff
	})
}

func emptyRun() *result.TestRun {
	return &result.TestRun{Adapters: []string{}, Failures: []result.Test{}, Errors: []result.RunError{}, Counted: true}
}

func broken(kind, message string) *result.TestRun {
	run := emptyRun()
	run.Errors = append(run.Errors, result.RunError{Kind: kind, Message: message})
	return run
}

// byExitCode treats the whole command as one test.
func byExitCode(suite record.Suite, ended *process.Result) *result.TestRun {
	run := emptyRun()
	run.Adapters, run.Counted = []string{config.ExitCodeAdapter}, false
	if ended.ExitCode != 0 {
		message := fmt.Sprintf("exit code %d%s", ended.ExitCode, Tail(ended.Stdout))
		run.Failed, run.Failures = 1, []result.Test{{Name: suite.Name, Status: result.Failed, Message: &message}}
		run.Tests = slices.Clone(run.Failures)
	}
	return run
}

// addExit weighs how the command ended against what it printed.
func addExit(run *result.TestRun, ended *process.Result, timeout time.Duration, limitMB int) {
	run.ExitCode, run.DurationMs = &ended.ExitCode, new(ended.Duration.Milliseconds())
	// What stopped a run explains why its output is incomplete.
	stopped := func(kind, format string, args ...any) {
		run.Errors = append([]result.RunError{{Kind: kind, Message: fmt.Sprintf(format, args...)}}, ownFaults(run)...)
	}
	switch {
	case ended.TimedOut:
		stopped(result.RunTimeout, "the tests were ended after %s: find what hangs, or raise timeouts { tests }", timeout.Round(time.Millisecond))
	case ended.OverLimit:
		stopped(result.RunOutputLimit, "the command printed more than the limit of %d MiB: quieten it, or raise limits { input_mb }", limitMB)
	case ended.ExitCode < 0:
		stopped(result.RunCrash, "the command was killed by a signal%s", Tail(ended.Stdout))
	case len(run.Errors) == 1 && run.Errors[0].Kind == result.RunUnknownFormat:
		run.Errors[0].Message += fmt.Sprintf(" (exit code %d)%s", ended.ExitCode, Tail(ended.Stdout))
	case ended.ExitCode != 0 && run.Failed == 0 && len(run.Errors) == 0:
		stopped(result.RunExitCode, "the command exited with %d though no test failed%s", ended.ExitCode, Tail(ended.Stdout))
	}
}

// Tail quotes the end of a command's output, for the end of a message, with its secrets masked.
func Tail(output []byte) string {
	const size, lines = 1500, 15
	text, _ := text.Decode(output[max(len(output)-size, 0):])
	all := strings.Split(strings.TrimSpace(text), "\n")
	if len(output) > size && len(all) > 1 {
		all = all[1:]
	}
	if text = strings.Join(all[max(len(all)-lines, 0):], "\n"); text == "" {
		return ""
	}
	return "; its output ends:\n" + secret.Own().Text(text)
}

// localise makes paths relative to the workspace's root, so that a test has one
// name in the workspace and in a copy, and its file can be opened.
func localise(run *result.TestRun, roots []string, dir string) {
	var prefixes []string
	for _, root := range roots {
		prefixes = append(prefixes, "file://"+root+"/", "", root+"/", "")
	}
	strip, root := strings.NewReplacer(prefixes...).Replace, roots[0]
	for _, tests := range [][]result.Test{run.Tests, run.Failures} {
		for i := range tests {
			t := &tests[i]
			t.Suite, t.Name = strip(t.Suite), strip(t.Name)
			if t.Message != nil {
				t.Message = new(strip(*t.Message))
			}
			if t.File == nil {
				continue
			}
			file := strip(*t.File)
			if file == *t.File && !path.IsAbs(file) {
				file = findFile(root, dir, t.Suite, file)
			}
			t.File = &file
		}
	}
	for i := range run.Errors {
		run.Errors[i].Message = strip(run.Errors[i].Message)
	}
}

// findFile gives the path from the root of a file that a runner in dir has named. Some
// name it without its folder, which is then the end of the test's suite, as in a package's path.
func findFile(root, dir, suite, file string) string {
	if strings.Contains(file, "/") {
		suite = ""
	}
	for {
		if joined := path.Join(dir, suite, file); has(root, joined) {
			return joined
		} else if suite == "" {
			return file
		}
		_, suite, _ = strings.Cut(suite, "/")
	}
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
