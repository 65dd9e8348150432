package read

import (
	"context"

	"github.com/verdict/verdict/core/internal/read/testlog"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Tests reads a test log or results file, with one adapter or, given "", with
// all of the config's. A log that is empty or unknown is no error: it is not green.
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
	return testlog.Merge(text, adapters, runs), nil
}
