package dropin

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

const (
	errTestsUsage message = "Usage: parse-test-results.js <framework|auto> <output_file_or_string>"
	errNeedsLog   message = "Error: framework and input are required"
)

func testsCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse-test-results FRAMEWORK [FILE | - | TEXT]",
		Short: "Read a test runner's log",
		Long: "Print the counts, pass rate and failed tests of a log as JSON. FRAMEWORK is auto, jest, mocha,\n" +
			"pytest, tap, go, vitest, cargo, junit, results, or any other adapter of verdict plugin list.\n" +
			"The exit code is 0 even when tests failed (read .green), and 1 for an error.",
		Example: "  go test -v ./... 2>&1 | verdict parse-test-results go -",
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := parseLateFlags(cmd, args)
			switch help, _ := cmd.Flags().GetBool("help"); {
			case err != nil:
				return err
			case help:
				return cmd.Help()
			case len(args) == 0, len(args) > 2:
				return errTestsUsage
			case slices.Contains(args, ""):
				return errNeedsLog
			}
			source := strings.Join(args[1:], "")
			input := func() (io.ReadCloser, error) {
				if isStdin(source) || isFile(source) {
					return open(cmd.Context(), source)
				}
				return io.NopCloser(strings.NewReader(source)), nil
			}
			run, err := withInput(a, input, func(host *core.Host, in io.Reader) (*result.ParsedTests, error) {
				return host.ParseTestResults(cmd.Context(), in, args[0])
			})
			switch empty := errors.Is(err, core.ErrNoInput) || err == nil && run.Raw == ""; {
			case empty && source == "":
				return errTestsUsage
			case empty && source == "-":
				return errNeedsLog
			case err != nil:
				return err
			}
			return a.JSON(run)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return failWith(cmd, 1, "Error: ")
}

// parseLateFlags parses the flags after the framework, and returns the other
// arguments. Cobra would take a log that starts with "--- FAIL" for a flag.
func parseLateFlags(cmd *cobra.Command, args []string) ([]string, error) {
	var kept []string
	for len(args) > 0 {
		name, _, _ := strings.Cut(args[0], "=")
		if len(name) < 2 || name[0] != '-' || strings.ContainsAny(name, " \t\r\n") {
			kept, args = append(kept, args[0]), args[1:]
			continue
		}
		n := 1
		if flag := cmd.Flags().Lookup(strings.TrimPrefix(args[0], "--")); flag != nil && flag.NoOptDefVal == "" {
			n = min(2, len(args))
		}
		if err := cmd.Flags().Parse(args[:n]); err != nil {
			return nil, flagError(err)
		}
		args = args[n:]
	}
	return kept, nil
}

// isFile tells a file's name from a log's text. A name that is plainly a log's
// counts even if it is missing, so that a typing mistake gets an error.
func isFile(arg string) bool {
	if _, err := os.Stat(arg); err == nil {
		return true
	}
	return !strings.ContainsAny(arg, " \t\n{<") &&
		(strings.Contains(arg, "/") || slices.Contains([]string{".log", ".txt", ".out", ".json", ".xml", ".tap"}, filepath.Ext(arg)))
}
