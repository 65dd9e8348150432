package core

import (
	"context"
	"io"

	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// ReadOptions narrow or widen [Host.Read]. The zero value reads everything.
type ReadOptions struct {
	Kinds   []sdk.Kind // some of sdk.Confidence, sdk.Decision, sdk.Stance, sdk.Citation and sdk.Feedback; nil for all
	Explain bool       // fill Reading.Candidates
}

// Read finds the confidence, decision, findings and recommendations in one
// agent's output. What the output does not state is nil, never a default.
func (h *Host) Read(ctx context.Context, output io.Reader, options ReadOptions) (*result.Reading, error) {
	data, err := h.reader.Slurp(output)
	if err != nil {
		return nil, err
	}
	return h.reader.Read(ctx, data, read.Options{Kinds: options.Kinds, Explain: options.Explain})
}

// ReadStream reads many outputs at once. Each line of in is {"id": ..., "text": "..."},
// and is answered on out, in order and as soon as it can be, by one line of JSON:
// the id with the fields of a [result.Reading], or with "error". It returns at the end of in.
func (h *Host) ReadStream(ctx context.Context, in io.Reader, out io.Writer, options ReadOptions) error {
	return h.reader.Stream(ctx, in, out, read.Options{Kinds: options.Kinds, Explain: options.Explain})
}
