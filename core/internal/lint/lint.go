// Package lint runs linters, and finds what their commands run.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// AsSuite gives a linter a suite's folder and variables. Its command is run as it is written.
func AsSuite(linter *config.Lint) record.Suite {
	return record.Suite{Name: linter.Name, Command: linter.Command, Dir: linter.Dir, Adapter: config.ExitCodeAdapter}
}

// Run puts what goes wrong with the command in the result. An error means
// that verdict itself failed, or that ctx ended.
func Run(ctx context.Context, runner suite.Runner, linter *config.Lint) (record.Lint, error) {
	run := record.Lint{Name: linter.Name}
	ended, err := runner.Execute(ctx, AsSuite(linter))
	if err != nil {
		return run, err
	}
	defer ended.Close()
	if ended.StartError != nil {
		return record.Lint{Name: linter.Name, Failure: ended.StartError.Error()}, nil //nolint:nilerr // the result reports it
	}
	output, _ := text.Decode(ended.Stdout) // binary output is unreadable, like any other that no format knows
	parts, failedSteps := takeFailedSteps(output)
	for i := range failedSteps {
		notes, _, err := readNotes(ctx, runner, parts[i], linter.Format)
		if err != nil {
			return run, err
		}
		failedSteps[i].Silent = len(notes) == 0
	}
	notes, formats, err := readNotes(ctx, runner, strings.Join(parts, ""), linter.Format)
	if err != nil {
		return run, err
	}
	run.ExitCode, run.Failure, run.TimedOut, run.FailedSteps = ended.ExitCode, failure(ended, len(notes)), ended.TimedOut, failedSteps
	if run.Failure == "" {
		run.Diagnostics, run.Formats = locate(notes, ended.Layout, runner.Layout.Root(), linter.Dir), formats
	} else {
		run.Failure += suite.Tail(ended.Stdout)
	}
	return run, ctx.Err()
}

// takeFailedSteps splits an output at the lines that unstopped scripts print. Each step comes after the part with its index.
func takeFailedSteps(output string) (parts []string, steps []record.FailedStep) {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		before, step, isStep := strings.Cut(line, sdk.StepFailed)
		code, words, _ := strings.Cut(strings.TrimSpace(step), " ")
		// make and npm also print the code that would print such a line.
		if number, err := strconv.Atoi(code); isStep && err == nil {
			parts, steps = append(parts, kept.String()+before+"\n"), append(steps, record.FailedStep{Words: words, ExitCode: number})
			kept.Reset()
		} else {
			kept.WriteString(line)
		}
	}
	return append(parts, kept.String()), steps
}

func failure(ended *suite.Execution, notes int) string {
	const notExecutable, notFound, killed = 126, 127, 137 // a shell's exit codes
	switch {
	case ended.TimedOut:
		return fmt.Sprintf("it was ended after %s, which timeouts { tests } sets", ended.Timeout.Round(time.Millisecond))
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
func readNotes(ctx context.Context, runner suite.Runner, output, format string) (all []sdk.Note, found []string, err error) {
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
			return nil, nil, err
		}
		if len(notes) > 0 {
			found = append(found, format)
		}
		for _, note := range notes {
			at := place{note.File, note.Line}
			if readBy[at] = cmp.Or(readBy[at], format); readBy[at] == format {
				all = append(all, note)
			}
		}
	}
	return all, found, nil
}

// locate gives each note its path from the root, and the digests of the lines around it.
func locate(notes []sdk.Note, layout *project.Layout, workspace, dir string) []record.Diagnostic {
	withoutRoot := strings.NewReplacer(layout.Root()+"/", "", workspace+"/", "").Replace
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
