package format

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/verdict/verdict/core/result"
)

//go:embed audit_page.html
var auditSource string

// AuditPage writes an audit as one HTML page, which loads nothing and runs no script.
func AuditPage(out io.Writer, a *result.Audit) error {
	return auditPage(out, "audit", struct {
		*result.Audit
		Totals string
		Charts []chart
		Owners []result.AuditDecision
	}{a, totals(a), []chart{
		draw("Pass rate", "No tests were run.", a.Rounds, percent, func(r result.AuditRound) (_, _ *float64) { return r.PassRate, r.PassRateThreshold }),
		draw("Consensus", "No review was scored.", a.Rounds, decimal, func(r result.AuditRound) (_, _ *float64) { return r.Consensus, r.ConsensusThreshold }),
	}, ownersDecisions(a)})
}

// TasksPage writes the list of tasks in the same way.
func TasksPage(out io.Writer, tasks []result.Task) error { return auditPage(out, "tasks", tasks) }

func auditPage(out io.Writer, name string, data any) error {
	text, err := page(auditSource, name, data, template.FuncMap{
		"percent": percent, "decimal": decimal, "numbers": numbers, "passed": passed, "doubts": doubts,
		"number": orNone[int], "text": orNone[string], "proof": proofLine,
		"when": func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	})
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

// chart is one measure for each round, against its threshold, in SVG's units.
type chart struct {
	Title, Empty string // Empty is shown in place of a chart with no bars
	Grid         []label
	Bars         []bar
	Rounds       []label
	Threshold    string // a path
	Needs        string // the last threshold
}

type label struct {
	X, Y float64
	Text string
}

type bar struct {
	X, Y, Width, Height float64
	Class, Tip          string
	Value               *label // nil when there is no room
}

func draw(title, empty string, rounds []result.AuditRound, write func(*float64) string, measure func(result.AuditRound) (value, threshold *float64)) chart {
	const left, right, top, bottom, labelled = 44.0, 470.0, 22.0, 182.0, 12
	tidy := func(f float64) float64 { return math.Round(f*10) / 10 }
	y := func(value float64) float64 { return tidy(bottom - value*(bottom-top)) }
	c := chart{Title: title, Empty: empty}
	for _, value := range []float64{0, 0.5, 1} {
		c.Grid = append(c.Grid, label{left - 8, y(value), write(&value)})
	}
	step := (right - left) / float64(max(len(rounds), 1))
	width := tidy(min(step*0.62, 56))
	for i, round := range rounds {
		value, threshold := measure(round)
		from, middle := left+step*float64(i), tidy(left+step*(float64(i)+0.5))
		name := strconv.Itoa(i + 1)
		if round.Iteration != nil {
			name = strconv.Itoa(*round.Iteration)
		}
		if round.Turn > 0 {
			name = fmt.Sprintf("%d.%s", round.Turn, name)
		}
		if i%((len(rounds)+labelled-1)/labelled) == 0 {
			c.Rounds = append(c.Rounds, label{middle, bottom + 18, name})
		}
		if threshold != nil {
			c.Threshold, c.Needs = c.Threshold+fmt.Sprintf("M%.1f %.1fh%.1f", from, y(*threshold), step), write(threshold)
		}
		if value == nil {
			continue
		}
		b := bar{X: tidy(middle - width/2), Y: min(y(*value), bottom-2), Width: width, Class: "unknown", Tip: "Round " + name + ": " + against(write, value, threshold)}
		if b.Height = tidy(bottom - b.Y); threshold != nil && *value >= *threshold {
			b.Class = "met"
		} else if threshold != nil {
			b.Class = "missed"
		}
		if len(rounds) <= labelled {
			b.Value = &label{middle, b.Y - 6, write(value)}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}
