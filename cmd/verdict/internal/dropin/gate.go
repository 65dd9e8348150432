package dropin

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

func gateCommand(a *app.App) *cobra.Command {
	var rateText, thresholdText, mode string
	cmd := &cobra.Command{
		Use:   "gate-check [--pass-rate N] [--mode MODE | --threshold N]",
		Short: "Compare a pass rate with a mode's threshold",
		Long: "Compare a pass rate with a threshold. Without --pass-rate the rate comes from stdin, as a number\n" +
			"or as the JSON of parse-test-results, and is 0 if there is none.\n" +
			"The exit code is 0 when the gate is passed, 1 when it is failed and 3 for an error.",
		Example: "  verdict parse-test-results auto test.log | verdict gate-check --mode mvp",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownOption(args[0])
			}
			var threshold *float64
			if cmd.Flags().Changed("threshold") {
				value, err := number("--threshold", thresholdText)
				if err != nil {
					return err
				}
				threshold = &value
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			var rate float64
			if cmd.Flags().Changed("pass-rate") {
				rate, err = number("--pass-rate", rateText)
			} else {
				rate, err = pipedRate(cmd.Context())
			}
			if err != nil {
				return err
			}
			gate, err := host.GateCheck(rate, mode, threshold)
			if err != nil {
				return err
			}
			if err := a.JSON(gate); err != nil || gate.Passed {
				return err
			}
			return &app.Exit{Code: 1}
		},
	}
	cmd.Flags().StringVar(&rateText, "pass-rate", "", "the pass `rate`, from 0 to 1")
	cmd.Flags().StringVar(&mode, "mode", "", "mvp, standard, enterprise, strict or a `mode` of your own (default standard)")
	cmd.Flags().StringVar(&thresholdText, "threshold", "", "the least `rate` that passes, in place of the mode's")
	return failWith(cmd, app.ExitError, "Error: ")
}

// maxPiped leaves room for the log that parse-test-results echoes.
const maxPiped = 256 << 20

// pipedRate reads one number, or one object's passRate, from stdin.
func pipedRate(ctx context.Context) (float64, error) {
	in, err := open(ctx, "")
	if errors.Is(err, core.ErrNoInput) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer in.Close()
	var value any
	decoder := json.NewDecoder(io.LimitReader(in, maxPiped))
	if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
		return 0, nil
	}
	if fields, ok := value.(map[string]any); ok {
		if fields["testsSource"] == "claimed" {
			return 0, errors.New("the passRate on stdin is an agent's claim: pipe in the JSON of parse-test-results")
		}
		value = fields["passRate"]
	}
	rate, ok := value.(float64)
	if _, err := decoder.Token(); !ok || !errors.Is(err, io.EOF) {
		return 0, errors.New("stdin must hold one number or one result of parse-test-results; or give --pass-rate")
	}
	return rate, nil
}
