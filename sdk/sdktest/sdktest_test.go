package sdktest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestRun(t *testing.T) {
	shout := &sdk.Envelope{Name: "shout", Unwrap: func(_ context.Context, output []byte) (*sdk.Message, error) {
		return &sdk.Message{Text: strings.TrimPrefix(string(output), "ANSWER "), OutputTokens: 2}, nil
	}}
	sdktest.Run(t, "testdata", shout)
}
