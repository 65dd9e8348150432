// Package field reads a severity that is a field of a finding.
package field

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin marks the field. The host finds the finding that it belongs to.
var Plugin = &sdk.Pattern{
	Name: "field",
	Doc:  `a field of a finding, such as "Severity: high"`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	var m sdk.Match
	switch b := &report.Blocks[i]; {
	case b.Kind == sdk.Code:
		m = record(b.Text)
	case b.Kind <= sdk.Item && !severity.IsLegend(b):
		m = inLine(b)
		above := &report.Blocks[max(i-1, 0)]
		if m.Value == "" && above.Kind <= sdk.Item && severity.AttributeOf(above.Text) == severity.Named {
			m = match(strings.TrimSuffix(above.Text, ":"), b.Text, 0)
		}
	}
	if m.Value == "" {
		return nil
	}
	return []sdk.Match{m}
}

// inLine reads the best of the fields on one line: "File: a.go | Severity: high".
func inLine(b *sdk.Block) (best sdk.Match) {
	marks := ":=" // much quicker to search for while they are ASCII
	if strings.Contains(b.Text, "：") {
		marks = ":：="
	}
	rank := severity.Unrelated
	for from, n := 0, 0; n < 8; n++ {
		colon := strings.IndexAny(b.Text[from:], marks)
		if colon < 0 {
			break
		}
		colon += from
		start := labelStart(b.Text, from, colon)
		label := strings.TrimSpace(b.Text[start:colon])
		from = len(b.Text) - len(strings.TrimLeft(b.Text[colon:], ":：= "))
		kind := severity.AttributeOf(label)
		if start == 0 && strings.EqualFold(label, "blocking") && strings.EqualFold(b.Text[from:min(from+3, len(b.Text))], "yes") {
			return sdk.Match{Start: from, End: from + 3, Label: label, Value: severity.Critical, Scope: sdk.ScopeParent}
		}
		isSetting := b.Text[colon] == '=' && slices.ContainsFunc(b.Code, func(s sdk.Span) bool { return s.Start <= colon && colon < s.End })
		if kind <= rank || start > 0 && (kind == severity.Proxy || isSetting) {
			continue
		}
		if m := match(label, b.Text, from); m.Value != "" {
			if start > 0 && !opensWithField(b.Text) {
				m.Scope, m.Start = sdk.ScopeBlock, start
			}
			best, rank = m, kind
		}
	}
	return best
}

// labelStart returns where the label before a colon starts.
func labelStart(text string, from, colon int) int {
	if severity.AttributeOf(text[from:colon]) != severity.Unrelated {
		return from
	}
	start := from + strings.LastIndexAny(text[from:colon], " ([|") + 1
	// After another word only a capital tells a label from prose: "a.go Severity: high".
	if before := strings.TrimRight(text[:start], " "); start < colon && before != "" && start > len(before) &&
		before[len(before)-1]|0x20-'a' < 26 && (text[start]-'A' >= 26 || from == 0) {
		return from
	}
	return start
}

// opensWithField tells a row of fields from a finding that ends in one.
func opensWithField(text string) bool {
	label, _, _ := strings.Cut(text, ":")
	switch strings.ToLower(label) {
	case "file", "files", "location", "line", "lines", "where", "status", "confidence", "effort", "id", "source", "area", "component", "cwe", "owasp":
		return true
	}
	return severity.AttributeOf(label) != severity.Unrelated
}

func match(label, text string, start int) sdk.Match {
	value := text[start:]
	if end := strings.IndexAny(value, ".,;|)"); end > 0 && strings.Count(value, "|") < 2 && !strings.ContainsAny(value[:end], "0123456789") {
		value = value[:end]
	} else if end := strings.Index(value, " | "); end > 0 && strings.Contains(value, ":") {
		value = value[:end]
	}
	if severity.AttributeOf(label) == severity.Proxy {
		return sdk.Match{Value: severity.Only(scan.BeforeFirst(value, " - ", " — ")), Scope: sdk.ScopeParent}
	}
	return sdk.Match{Start: start, End: start + len(value), Label: label, Value: severity.Of(value), Scope: sdk.ScopeParent}
}

// record reads a fence that holds the fields of one finding, one to a line.
func record(code string) (m sdk.Match) {
	at, severities := 0, 0
	for line := range strings.Lines(code) {
		switch label, value, _ := strings.Cut(line, ": "); label {
		case "severity", "Severity":
			m.Start, m.End, m.Value = at, at+len(strings.TrimSpace(line)), severity.Of(strings.TrimSpace(value))
			m.Label, severities = "severity", severities+1
		case "issue", "Issue", "title", "Title", "finding", "Finding", "problem", "Problem":
			m.Text = cmp.Or(m.Text, strings.TrimSpace(value))
		}
		at += len(line)
	}
	if severities != 1 || m.Text == "" {
		return sdk.Match{}
	}
	return m
}
