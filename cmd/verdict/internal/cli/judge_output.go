package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// judgeOutput sends one judgement to stdout and to any number of files.
type judgeOutput struct {
	format string   // --format
	asJSON bool     // --json
	specs  []string // each --output

	stdout format.Writer
	files  []outputFile
}

type outputFile struct {
	path  string
	write format.Writer
	mode  int // os.O_TRUNC or os.O_APPEND
}

func (o *judgeOutput) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "text", "what to print: `format` is text, json, markdown, html, github, sarif or gitlab")
	flags.StringArrayVar(&o.specs, "output", nil, "also write a file (`FORMAT=FILE`, repeatable)")
	flags.BoolVar(&o.asJSON, "json", false, "the same as --format json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(format.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// prepare checks the flags and empties the files. So a bad path is found before
// the tests run, and an earlier run's result cannot be taken for this one's.
func (o *judgeOutput) prepare(cmd *cobra.Command, inputs []string) (err error) {
	if o.asJSON {
		if o.format != "json" && cmd.Flags().Changed("format") {
			return fmt.Errorf("--json and --format %s were both given: keep one", o.format)
		}
		o.format = "json"
	}
	if o.stdout, err = format.Named(o.format); err != nil {
		return err
	}
	for _, spec := range o.specs {
		if err := o.addFile(spec, inputs); err != nil {
			return fmt.Errorf("--output %s: %w", spec, err)
		}
	}
	forGitHub := o.format == "github" || slices.ContainsFunc(o.specs, func(spec string) bool { return strings.HasPrefix(spec, "github=") })
	if summary := os.Getenv("GITHUB_STEP_SUMMARY"); forGitHub && summary != "" {
		o.files = append(o.files, outputFile{summary, format.Markdown, os.O_APPEND})
	}
	for _, file := range o.files {
		if err := file.fill(func(*screen.Screen) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (o *judgeOutput) addFile(spec string, inputs []string) error {
	name, path, _ := strings.Cut(spec, "=")
	if path == "" || path == "-" {
		return errors.New("write FORMAT=FILE, such as sarif=verdict.sarif; for stdout use --format")
	}
	write, err := format.Named(name)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Concat(inputs, o.paths()), func(other string) bool { return samePath(path, other) }) {
		return errors.New("that file is also an answer or another output: choose another name")
	}
	o.files = append(o.files, outputFile{path, write, os.O_TRUNC})
	return nil
}

func samePath(a, b string) bool {
	one, err := os.Stat(a)
	other, otherErr := os.Stat(b)
	if err != nil || otherErr != nil {
		a, _ = filepath.Abs(a)
		b, _ = filepath.Abs(b)
		return a == b
	}
	return os.SameFile(one, other)
}

func (o *judgeOutput) paths() (paths []string) {
	for _, file := range o.files {
		paths = append(paths, file.path)
	}
	return paths
}

// write writes every format, even if one fails.
func (o *judgeOutput) write(stdout *screen.Screen, j *result.Judgement) error {
	err := o.stdout(stdout, j)
	for _, file := range o.files {
		err = errors.Join(err, file.fill(func(out *screen.Screen) error { return file.write(out, j) }))
	}
	return err
}

// fill opens the file anew each time, since a test command may have removed it.
func (f outputFile) fill(write func(*screen.Screen) error) error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|f.mode, 0o666)
	if err == nil {
		out := screen.New(file)
		err = errors.Join(write(out), out.Err(), file.Close())
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", f.path, failed.Err)
	}
	return err
}
