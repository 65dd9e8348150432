package dropin

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

const (
	loop2Prefix = "Error processing Loop 2 output: "

	errNeedsReview  message = loop2Prefix + "Single validator mode requires --validator-id and --output"
	errNeedsResults message = loop2Prefix + "Consensus mode requires --results-file"
	errNotResults   message = loop2Prefix + "Results file must contain JSON array of Loop2Result"
)

func loop2Command(a *app.App) *cobra.Command {
	var (
		options            core.AgentOptions
		output             agentOutput
		wantConsensus      bool
		results, threshold string
	)
	cmd := &cobra.Command{
		Use:   "process-loop2 --validator-id ID [--output TEXT | --output-file FILE] | --consensus [--results-file FILE]",
		Short: "Read a review, or find the consensus of several",
		Long: "Print a review's score, findings and recommendations as JSON, or the consensus of such results.\n" +
			"The exit code is 0 even when a consensus fails (read .passed), and 1 for an error.",
		Example: "  verdict process-loop2 --validator-id rev-1 --output-file review.md >> results.json\n" +
			"  verdict process-loop2 --consensus --results-file results.json --threshold 0.9",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return unknownOption(args[0])
			case wantConsensus && results == "" && cmd.Flags().Changed("results-file"):
				return errNeedsResults
			case wantConsensus:
				return consensus(cmd.Context(), a, results, threshold)
			case options.AgentID == "":
				return errNeedsReview
			}
			review, err := withInput(a, output.open, func(host *core.Host, in io.Reader) (*result.Loop2, error) {
				return host.ProcessLoop2(cmd.Context(), in, options)
			})
			if errors.Is(err, core.ErrNoInput) {
				return errNeedsReview
			} else if err != nil {
				return err
			}
			return a.JSON(review)
		},
	}
	cmd.Flags().StringVar(&options.AgentID, "validator-id", "", "the reviewer's `name` (required for one review)")
	output.flags(cmd)
	taskFlags(cmd, &options)
	cmd.Flags().BoolVar(&wantConsensus, "consensus", false, "judge the results of several reviews")
	cmd.Flags().StringVar(&results, "results-file", "", "a `file` of results, in a JSON array or one after another (default stdin)")
	cmd.Flags().StringVar(&threshold, "threshold", "0.7", "the least mean `score` that passes")
	return failWith(cmd, 1, loop2Prefix)
}

func consensus(ctx context.Context, a *app.App, path, thresholdText string) error {
	threshold, err := number("--threshold", thresholdText)
	if err != nil {
		return err
	}
	input := func() (io.ReadCloser, error) {
		in, err := open(ctx, path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, message(loop2Prefix + "Results file not found: " + path)
		}
		return in, err
	}
	answer, err := withInput(a, input, func(host *core.Host, in io.Reader) (*result.Loop2Consensus, error) {
		return host.Loop2Consensus(in, threshold)
	})
	switch {
	case errors.Is(err, core.ErrNoInput) && path == "":
		return errNeedsResults
	case errors.Is(err, core.ErrNoInput):
		return errNotResults
	case errors.Is(err, core.ErrNotResults):
		return errNotResults + detail(err, core.ErrNotResults)
	case err != nil:
		return err
	}
	return a.JSON(answer)
}

// detail returns what err says beyond its kind, as a line to put under the original's message.
func detail(err, kind error) message {
	if more, ok := strings.CutPrefix(err.Error(), kind.Error()+": "); ok {
		return message("\n  " + more)
	}
	return ""
}
