package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// Context is what the next round is told, in the terms of CFN Loop's scripts.
type Context struct {
	Task         string
	Deliverables []string
	Terms        record.Terms
	Iteration    int // of the round to come

	Previous *Previous // nil before the first round
	Feedback string
}

// Previous is the last round's test results.
type Previous struct {
	Iteration int
	PassRate  float64
	Failed    []string
}

// Override takes those parts of other that are set.
func (b *Context) Override(other Context) {
	b.Task, b.Iteration, b.Feedback = cmp.Or(other.Task, b.Task), cmp.Or(other.Iteration, b.Iteration), cmp.Or(other.Feedback, b.Feedback)
	if len(other.Deliverables) > 0 {
		b.Deliverables = other.Deliverables
	}
}

// Text writes the task and, given the last round's judgement, its feedback.
func (b Context) Text(last *result.Judgement) string {
	terms := Scope(b.Terms)
	if len(b.Terms.Criteria) > 0 {
		terms += "\n" + AskToCite(b.Terms.Criteria, BriefLimit/4)
	}
	if last == nil {
		return strings.Join(b.parts(), "\n") + "\n" + terms
	}
	head := strings.Join(Context{Task: b.Task, Deliverables: b.Deliverables, Iteration: b.Iteration}.parts(), "\n") + "\n" + terms + "\n"
	if b.Feedback != strings.Join(last.Feedback.Reasons, "; ") {
		head += "Feedback: " + Clip(b.Feedback, 1000, 20) + "\n\n"
	}
	return head + render(last, BriefLimit-len(head))
}

// Line writes the brief on one line. Parts that are not known are left out.
func (b Context) Line() string { return strings.Join(b.parts(), " | ") }

func (b Context) parts() (parts []string) {
	add := func(label, value string, size int) {
		if value = strings.Join(strings.Fields(value), " "); value != "" {
			parts = append(parts, label+": "+Clip(ascii.OneLine(value), size, 1))
		}
	}
	add("Task", b.Task, 2500)
	add("Deliverables", strings.Join(b.Deliverables, ", "), 1000)
	add("Iteration", fmt.Sprint(b.Iteration), 20)
	if p := b.Previous; p != nil {
		percent := math.Round(p.PassRate * 100)
		if p.PassRate < 1 {
			percent = min(percent, 99)
		}
		add(fmt.Sprintf("Previous Test Results (Iteration %d): Pass Rate", p.Iteration), fmt.Sprintf("%.0f%%", percent), 20)
		add("Failed Tests", strings.Join(p.Failed, ", "), 3000)
	}
	add("Feedback", b.Feedback, 3000)
	return parts
}

// ParsePrevious reads the results file of CFN Loop's scripts.
func ParsePrevious(text string) (*Previous, error) {
	var file struct {
		Iteration   json.Number `json:"iteration"`
		PassRate    json.Number `json:"pass_rate"`
		FailedTests []struct {
			Names []string `json:"failed_test_names"`
		} `json:"failed_tests"`
	}
	const want = `want {"iteration": 1, "pass_rate": 0.8, "failed_tests": [{"failed_test_names": ["x"]}]}`
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, fmt.Errorf("the results are not in the expected form (%w); %s", err, want)
	}
	iteration, err := file.Iteration.Int64()
	rate, rateErr := file.PassRate.Float64()
	isRate := rateErr == nil && rate >= 0 && rate <= 1
	if err != nil || iteration < 0 || !isRate {
		return nil, errors.New("the results need an iteration, and a pass_rate from 0 to 1; " + want)
	}
	previous := &Previous{Iteration: int(iteration), PassRate: rate}
	for _, group := range file.FailedTests {
		previous.Failed = append(previous.Failed, group.Names...)
	}
	return previous, nil
}
