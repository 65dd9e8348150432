// Package severity holds the severity vocabularies that the feedback formats
// share, and the grammar of the titles, tags and totals made from them.
package severity

import (
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// The values of a feedback match.
const (
	Critical       = "CRITICAL"
	Warning        = "WARNING"
	Suggestion     = "SUGGESTION"
	Recommendation = "RECOMMENDATION"
)

// class is the part that a word plays in a severity phrase.
type class uint8

const (
	other     class = iota // says something of its own
	filler                 // "remaining", "before merge"
	attribute              // "severity", "priority"
	singular               // "issue"
	plural                 // "issues"
	negation               // "no"
)

// level is what a severity word means.
type level struct {
	value string
	noun  class // singular or plural when the word also names a finding: "blockers"
	scale bool  // measures anything at all: "high"
	faint bool  // an everyday word, which is a severity only in a title or a field
	firm  bool  // outranks any other severity beside it
}

// levelOf takes a word, or two joined by a space, in lower case.
func levelOf(word string) level {
	switch word {
	case "critical", "crit", "blocking", "blocks merge", "sev0", "sev1", "sev 0", "sev 1", "release blocking", "merge blocking",
		"crítico", "crítica", "critico", "critique", "kritisch", "bloquant", "bloqueante", "критично", "критическая", "критический",
		"严重", "嚴重", "致命", "致命的", "阻塞", "阻断", "重大", "クリティカル", "치명적", "치명", "심각", "심각한", "크리티컬":
		return level{value: Critical, firm: true}
	case "blocker", "showstopper":
		return level{value: Critical, firm: true, noun: singular}
	case "blockers", "criticals", "showstoppers",
		"críticos", "críticas", "critici", "critiques", "kritische", "bloquants", "bloqueantes", "bloqueadores", "критические", "критичные":
		return level{value: Critical, firm: true, noun: plural}
	case "must fix", "mustfix", "must address", "must change", "must resolve":
		return level{value: Critical, firm: true}
	case "p0", "fatal", "severe", "必须修复", "必须修改", "必須", "緊急", "紧急", "긴급":
		return level{value: Critical}
	case "required changes", "required fixes", "mandatory fixes":
		return level{value: Critical, faint: true, noun: plural}
	case "high", "medium", "med", "moderate", "alta", "alto", "media", "medio", "média", "médio", "haute", "moyen", "moyenne", "hoch", "mittel",
		"высокий", "средний", "高", "中", "中等", "높음", "중간", "보통":
		return level{value: Warning, scale: true}
	case "major", "important", "should fix", "should address", "p1", "p2", "warn", "sev2", "sev3", "sev 2", "sev 3", "serious",
		"importante", "majeur", "wichtig", "важно", "警告", "重要", "主要", "一般", "경고", "중요", "주요":
		return level{value: Warning}
	case "significant":
		return level{value: Warning, faint: true}
	case "warning", "advertencia", "aviso", "avertissement", "warnung":
		return level{value: Warning, noun: singular}
	case "warnings", "majors", "advertencias", "avisos", "importantes", "avertissements", "majeurs", "warnungen", "wichtige", "предупреждения", "важные":
		return level{value: Warning, noun: plural}
	case "low", "baja", "bajo", "baixa", "baixo", "faible", "niedrig", "низкий", "低", "낮음":
		return level{value: Suggestion, scale: true}
	case "lower", "lowest":
		return level{value: Suggestion, scale: true, faint: true}
	case "minor", "info", "informational", "p3", "p4", "sev4", "trivial", "menor", "mineur", "轻微", "次要", "軽微", "경미", "사소":
		return level{value: Suggestion}
	case "suggestion", "nit", "nitpick", "sugerencia", "sugestão", "vorschlag":
		return level{value: Suggestion, noun: singular}
	case "suggestions", "nits", "nitpicks", "minors", "sugerencias", "sugestões", "menores", "mineurs", "vorschläge", "предложения":
		return level{value: Suggestion, noun: plural}
	case "non blocking", "nonblocking", "non critical", "not blocking", "non blocker", "optional", "consider", "advisory", "cosmetic",
		"nice to", "could fix", "建议", "建議", "提案", "제안", "권장":
		return level{value: Suggestion, faint: true}
	case "non blockers":
		return level{value: Suggestion, faint: true, noun: plural}
	}
	return level{}
}

func classOf(word string) class {
	switch word {
	case "issue", "finding", "problem", "bug", "concern", "defect", "vulnerability", "flaw", "gap", "error", "item", "comment",
		"observation", "note", "regression", "failure", "violation", "hole", "inaccuracy", "problema", "problème":
		return singular
	case "issues", "findings", "problems", "bugs", "concerns", "defects", "vulnerabilities", "flaws", "gaps", "errors", "items",
		"comments", "observations", "notes", "regressions", "failures", "violations", "risks", "fixes", "improvements", "recommendations",
		"actions", "points", "weaknesses", "enhancements", "ups", "followups", "feedback", "polish", "haves",
		"problemas", "hallazgos", "achados", "problèmes", "probleme", "befunde", "problemi", "проблемы", "замечания", "ошибки",
		"问题", "問題", "缺陷", "指摘", "事項", "이슈", "문제", "사항":
		return plural
	case "severity", "sev", "priority", "risk", "impact", "level", "severidad", "severidade", "gravedad", "prioridad", "prioridade", "sévérité", "gravité",
		"priorité", "schweregrad", "priorität", "серьёзность", "приоритет", "严重程度", "严重性", "严重级别", "优先级", "级别", "风险", "重要度", "重大度", "深刻度", "優先度", "심각도", "우선순위":
		return attribute
	case "found", "identified", "detected", "remaining", "open", "new", "outstanding", "unresolved", "additional", "other", "potential", "total", "count",
		"and", "or", "to", "be", "the", "for", "of", "with", "that", "a", "have", "has", "fix", "fixed", "resolved", "addressed", "all", "still",
		"before", "merge", "merging", "release", "ship", "production", "approval", "required", "recommended", "immediate", "immediately", "now", "soon",
		"action", "attention", "follow", "up", "style", "tier", "pre", "existing", "very", "危", "级", "項", "个", "件", "건":
		return filler
	case "no", "zero", "none", "without":
		return negation
	}
	return other
}

// unspacedWord returns the length of the longest known word that opens text in
// a script without spaces, or 0.
func unspacedWord(text string) int {
	for n := min(len(text)/3, 6) * 3; n > 0; n -= 3 {
		if levelOf(text[:n]).value != "" || classOf(text[:n]) != other {
			return n
		}
	}
	return 0
}

// measures reports whether a word after a severity makes it the measure of
// something that is no finding: "critical path", "high confidence".
func (l level) measures(word string) bool {
	switch word {
	case "path", "paths", "confidence", "effort", "complexity", "coverage", "section", "sections", "success", "version", "call", "calls":
		return true
	}
	return l.scale && word == "level"
}

// levelOfID returns the severity that an id spells out: P0-4, CRIT-1, WR-02.
func levelOfID(id string) level {
	prefix, _, _ := strings.Cut(id, "-")
	if l := levelOf(strings.ToLower(prefix)); l.value != "" {
		return level{value: l.value}
	}
	return level{}
}

// hintOfID returns the severity that an id's initials stand for by custom.
func hintOfID(id string) string {
	switch strings.TrimRight(id, "0123456789-.#ab") {
	case "CR", "BL", "C":
		return Critical
	case "WR", "HI", "ME", "MD", "MAJ", "IMP", "H", "M", "W":
		return Warning
	case "IN", "LO", "MIN", "SUG", "L":
		return Suggestion
	}
	return ""
}

// OfEmoji returns the severity that a block's first emoji stands for, or "".
func OfEmoji(emoji string) string {
	switch r, _ := utf8.DecodeRuneInString(emoji); r {
	case '🔴', '🟥', '🚨', '⛔', '🛑':
		return Critical
	case '🟠', '🟧', '🟡', '🟨':
		return Warning
	case '🔵', '🟦', '🟢', '🟩', '💡':
		return Suggestion
	}
	return ""
}

// OfColour is like [OfEmoji], for the coloured dots and squares that make a scale.
func OfColour(emoji string) string {
	if r, _ := utf8.DecodeRuneInString(emoji); strings.ContainsRune("🚨⛔🛑💡", r) {
		return ""
	}
	return OfEmoji(emoji)
}

// Mentioned is a quick test that rules out most blocks with no severity in them.
func Mentioned(b *sdk.Block) bool {
	if OfEmoji(b.Emoji) != "" {
		return true
	}
	var buf [16]byte // the word so far, in lower case
	for text, i := b.Text, 0; i < len(text); i++ {
		start := i
		for ; i < len(text) && (ascii.IsLetter(text[i]) || ascii.IsDigit(text[i])); i++ {
			buf[(i-start)%len(buf)] = text[i] | 0x20
		}
		isForeign := i < len(text) && text[i] >= 0xc3 && text[i] != 0xe2
		mayBeID := start <= 1 && i > start && (i-start < 2 || !ascii.IsLower(text[start+1]))
		if isForeign || mayBeID && hintOfID(text[start:i]) != "" {
			return true
		}
		if n := i - start; n > 1 && n <= len(buf) && opensLevel(string(buf[:n]), text, i) {
			return true
		}
	}
	return false
}

// opensLevel reports whether a word, which ends at an offset of text, is a severity or may start one.
func opensLevel(word, text string, end int) bool {
	if !opensPair(word) {
		return levelOf(word).value != ""
	}
	pair, _ := pairAt(word, text, end)
	return pair.value != "" || word == "must" || word == "blocks"
}
