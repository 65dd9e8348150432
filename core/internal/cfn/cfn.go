// Package cfn gives verdict's readings the shape, wording and rounding of
// CFN Loop's tools. It does no I/O.
package cfn

import (
	"math/big"
	"strconv"
	"time"

	"github.com/verdict/verdict/core/result"
)

// Call is what a script said about one agent's output, and the output as text.
type Call struct {
	Agent     string
	Iteration int
	Output    string
	Time      time.Time
}

func (c Call) timestamp() string { return c.Time.UTC().Format("2006-01-02T15:04:05.000Z") }

// fixed is JavaScript's toFixed, which rounds a tie up where Go rounds it to even.
func fixed(f float64, decimals int) string {
	return new(big.Rat).SetFloat64(f).FloatString(decimals)
}

func round(f float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(fixed(f, decimals), 64)
	if rounded == 0 {
		return 0 // not -0
	}
	return rounded
}

// source names the kind of a stated confidence.
func source(c *result.Confidence) string {
	if c.Plugin == "words" {
		return "qualitative"
	}
	return "explicit"
}

func confidenceProvenance(reading *result.Reading) result.Provenance {
	p := result.Provenance{AgentError: reading.AgentError, Warnings: reading.Warnings}
	if c := reading.Confidence; c != nil {
		p.Plugin, p.Line, p.Weak = c.Plugin, c.Line, c.Weak
	}
	return p
}

// list keeps an empty list from printing as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
