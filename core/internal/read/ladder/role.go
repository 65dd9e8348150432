package ladder

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// role is what a heading, or a line with blocks beneath it, makes of them.
type role struct {
	summary bool   // it sums up: "Verdict", "Conclusion"
	entry   bool   // it is one finding, check or option
	group   bool   // it lists findings, or things yet to be done
	foreign string // why what follows is not the writer's answer
}

func (p *page) role(i int) role {
	r, known := p.roles[i]
	if known || i == p.title {
		return r
	}
	b := &p.blocks[i]
	name, numbered := nameOf(b.Text)
	switch {
	case isEntryName(b.Text, name):
		r.entry = true
	case name.count() <= 5 && (name.starts("overall", "final", "tl dr", "bottom line", "sign off", "decision and", "verdict and", "conclusion and", "summary and") ||
		name.last().is("confidence", "score", "scores", "level", "assessment", "verdict", "decision", "recommendation", "summary", "conclusion", "conclusions", "signoff", "outcome", "rating")):
		r.summary = true
	case name.has("criteria", "next steps", "requirements", "goals", "targets", "findings", "issues", "lessons", "options", "alternatives", "suggestions", "recommendations", "warnings") || isSeverity(name):
		r.group = true
	default:
		r.entry = numbered && (b.Kind != sdk.Heading || b.Level > 2)
	}
	if isSection(b) {
		r.foreign = p.foreign(name, name)
	} else {
		sentence := lastSentence(strings.TrimRight(tail(b.Text), " "))
		r.foreign = p.foreign(wordsOf(sentence), wordsOf(lastClause(sentence)))
	}
	p.roles[i] = r
	return r
}

// foreign says why a heading or an introduction makes what follows it somebody else's.
func (p *page) foreign(sentence, clause words) string {
	switch {
	case clause.has(p.cues.earlier...) && clause.count() <= 7 && !clause.has("since", "from", "to", "fixed", "resolved", "addressed", "before merge", "before merging"):
		return "an earlier round's"
	case clause.has("my", "i", "i'm", "i've", "requested") && !sentence.starts("if"):
	case clause.has(p.cues.example...), clause.is("format", "schema", "usage"):
		return "an example"
	case clause.has(p.cues.hearsay...):
		return "somebody else's"
	case sentence.starts("if", "unless", "otherwise"):
		return "hypothetical"
	}
	return ""
}

// nameOf returns a heading's words without its number, and without the value
// or remark that follows them.
func nameOf(text string) (name words, numbered bool) {
	text = head(text)
	rest := strings.TrimLeft(text, "#0123456789.)")
	if numbered = hasDigit(text[:len(text)-len(rest)]) && scan.Starts(rest, " ", ":"); numbered {
		text = strings.TrimLeft(rest, ": ")
	}
	return wordsOf(scan.BeforeFirst(text, ":", "(", " - ", "—", "–")), numbered
}

// isEntryName knows "Finding 3", "Option B", "SEC-01: ..." and "[HIGH] ...".
func isEntryName(text string, name words) bool {
	second := name.rest().first()
	if name.starts("finding", "issue", "option", "alternative", "approach", "check", "claim", "scenario", "hypothesis", "bug", "worker", "lesson", "concern", "risk") &&
		(len(second) == 1 || startsWithDigit(string(second))) {
		return true
	}
	token, more, _ := strings.Cut(strings.TrimLeft(head(text), "["), " ")
	id := strings.TrimRight(token, ":.])")
	if more == "" || id == "" {
		return false
	}
	isSetOff := id != token || scan.Starts(more, "-", "—", "–")
	isID := ascii.IsUpper(id[0]) && scan.IsCapitals(id) && ascii.IsDigit(id[len(id)-1])
	if isID {
		return isSetOff || strings.Contains(id, "-")
	}
	return isSetOff && isSeverity(wordsOf(id))
}

func isSeverity(w words) bool {
	return w.is("critical", "blocker", "high", "major", "important", "medium", "warning", "low", "minor", "nit", "suggestion", "p0", "p1", "p2", "p3")
}

// findingFields counts the fields of a finding among a block's adjacent lines,
// or among the members of its JSON object.
func (p *page) findingFields(block int) int {
	group := func(i int) int {
		if p.blocks[i].Kind == sdk.Value {
			return p.blocks[i].Parent
		}
		return p.spots[i].run
	}
	if p.fields == nil {
		p.fields = map[int]int{}
		for i := range p.blocks {
			if isOwn(&p.blocks[i]) && isFindingField(&p.blocks[i]) {
				p.fields[group(i)]++
			}
		}
	}
	return p.fields[group(block)]
}

func isFindingField(b *sdk.Block) bool {
	name, _ := fieldOf(b)
	if b.Kind == sdk.Value {
		name = wordsOf(b.Label)
	}
	return name.is("severity", "priority", "tags", "insight", "location", "file", "line", "category", "cwe", "impact")
}

// linesNamed counts the writer's own lines that open with a field name.
func (p *page) linesNamed(name words) int {
	if p.names == nil {
		p.names = map[words]int{}
		for i := range p.blocks {
			if b := &p.blocks[i]; isOwn(b) && isProse(b) {
				field, _ := fieldOf(b)
				p.names[field]++
			}
		}
	}
	return p.names[name]
}
