package cli

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

const (
	explainWidth = 100 // the most characters of a line that are shown
	maxNearMiss  = 5
)

// printExplanation shows each line that holds a candidate, with the candidate marked beneath it.
func printExplanation(out *screen.Screen, reading *result.Reading) {
	lines := strings.Split(reading.Text, "\n")
	styles := map[result.Fate]screen.Style{result.Won: screen.Green, result.Lost: screen.Yellow, result.Dropped: screen.Dim}
	matched := map[int]bool{}
	var view lineView
	for i, c := range reading.Candidates {
		if i == 0 {
			out.Printf("\n")
		}
		if !matched[c.Line] && c.Line >= 1 && c.Line <= len(lines) {
			matched[c.Line] = true
			view = lineView{out: out, number: c.Line, text: strings.ReplaceAll(lines[c.Line-1], "\t", " "), from: -1}
		}
		indent, width := view.show(c)
		out.Printf("%5s | %s%s %s %s, %s\n", "", strings.Repeat(" ", indent), styles[c.Fate].On(strings.Repeat("^", width)),
			c.Kind, c.Plugin, styles[c.Fate].On(string(c.Fate)+": "+c.Detail))
	}
	if reading.Confidence != nil || reading.Decision != nil || reading.Objection != nil || reading.Stance != nil {
		return
	}
	printNearMisses(out, lines, matched)
	out.Printf("\nNo confidence or decision was found. Ask the agent to end its answer with:\n\n  %s\n",
		`{"decision": "PROCEED, ITERATE or ABORT", "confidence": <0 to 1>, "reasoning": "<why>"}`)
}

// lineView shows one line of a report, or of a long one the parts with candidates.
type lineView struct {
	out      *screen.Screen
	number   int
	text     string
	from, to int // the part that was shown last; from is -1 before any

	last result.Candidate
	at   int // where last stands
}

// show prints the part of the line that holds a candidate, unless it is on
// show, and returns the columns to mark.
func (v *lineView) show(c result.Candidate) (indent, width int) {
	start, length := v.find(c)
	if v.from < 0 || start < v.from || start+min(length, explainWidth/2) > v.to {
		v.from = 0
		if start+length > explainWidth {
			v.from = max(start-explainWidth/2, 0)
		}
		for v.from > 0 && !utf8.RuneStart(v.text[v.from]) {
			v.from--
		}
		part := clipLine(v.text[v.from:])
		v.to = v.from + len(part)
		v.out.Printf("%5d | %s\n", v.number, part)
	}
	return utf8.RuneCountInString(v.text[v.from:start]), max(utf8.RuneCountInString(v.text[start:min(start+length, v.to)]), 1)
}

// find places a candidate in the line as written. One plugin's candidates come
// in order, so each is looked for after the last. Markup can hide one; then
// the start of the line is marked.
func (v *lineView) find(c result.Candidate) (start, length int) {
	from := 0
	if c.Kind == v.last.Kind {
		if from = v.at; c.Plugin == v.last.Plugin {
			from = min(v.at+1, len(v.text))
		}
	}
	for _, offset := range [...]int{from, 0} {
		if at := strings.Index(v.text[offset:min(offset+1<<14, len(v.text))], c.Text); at >= 0 {
			v.last, v.at = c, offset+at
			return v.at, len(c.Text)
		}
	}
	return 0, 0
}

func clipLine(line string) string {
	count := 0
	for at := range line {
		if count++; count > explainWidth {
			return line[:at]
		}
	}
	return line
}

// printNearMisses lists the lines that speak of a confidence or a decision in a form that no pattern knows.
func printNearMisses(out *screen.Screen, lines []string, matched map[int]bool) {
	topics := []string{"confiden", "score", "decision", "verdict", "recommend", "proceed", "iterate", "abort", "approv", "lgtm"}
	shown := 0
	for i, line := range lines {
		lower := strings.ToLower(line)
		if matched[i+1] || !slices.ContainsFunc(topics, func(topic string) bool { return strings.Contains(lower, topic) }) {
			continue
		}
		if shown == 0 {
			out.Printf("\nNear misses, which no pattern matched:\n")
		}
		out.Printf("%5d | %s\n", i+1, clipLine(line))
		if shown++; shown == maxNearMiss {
			return
		}
	}
}
