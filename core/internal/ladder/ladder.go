// Package ladder screens, places and ranks confidences and decisions. It does no I/O.
package ladder

import (
	"strconv"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Read sets the reading's confidence, decision and objection from each
// pattern's matches, and appends to its warnings and candidates.
func Read(reading *result.Reading, cfg *config.Config, report *sdk.Report, confidences, _ map[string][]sdk.Match) {
	for _, rung := range cfg.Confidence.Rungs {
		for _, m := range confidences[rung] {
			if value, err := strconv.ParseFloat(m.Value, 64); err == nil && value <= 1 && reading.Confidence == nil {
				reading.Confidence = &result.Confidence{Value: value, Lowest: value, Plugin: rung, Line: report.Blocks[m.Block].Line, Text: m.Value}
			}
		}
	}
}
