// Package field reads a severity that is a field of a finding.
package field

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin marks the field. The host finds the finding that it belongs to.
var Plugin = &sdk.Pattern{
	Name: "field",
	Doc:  `a field of a finding, such as "Severity: high"`,
	Kind: sdk.Feedback,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if b.Kind == sdk.Code {
			if m, ok := record(b.Text); ok {
				m.Block = i
				matches = append(matches, m)
			}
		}
		if b.Kind > sdk.Item || severity.IsLegend(b) {
			continue
		}
		m, ok := inLine(b)
		if !ok && i > 0 && report.Blocks[i-1].Kind <= sdk.Item && severity.AttributeOf(report.Blocks[i-1].Text) == severity.Named {
			m, ok = match(strings.TrimSuffix(report.Blocks[i-1].Text, ":"), b.Text, 0)
		}
		if ok {
			m.Block = i
			matches = append(matches, m)
		}
	}
	return matches, nil
}

// inLine reads the best of the fields on one line: "File: a.go | Severity: high".
func inLine(b *sdk.Block) (best sdk.Match, found bool) {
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
			return sdk.Match{Start: from, End: from + 3, Label: label, Value: severity.Critical, Scope: sdk.ScopeParent}, true
		}
		if kind <= rank || (start > 0 && kind == severity.Proxy) {
			continue
		}
		if m, ok := match(label, b.Text, from); ok {
			if start > 0 && !opensWithField(b.Text) {
				m.Scope, m.Start = sdk.ScopeBlock, start
			}
			best, found, rank = m, true, kind
		}
	}
	return best, found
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

func match(label, text string, start int) (sdk.Match, bool) {
	value := text[start:]
	if end := strings.IndexAny(value, ".,;|)"); end > 0 && strings.Count(value, "|") < 2 && !strings.ContainsAny(value[:end], "0123456789") {
		value = value[:end]
	} else if end := strings.Index(value, " | "); end > 0 && strings.Contains(value, ":") {
		value = value[:end]
	}
	m := sdk.Match{Start: start, End: start + len(value), Label: label, Value: severity.Of(value), Scope: sdk.ScopeParent}
	if severity.AttributeOf(label) == severity.Proxy {
		first, _, _ := strings.Cut(value, " - ")
		first, _, _ = strings.Cut(first, " — ")
		m = sdk.Match{Value: severity.Only(first), Scope: sdk.ScopeParent}
	}
	return m, m.Value != ""
}

// record reads a fence that holds the fields of one finding, one to a line.
func record(code string) (m sdk.Match, ok bool) {
	if !strings.Contains(code, "everity:") {
		return m, false
	}
	at := 0
	for line := range strings.Lines(code) {
		label, value, _ := strings.Cut(line, ": ")
		switch label = strings.ToLower(label); label {
		case "severity":
			if m.Value != "" {
				return m, false
			}
			m.Label = label
			m.Start, m.End, m.Value = at, at+len(strings.TrimSpace(line)), severity.Of(strings.TrimSpace(value))
		case "issue", "title", "finding", "problem":
			if m.Text == "" {
				m.Text = strings.TrimSpace(value)
			}
		}
		at += len(line)
	}
	return m, m.Value != "" && m.Text != ""
}
