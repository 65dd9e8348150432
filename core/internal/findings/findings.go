// Package findings turns the blocks that feedback formats marked into a
// review's open findings. It does no I/O.
package findings

import (
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Read appends to the reading's findings, recommendations, warnings and
// candidates, from each format's matches. The decision has been read already.
func Read(reading *result.Reading, cfg *config.Config, report *sdk.Report, matches map[string][]sdk.Match) {
	for _, format := range cfg.Formats {
		for _, m := range matches[format] {
			b := report.Blocks[m.Block]
			reading.Findings = append(reading.Findings, result.Finding{Severity: result.Severity(strings.ToUpper(m.Value)), Text: b.Text, Plugin: format, Line: b.Line})
		}
	}
}
