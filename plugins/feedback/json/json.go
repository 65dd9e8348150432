// Package json reads findings and recommendations in JSON.
package json

import (
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads objects with a severity, and lists or counts keyed by one.
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `JSON, such as {"findings": [{"severity": "critical", "text": "..."}]}`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	switch b := &report.Blocks[i]; {
	case b.Kind == sdk.Code:
		return unparsed(b)
	case b.Kind < sdk.Object:
	case b.Label != "":
		return member(b, b.Parent >= 0 && listed(report, b.Parent))
	case listed(report, i):
		return element(b)
	}
	return nil
}

// listed reports whether block i is an element of a list of findings.
func listed(report *sdk.Report, i int) bool {
	list := report.Blocks[i].Parent
	if list < 0 || report.Blocks[list].Kind != sdk.Array {
		return false
	}
	key := words(report.Blocks[list].Label)
	switch key[strings.LastIndexByte(key, ' ')+1:] {
	case "findings", "issues", "problems", "concerns", "vulnerabilities", "bugs", "defects", "violations":
		return true
	}
	return key == "feedback"
}

// element reads an entry in a list of findings. One that states no severity is
// still a finding, so a warning is implied.
func element(b *sdk.Block) []sdk.Match {
	if m, ok := severity.Tag(&sdk.Block{Text: b.Text}); ok && m.Start < m.End {
		return []sdk.Match{m}
	}
	return []sdk.Match{{Value: severity.Warning}}
}

func member(b *sdk.Block, inFinding bool) []sdk.Match {
	key := words(b.Label)
	if value := rating(key, b, inFinding); value != "" {
		return []sdk.Match{{End: len(b.Text), Label: b.Label, Value: value, Scope: sdk.ScopeParent}}
	}
	m := sdk.Match{End: len(b.Text), Label: b.Label, Value: severity.Only(strings.TrimPrefix(key, "num ")), Scope: sdk.ScopeSection}
	if b.Kind == sdk.Value {
		_, err := strconv.ParseUint(b.Text, 10, 16)
		switch {
		case err == nil:
			m.Text = b.Text
		case b.Text == "true":
			m.Text = "1+"
		case b.Text == "false" || b.Text == "null" || b.Text == "":
			return nil
		default:
			m.Scope, m.Text = sdk.ScopeBlock, b.Text
		}
	}
	var matches []sdk.Match
	if m.Value != "" && key != "info" || key == "info" && b.Kind == sdk.Array {
		matches = append(matches, m)
	}
	if severity.IsAdvice(key) && (b.Kind == sdk.Array || (m.Scope == sdk.ScopeBlock && key != "recommendation")) {
		m.Value = severity.Recommendation
		matches = append(matches, m)
	}
	return matches
}

// rating returns the severity that a member gives to its object, or "".
func rating(key string, b *sdk.Block, inFinding bool) string {
	if b.Kind != sdk.Value {
		return ""
	}
	switch kind := severity.AttributeOf(key); {
	case kind == severity.Named, inFinding && kind != severity.Unrelated:
		switch value := words(b.Text); {
		case kind == severity.Priority && len(value) == 1:
			return severity.Of("P" + value)
		case kind == severity.Proxy && key != "level":
			return severity.Only(value)
		}
		return severity.Of(b.Text)
	case inFinding && b.Text == "true" && severity.Only(strings.TrimPrefix(key, "is ")) == severity.Critical:
		return severity.Critical
	case inFinding && key == "title":
		if m, ok := severity.Tag(&sdk.Block{Text: b.Text}); ok && m.Start < m.End {
			return m.Value
		}
	}
	return ""
}

// unparsed reads what it can of JSON that is cut off, or of findings in YAML:
// only that there is a critical one.
func unparsed(b *sdk.Block) []sdk.Match {
	yaml := (b.Language == "yaml" || b.Language == "yml") && scan.Holds(b.Text, "findings:", "issues:")
	if !yaml && !strings.HasPrefix(b.Language, "json") && (b.Language != "" || !strings.HasPrefix(b.Text, "{")) {
		return nil
	}
	for at := 0; ; {
		colon := strings.IndexByte(b.Text[at:], ':')
		if colon < 0 {
			return nil
		}
		key := strings.TrimRight(b.Text[at:at+colon], `"' `)
		start := strings.LastIndexAny(key, "\"' \n{,") + 1
		key, start = words(key[start:]), at+start
		at += colon + 1
		rest := strings.TrimLeft(b.Text[at:min(at+200, len(b.Text))], " \n\t")
		value := strings.TrimLeft(rest, `"'`)
		value = value[:strings.IndexAny(value+"\n", "\"',}\n")]
		entry := strings.TrimLeft(strings.TrimPrefix(rest, "["), " \n\t")
		if (severity.AttributeOf(key) != severity.Unrelated && severity.Only(value) == severity.Critical) ||
			(severity.Only(key) == severity.Critical && entry != rest && entry != "" && entry[0] != ']') {
			return []sdk.Match{{Start: start, End: at, Value: severity.Critical, Scope: sdk.ScopeSection, Text: "1+"}}
		}
	}
}

// words spells a key such as "mustFix" or "MUST_FIX" as "must fix".
func words(key string) string {
	if len(key) > 40 { // it is asked for each element of a list
		return ""
	}
	out := make([]byte, 0, 64)
	for i := range len(key) {
		if i > 0 && ascii.IsUpper(key[i]) && ascii.IsLower(key[i-1]) {
			out = append(out, ' ')
		}
		out = append(out, key[i])
	}
	return strings.ToLower(joints.Replace(string(out)))
}

var joints = strings.NewReplacer("_", " ", "-", " ")
