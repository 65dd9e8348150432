package core

import (
	"context"
	"io"

	"github.com/verdict/verdict/core/result"
)

// ReadTests reads a test runner's log or results file, with the named adapter
// or, given "", with all of them. An unknown format is no error: it is not green.
func (h *Host) ReadTests(ctx context.Context, log io.Reader, adapter string) (*result.TestRun, error) {
	data, err := h.reader.Slurp(log)
	if err != nil {
		return nil, err
	}
	return h.reader.Tests(ctx, data, adapter)
}
