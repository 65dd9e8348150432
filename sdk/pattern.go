package sdk

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Pattern spots confidences, decisions, findings, stances or citations in a report.
type Pattern struct {
	Name string // lower case letters, digits, "-" and "_"
	Doc  string // one line, shown by "verdict plugin list"
	Kind Kind   // Confidence, Decision, Feedback, Stance or Citation
	Find FindFunc
}

// Info implements [Plugin].
func (p *Pattern) Info() Info { return Info{Kind: p.Kind, Name: p.Name, Doc: p.Doc} }
func (p *Pattern) plugin()    {}

// FindFunc returns every match, not only the first or the best. It need not
// skip quotations, code, targets or negations: the host sets those aside.
type FindFunc func(context.Context, *Report) ([]Match, error)

// Match is one thing that a [Pattern] spotted.
type Match struct {
	Block      int // index in Report.Blocks
	Start, End int // where the value stands, in bytes of that block's Text

	// Label is what introduces the value, such as "Overall confidence".
	Label string

	// Value depends on the pattern's kind.
	//  - Confidence: a number with its scale, as written: "0.9", "85%", "4/5".
	//  - Decision: PROCEED, ITERATE, ABORT, or REJECT for an objection.
	//  - Feedback: CRITICAL, WARNING, SUGGESTION or RECOMMENDATION.
	//  - Stance: APPROVE, or CHANGES for a review that asks for them.
	//  - Citation: the criterion's number.
	// Case does not matter.
	Value string

	Scope Scope // Feedback only: what the severity applies to

	// Text is for Citation and Feedback. For Citation it is the words that name
	// tests or files, or say "not done". For Feedback with ScopeBlock it is the
	// finding's words, and empty leaves them to the host. With ScopeSection it is the total that the
	// block declares, if any: "2", "2+" for at least two, or "+" for some. A
	// total of critical findings counts as one if none can be listed.
	Text string
}

// Scope says what a severity applies to.
type Scope int

// A severity is a tag on a finding, the title of a group, or a field.
const (
	ScopeBlock   Scope = iota // the block is a finding: "CRITICAL: token is logged"
	ScopeSection              // the findings are beneath the block: "## Critical issues"
	ScopeParent               // the block is a field or cell of a finding: "Severity: high"
)

// Regexp returns a FindFunc that gives one match each time expr matches in a
// block's text. The group named "value" is required. Groups named "label" and
// "text" fill those fields; the label is otherwise what precedes the value in
// the match. expr is compiled on first use, and a bad one is an error then.
func Regexp(expr string) FindFunc {
	compile := sync.OnceValues(func() (*regexp.Regexp, error) {
		re, err := regexp.Compile(expr)
		if err == nil && re.SubexpIndex("value") < 0 {
			err = fmt.Errorf("regexp %q has no (?P<value>...) group", expr)
		}
		return re, err
	})
	return func(ctx context.Context, report *Report) ([]Match, error) {
		re, err := compile()
		if err != nil {
			return nil, err
		}
		var matches []Match
		for i := range report.Blocks {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			text := report.Blocks[i].Text
			for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
				value := group(re, at, "value")
				if value.Start == value.End {
					continue
				}
				label, words := group(re, at, "label"), group(re, at, "text")
				if label.Start == label.End {
					label = Span{Start: at[0], End: value.Start}
				}
				matches = append(matches, Match{
					Block: i, Start: value.Start, End: value.End,
					Value: text[value.Start:value.End],
					Label: strings.Trim(text[label.Start:label.End], " :="),
					Text:  text[words.Start:words.End],
				})
			}
		}
		return matches, nil
	}
}

// group returns the span of a named group, or an empty one if it took no part.
func group(re *regexp.Regexp, at []int, name string) Span {
	n := re.SubexpIndex(name)
	if n < 0 || at[2*n] < 0 {
		return Span{}
	}
	return Span{Start: at[2*n], End: at[2*n+1]}
}
