package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func readCommand(a *app.App) *cobra.Command {
	var options core.ReadOptions
	var asJSON, stream bool
	cmd := &cobra.Command{
		Use:   "read [FILE...]",
		Short: "Read the confidence, findings and decision in agent output",
		Long: "Read the confidence, findings, recommendations and decision in agent output, from files or stdin.\n" +
			"The exit code is 0 whatever the output says, and 3 if it cannot be read.",
		Example: "  verdict read review.md\n  claude -p --output-format json < prompt.md | verdict read --json\n  verdict read --explain report.md",
		RunE: func(cmd *cobra.Command, files []string) error {
			if stream && len(files) > 0 {
				return errors.New(`--stream takes no files: write one {"id","text"} line per report to stdin`)
			}
			if len(files) == 0 {
				if !stream && term.IsTerminal(int(os.Stdin.Fd())) {
					return errors.New("there is nothing to read: name a file, or pipe the agent's output to stdin")
				}
				files = []string{"-"}
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			if stream {
				return readStream(cmd.Context(), a, host, options)
			}
			return readFiles(cmd.Context(), a, host, files, options, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, `print JSON; for several files, one object after another, each with "file"`)
	cmd.Flags().BoolVar(&options.Explain, "explain", false, "list every candidate, and why it won or lost")
	cmd.Flags().BoolVar(&stream, "stream", false, `answer each {"id","text"} line on stdin with one line of JSON`)
	return cmd
}

// readFiles goes on past a file that cannot be read, and fails at the end.
func readFiles(ctx context.Context, a *app.App, host *core.Host, files []string, options core.ReadOptions, asJSON bool) error {
	var failure error
	shown := false
	for _, file := range files {
		reading, err := readFile(ctx, host, file, options)
		if err != nil && (len(files) == 1 || ctx.Err() != nil) {
			return err
		}
		name := ""
		if len(files) > 1 {
			name = file
		}
		switch {
		case err != nil:
			a.Err.Printf("verdict: %s\n", err)
			failure = &app.Exit{Code: app.ExitError}
		case asJSON:
			if err := a.JSON(struct {
				File string `json:"file,omitempty"`
				*result.Reading
			}{name, reading}); err != nil {
				return err
			}
		default:
			if shown {
				a.Out.Printf("\n")
			}
			printReading(a.Out, name, reading, options.Explain)
			shown = true
		}
	}
	return failure
}

func readFile(ctx context.Context, host *core.Host, file string, options core.ReadOptions) (*result.Reading, error) {
	in, err := app.Input(ctx, file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	reading, err := host.Read(ctx, in, options)
	if err != nil && file != "-" {
		err = fmt.Errorf("%s: %w", file, err)
	}
	return reading, err
}

func readStream(ctx context.Context, a *app.App, host *core.Host, options core.ReadOptions) error {
	in, err := app.Input(ctx, "-")
	if err != nil {
		return err
	}
	defer in.Close()
	return host.ReadStream(ctx, in, a.Out, options)
}
