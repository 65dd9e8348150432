package report

import (
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/result"
)

// occasion tells rounds apart, since their numbers start again with each baseline.
type occasion struct{ index, round int }

type concern struct {
	result.Concern
	seen map[occasion]bool
}

func (t *Trail) concerns() []result.Concern {
	var all []*concern
	byKey := map[[2]string]*concern{}
	note := func(at occasion, kind, key, text string) {
		c := byKey[[2]string{kind, key}]
		if c == nil {
			c = &concern{result.Concern{Kind: kind}, map[occasion]bool{}}
			byKey[[2]string{kind, key}], all = c, append(all, c)
		}
		if c.Text = text; !c.seen[at] {
			c.seen[at], c.Iterations = true, append(c.Iterations, at.round)
		}
	}
	noteFindings := func(at occasion, findings []result.Finding) {
		for _, f := range findings {
			note(at, "finding", findingKey(f), f.Text)
		}
	}
	latest := map[int]occasion{}
	for i, e := range t.standing() {
		at, j := occasion{i + 1, e.Round}, e.Value.Judgement
		if latest[e.Round] = at; e.Round == 0 {
			at.round = i + 1
		}
		for _, test := range j.Feedback.FailingTests {
			note(at, "test", test.Suite+"\x00"+test.Name, test.Name)
		}
		noteFindings(at, j.Feedback.Findings)
		for _, r := range j.Reasons {
			line, _, _ := strings.Cut(r.Message, "\n")
			note(at, "reason", r.Code, line)
		}
	}
	for _, e := range t.unjudged() {
		noteFindings(occasion{latest[e.Round].index, e.Round}, e.Value.Reading.Findings)
	}
	concerns := []result.Concern{}
	for _, c := range all {
		if len(c.Iterations) > 1 {
			concerns = append(concerns, c.Concern)
		}
	}
	slices.SortStableFunc(concerns, func(a, b result.Concern) int { return len(b.Iterations) - len(a.Iterations) })
	return concerns
}

// findingKey is the same for a finding that is said again in other case or
// punctuation, or at another line.
func findingKey(f result.Finding) string {
	text, file := f.Text, ""
	if f.File != nil {
		file = *f.File
		if before, after, ok := strings.Cut(text, file+":"); ok {
			text = before + strings.TrimLeft(after, "0123456789")
		}
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return file + "\x00" + strings.Join(words, " ")
}
