package core_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
)

// warmHost runs the bundled plugins in a child process if "make bench" names the binary.
func warmHost(b *testing.B) *core.Host {
	options := core.Options{Plugins: plugins.All(), Dir: b.TempDir()}
	if bin := os.Getenv("VERDICT_BIN"); bin != "" {
		options.Serve = []string{bin, "plugin", "serve"}
	}
	host, err := core.Open(options)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = host.Close() })
	return host
}

func BenchmarkWarm(b *testing.B) {
	reply := "# Review\n\nThe retry logic reads well, and 41 of 42 tests pass (97%).\n\n## Critical\n\n- `pay.go:12`: a retry can charge twice.\n\n## Warnings\n\n" +
		strings.Repeat("- **Unbounded wait** in `queue.go:80`: the worker sleeps without a deadline, so a stuck peer holds it for ever.\n", 16) +
		"\n**Confidence:** 0.72 (threshold 0.9)\n"
	host := warmHost(b)
	for name, kind := range map[string]sdk.Kind{"confidence": sdk.Confidence, "findings": sdk.Feedback} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				reading, err := host.Read(b.Context(), strings.NewReader(reply), core.ReadOptions{Kinds: []sdk.Kind{kind}})
				if err != nil || (reading.Confidence == nil && len(reading.Findings) == 0) {
					b.Fatal(reading, err)
				}
			}
		})
	}
	b.Run("consensus", func(b *testing.B) {
		results := strings.Repeat(`{"validatorId": "v", "score": 0.9, "scoreSource": "explicit", "criticalCount": 0, "output": `+strconv.Quote(reply)+"}\n", 10)
		for b.Loop() {
			if consensus, err := host.Loop2Consensus(strings.NewReader(results), 0.9); err != nil || !consensus.Passed {
				b.Fatal(consensus, err)
			}
		}
	})
}
