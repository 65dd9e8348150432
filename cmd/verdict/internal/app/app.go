// Package app holds what every command shares: the global flags, the host,
// input, output and exit codes.
package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/plugins"
)

// App is one invocation of verdict.
type App struct {
	// Out and Err write to stdout and stderr. A failed write to Out makes the
	// command fail, so callers need not check.
	Out, Err *screen.Screen

	// Options is what Open uses. A command may change it first.
	Options core.Options

	host   *core.Host
	asJSON bool
}

// New returns an App whose global flags are in flags.
func New(flags *pflag.FlagSet) *App {
	a := &App{Out: screen.New(os.Stdout), Err: screen.New(os.Stderr)}
	flags.StringVar(&a.Options.Config, "config", "", "config `file` (default $VERDICT_CONFIG, else the nearest verdict.hcl)")
	flags.StringVar(&a.Options.ConfigSHA256, "config-sha256", "", "refuse a config that does not have this `digest`")
	flags.StringVar(&a.Options.LogLevel, "log-level", "", "trace, debug, info, warn, error or off (default $VERDICT_LOG, else warn)")
	return a
}

// Open returns the host, which Close closes.
func (a *App) Open() (*core.Host, error) {
	if a.host != nil {
		return a.host, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the verdict executable to serve its plugins: %w", err)
	}
	o := a.ConfigOptions()
	o.Plugins, o.Serve, o.Log = plugins.All(), []string{self, "plugin", "serve"}, a.Err
	o.LogLevel = cmp.Or(o.LogLevel, os.Getenv("VERDICT_LOG"))
	o.Store = os.Getenv("VERDICT_STORE")
	a.host, err = core.Open(o)
	return a.host, err
}

// ConfigOptions returns Options, with what the environment says about the config.
func (a *App) ConfigOptions() core.Options {
	o := a.Options
	o.Config = cmp.Or(o.Config, os.Getenv("VERDICT_CONFIG"))
	return o
}

// Close ends whatever Open started.
func (a *App) Close() error {
	if a.host == nil {
		return nil
	}
	return a.host.Close()
}

// JSONFlag gives a command the --json that Print obeys.
func (a *App) JSONFlag(flags *pflag.FlagSet) { flags.BoolVar(&a.asJSON, "json", false, "print JSON") }

// Print prints a result as JSON if that was asked for, and else calls forPeople.
func (a *App) Print(result any, forPeople func()) error {
	if a.asJSON {
		return a.JSON(result)
	}
	forPeople()
	return nil
}

// JSON prints a result, indented by two spaces.
func (a *App) JSON(result any) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// Call opens the host and gives it a job, whose progress a terminal shows meanwhile.
func Call[Result any](a *App, job func(*core.Host) (Result, error)) (Result, error) {
	progress := format.NewProgress(a.Err)
	defer progress.Stop()
	a.Options.Progress = progress.Show
	host, err := a.Open()
	if err != nil {
		var none Result
		return none, err
	}
	return job(host)
}

// Input opens a file, or stdin for "" or "-". Reading a pipe or a terminal ends
// when ctx does. The error for a missing file matches fs.ErrNotExist.
func Input(ctx context.Context, path string) (io.ReadCloser, error) {
	file := os.Stdin
	if path != "" && path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
		}
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", file.Name(), cause(err))
	case info.Mode().IsRegular():
		return file, nil
	case info.IsDir():
		_ = file.Close()
		return nil, fmt.Errorf("cannot read %s: it is a folder, not a file", file.Name())
	}
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(w, file)
		stop()
		w.CloseWithError(err)
	}()
	return r, nil
}

func cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	return err
}
