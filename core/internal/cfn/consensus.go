package cfn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
)

// ErrNotResults is returned for a results file of the wrong shape.
var ErrNotResults = errors.New("not a list of process-loop2 results")

// entry is what a consensus needs of a [result.Loop2]. Scripts also write these
// by hand, so a score of the wrong type is no score rather than an error.
type entry struct {
	ValidatorID     any
	Score           any
	ScoreSource     string
	LowestScore     *float64
	Weak            bool
	AgentError      any
	Stance          any
	Issues          []any
	CriticalCount   uint32
	WarningCount    uint32
	SuggestionCount uint32
}

// Consensus judges reviews, given as a JSON array or as objects one after another.
func Consensus(results string, threshold float64) (*result.Loop2Consensus, error) {
	entries, err := decodeEntries(results)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotResults, err)
	}
	c := &result.Loop2Consensus{Threshold: threshold, ValidatorCount: len(entries)}
	var scores []float64
	for i, e := range entries {
		name, _ := e.ValidatorID.(string)
		name = cmp.Or(name, fmt.Sprintf("entry %d", i+1))
		score, valid := e.score()
		if valid {
			scores = append(scores, score)
		}
		switch {
		case !valid, e.ScoreSource == "none", e.AgentError != nil:
			c.Reasons = append(c.Reasons, name+" has no score from 0 to 1")
		case e.Weak:
			c.Reasons = append(c.Reasons, name+` has only a weak score: ask for {"confidence": N}`)
		}
		if e.asksForChanges() {
			c.Reasons = append(c.Reasons, name+" asks for changes")
		}
		critical := e.critical()
		if critical > 0 {
			c.Reasons = append(c.Reasons, name+" has a critical finding")
		}
		c.Details.CriticalIssuesTotal += critical
		c.Details.WarningIssuesTotal += int(e.WarningCount)
		c.Details.SuggestionsTotal += int(e.SuggestionCount)
	}
	if len(entries) == 0 {
		c.Summary, c.Reasons = "No validators provided", []string{"there are no reviews"}
		return c, nil
	}
	if len(scores) == 0 {
		c.Summary = "No valid confidence scores from validators"
		return c, nil
	}
	mean, meets := rules.MeanMeets(scores, threshold)
	if !meets {
		c.Reasons = append(c.Reasons, fmt.Sprintf("the mean score %.6g is below the threshold %v", mean, threshold))
	}
	// What is shown comes from floating point, as scripts know it. Passed does not.
	shown := 0.0
	for _, score := range scores {
		shown += score
	}
	shown /= float64(len(scores))
	c.Passed, c.ScoredCount = len(c.Reasons) == 0, len(scores)
	c.AverageScore, c.MinScore, c.MaxScore = round(shown, 2), round(slices.Min(scores), 2), round(slices.Max(scores), 2)
	c.Summary = summary(c, shown)
	return c, nil
}

func (e *entry) score() (score float64, valid bool) {
	score, valid = e.Score.(float64)
	valid = valid && score <= 1
	if e.LowestScore != nil {
		score = min(score, *e.LowestScore)
	}
	return score, valid && score >= 0
}

// asksForChanges reads the stance as process-loop2 writes it, or as its bare value.
func (e *entry) asksForChanges() bool {
	value := e.Stance
	if fields, ok := value.(map[string]any); ok {
		value = fields["value"]
	}
	text, _ := value.(string)
	return strings.EqualFold(text, string(result.ChangesRequested))
}

// critical believes the count or the list, whichever says more.
func (e *entry) critical() int {
	listed := 0
	for _, issue := range e.Issues {
		fields, _ := issue.(map[string]any)
		if severity, _ := fields["severity"].(string); strings.EqualFold(severity, string(result.Critical)) {
			listed++
		}
	}
	return max(listed, int(e.CriticalCount))
}

func summary(c *result.Loop2Consensus, mean float64) string {
	status := "FAIL"
	if c.Passed {
		status = "PASS"
	}
	text := fmt.Sprintf("%s: %s%% consensus from %d validators", status, fixed(mean*100, 0), c.ScoredCount)
	var counts []string
	if n := c.Details.CriticalIssuesTotal; n > 0 {
		counts = append(counts, fmt.Sprintf("%d critical", n))
	}
	if n := c.Details.WarningIssuesTotal; n > 0 {
		counts = append(counts, fmt.Sprintf("%d warnings", n))
	}
	if counts != nil {
		text += " (" + strings.Join(counts, ", ") + ")"
	}
	return text
}

func decodeEntries(text string) ([]entry, error) {
	var entries []entry
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, fmt.Errorf("after entry %d: %w", len(entries), err)
		}
		items := []json.RawMessage{value}
		inArray := value[0] == '['
		if inArray {
			items = nil
			_ = json.Unmarshal(value, &items) // it is a valid array
		}
		for _, item := range items {
			var e entry
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(item, &e)); ok {
				return nil, fmt.Errorf("entry %d: %s cannot be a JSON %s", len(entries)+1, cmp.Or(wrong.Field, "a result"), wrong.Value)
			}
			if !inArray && e.Score == nil && e.ValidatorID == nil {
				return nil, fmt.Errorf("entry %d has neither a score nor a validatorId", len(entries)+1)
			}
			entries = append(entries, e)
		}
	}
}
