package python

import (
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// statementSkips reads a statement that is no definition. A mark that is only
// given a name counts where that name is used.
func (r *reader) statementSkips(s *outline.Statement, in scope) {
	if r.Reads(s.First, "__test__", "=", "False") {
		r.out.Skips = append(r.out.Skips, sdk.Skip{Span: r.Span(s.First, s.Last), Over: in.over, Conditional: in.conditional})
		return
	}
	before, name := len(r.out.Skips), r.At(s.First).Text
	r.marks(s.First, s.Last, in)
	namesMark := r.Reads(s.First+1, "=", "pytest", ".", "mark") || r.Reads(s.First+1, "=", "unittest")
	if namesMark && name != "pytestmark" && len(r.out.Skips) > before {
		r.aliases[name], r.out.Skips = r.out.Skips[before], r.out.Skips[:before]
	}
}

// marks adds the skips among some tokens.
func (r *reader) marks(first, last int, in scope) {
	for i := first; i <= last; i++ {
		skip, found := r.mark(i)
		if !found {
			continue
		}
		start, end := i, i
		for r.At(start-1).Is(".") && start-2 >= first {
			start -= 2
		}
		if r.At(i + 1).Is("(") {
			end = r.At(i + 1).Match
		}
		skip.Span, skip.Over = r.Span(start, end), in.over
		skip.Conditional = skip.Conditional || in.conditional || r.At(end+1).Is("if")
		if call := r.At(i).Parent; r.At(call - 1).Is("param") { // it marks one case
			skip.Over = r.Span(call-1, r.At(call).Match)
		}
		r.out.Skips = append(r.out.Skips, skip)
	}
}

// mark says what kind of skip the word at i makes, if any.
func (r *reader) mark(i int) (skip sdk.Skip, found bool) {
	word, decorates := r.At(i), r.At(i-1).Is("@")
	if alias, ok := r.aliases[word.Text]; ok && decorates {
		return alias, true
	}
	owner := ""
	if r.At(i - 1).Is(".") {
		owner = r.At(i - 2).Text
	}
	ours := decorates || owner == "mark" || owner == "pytest" || owner == "unittest"
	always := r.Reads(i+1, "(", "True") || r.Reads(i+1, "(", "condition", "=", "True")
	switch word.Text {
	case "skip":
		return skip, ours && !r.Reads(i+1, ".", "Exception")
	case "skipTest", "SkipTest":
		raised := r.At(i-1).Is("raise") || r.At(i-3).Is("raise")
		return skip, raised || owner == "self"
	case "skipif", "skipIf":
		return sdk.Skip{Conditional: !always}, ours
	case "skipUnless":
		return sdk.Skip{Conditional: !r.Reads(i+1, "(", "False")}, ours
	case "importorskip":
		return sdk.Skip{Conditional: true}, ours
	case "expectedFailure":
		return sdk.Skip{Failing: true}, ours
	case "xfail":
		return sdk.Skip{Failing: true, Conditional: owner == "mark" && r.hasCondition(i+1) && !always}, ours
	}
	return skip, false
}

// hasCondition reports whether the call that opens at i has an argument by position, or "condition".
func (r *reader) hasCondition(i int) bool {
	if !r.At(i).Is("(") || r.At(i+1).Is(")") {
		return false
	}
	return !r.At(i+2).Is("=") || r.Find(i+1, r.At(i).Match, "condition") >= 0
}
