// Package dropin holds the commands that replace CFN Loop's tools flag for
// flag. Their fields, messages and exit codes are the originals', not verdict's own.
package dropin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

// Commands returns the drop-in commands.
func Commands(a *app.App) []*cobra.Command {
	return []*cobra.Command{loop3Command(a), loop2Command(a), decisionCommand(a), testsCommand(a), gateCommand(a), executeCommand(a)}
}

// message is an error in an original's own words, printed with no prefix.
type message string

func (m message) Error() string { return string(m) }

// failWith makes every failure of cmd exit with code, and puts prefix before
// those that are not a [message].
func failWith(cmd *cobra.Command, code int, prefix string) *cobra.Command {
	convert := func(err error) error {
		if _, chosen := errors.AsType[*app.Exit](err); err == nil || chosen {
			return err
		}
		if m, ok := errors.AsType[message](err); ok {
			return &app.Exit{Code: code, Message: string(m)}
		}
		return &app.Exit{Code: code, Message: prefix + strings.TrimSpace(err.Error())}
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return convert(run(cmd, args)) }
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return convert(flagError(err)) })
	cmd.Annotations = map[string]string{app.ErrorCode: strconv.Itoa(code)}
	cmd.Flags().SortFlags = false
	return cmd
}

func flagError(err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	switch {
	case !ok:
		return err
	case unknown.GetSpecifiedShortnames() != "":
		return unknownOption("-" + unknown.GetSpecifiedShortnames())
	}
	return unknownOption("--" + unknown.GetSpecifiedName())
}

func unknownOption(arg string) error { return message("Unknown option: " + arg) }

func isStdin(path string) bool { return path == "" || path == "-" }

// named returns the paths that are files' names.
func named(paths ...string) []string { return slices.DeleteFunc(paths, isStdin) }

// open opens a file, or stdin. A terminal is no input, unless "-" asks for it.
func open(ctx context.Context, path string) (io.ReadCloser, error) {
	if path == "" && term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, core.ErrNoInput
	}
	return app.Input(ctx, path)
}

// withInput opens the host and the input, and calls do.
func withInput[T any](a *app.App, input func() (io.ReadCloser, error), do func(*core.Host, io.Reader) (*T, error)) (*T, error) {
	a.Options.Once = true
	host, err := a.Open()
	if err != nil {
		return nil, err
	}
	in, err := input()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return do(host, in)
}

// number parses a flag's value. NaN and the infinities are no numbers.
func number(flag, value string) (float64, error) {
	f, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, fmt.Errorf("%s needs a number from 0 to 1, not %q", flag, value)
	}
	return f, nil
}
