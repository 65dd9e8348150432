package severity

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
)

// Of returns the severity that a severity field or cell states, or "". A remark
// may follow it, "High (data loss)", or a score precede it, "9.8 (Critical)".
// A menu of severities states none.
func Of(value string) string {
	value = value[:min(len(value), 120)]
	switch strings.ToLower(value) {
	case "error", "urgent", "highest":
		return Critical
	case "note", "style", "hint":
		return Suggestion
	}
	var buf [maxPhrases]phrase
	list := split(buf[:0], value, 0)
	if len(list) > 1 && list[0].level.value == "" && list[0].digits != "" && list[0].others <= 1 {
		list = list[1:]
	}
	isMenu := strings.Count(value, "|") > 1 || len(list) > 2 && list[1].pure() && list[2].pure()
	switch {
	case len(list) == 0, isMenu, list[0].negated, list[0].measure, list[0].leading > 0, list[0].others > 3, list[0].level.value == "":
		return ""
	case len(list) > 1 && isRegraded(value, &list[0], &list[1]):
		return list[1].level.value
	}
	return strongest(list[:min(len(list), 2)], 0).value
}

// isRegraded reports whether a value changes one severity to another: "major →
// minor". The second may be only the risk that a fix would leave, so a critical
// one is lowered only where a word says so.
func isRegraded(value string, from, to *phrase) bool {
	if !from.pure() || !to.pure() || to.negated || strings.TrimSpace(value[from.end:to.start]) != "→" {
		return false
	}
	remark := strings.ToLower(strings.Trim(value[to.end:], " ()[],."))
	return from.level.value != Critical || remark == "reassessed" || remark == "downgraded" || remark == "reclassified"
}

// Only is like [Of], for text that must be a severity and nothing more.
func Only(text string) string {
	if len(text) > 40 {
		return ""
	}
	first, _, _ := strings.Cut(text, "(")
	if p := read(first, 0, len(first)); !p.pure() || p.negated {
		return ""
	}
	return Of(text)
}

// strongest returns the severity of list[i], given the pure phrases after it.
func strongest(list []phrase, i int) level {
	l := list[i].level
	for _, p := range list[i+1:] {
		if !p.pure() || p.negated || p.count != "" {
			break
		}
		if p.level.outranks(l) {
			l = p.level
		}
	}
	return l
}

// Attribute tells what a label is to a finding's severity.
type Attribute int

// A label names the severity itself, or something that stands in when no severity is given.
const (
	Unrelated Attribute = iota
	Proxy               // "Risk", "Impact"
	Priority
	Named // "Severity"
)

// AttributeOf classifies the label of a field or column.
func AttributeOf(label string) Attribute {
	if len(label) > 32 {
		return Unrelated
	}
	switch strings.ToLower(strings.Trim(scan.BeforeFirst(label, "/", "("), " .:")) {
	case "severity", "sev", "severity level", "criticality", "issue severity", "final severity", "adjusted severity",
		"severidad", "severidade", "gravedad", "gravidade", "sévérité", "gravité", "schweregrad", "серьёзность", "серьезность", "критичность",
		"严重程度", "严重性", "严重级别", "严重度", "级别", "等级", "重要度", "重大度", "深刻度", "심각도":
		return Named
	case "priority", "pri", "prio", "prioridad", "prioridade", "priorité", "priorität", "приоритет", "优先级", "優先度", "우선순위":
		return Priority
	case "risk", "risk level", "risk rating", "impact", "level", "type", "kind", "class", "classification", "category", "tier", "rating", "rank", "tag", "label", "cvss":
		return Proxy
	}
	return Unrelated
}

// IsOwn reports whether a severity is in a word that only findings have:
// "blocker" or "nit", but not "high".
func IsOwn(text string) bool {
	p := read(text, 0, len(text))
	return p.level.value != "" && !p.level.scale
}
