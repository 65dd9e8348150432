package read

import (
	"context"

	"github.com/verdict/verdict/core/internal/read/testlog"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Tests reads a test log or results file, with one adapter or, given "", with
// all of the config's. A log that is empty or unknown is no error: it is not green.
// Secrets are masked in the result.
func (r *Reader) Tests(ctx context.Context, data []byte, adapter string) (*result.TestRun, error) {
	if adapter == "" {
		r.Host.Start(sdk.Tests)
	}
	text, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	if text, err = testlog.Clean(text); err != nil {
		return nil, err
	}
	adapters := r.Config.Adapters
	if adapter != "" {
		adapters = []string{adapter}
	}
	runs, err := r.Host.Parse(ctx, text, adapters)
	if err != nil {
		return nil, err
	}
	run := testlog.Merge(text, adapters, runs)
	maskRun(run, secret.Own())
	return run, nil
}

func maskRun(run *result.TestRun, secrets *secret.Masker) {
	for _, tests := range [][]result.Test{run.Tests, run.Failures} {
		for i, t := range tests {
			tests[i].Suite, tests[i].Name = secrets.Name(t.Suite), secrets.Name(t.Name)
		}
	}
	for _, t := range run.Tests {
		secrets.Fields(t.Message) // which a failure shares
	}
	for i, e := range run.Errors {
		run.Errors[i].Message = secrets.Text(e.Message)
	}
}
