package cfn

import "github.com/verdict/verdict/core/result"

// Loop3 sums up an implementer's report.
func Loop3(call Call, reading *result.Reading, filesChanged int, deliverables []string) *result.Loop3 {
	r := &result.Loop3{
		AgentID: call.Agent, Iteration: call.Iteration, Output: call.Output, Timestamp: call.timestamp(),
		ConfidenceSource: "calculated", FilesChanged: filesChanged, Deliverables: list(deliverables),
		Provenance: confidenceProvenance(reading),
	}
	if reading.AgentError != nil {
		return r
	}
	passed, failed := labelledCount(reading.Text, "tests passed"), labelledCount(reading.Text, "tests failed")
	if passed != nil || failed != nil {
		r.TestsPassedCount, r.TestsFailed, r.TestsSource = passed, failed, "claimed"
	}
	rate := 0.0
	if passed != nil && failed != nil {
		rate = float64(*passed) / float64(max(*passed+*failed, 1))
		r.PassRate = &rate
	}
	r.Confidence = calculated(filesChanged, rate)
	if c := reading.Confidence; c != nil {
		r.Confidence, r.ConfidenceSource = round(c.Value, 2), source(c)
	}
	return r
}

// calculated stands in for a confidence that was not stated.
func calculated(filesChanged int, claimedRate float64) float64 {
	switch {
	case filesChanged <= 0:
		return 0
	case filesChanged <= 2:
		return 0.5
	case filesChanged <= 5:
		return 0.75
	case claimedRate == 1:
		return 0.95
	case claimedRate >= 0.9:
		return 0.9
	}
	return 0.85
}

// Loop2 sums up a review.
func Loop2(call Call, reading *result.Reading) *result.Loop2 {
	r := &result.Loop2{
		ValidatorID: call.Agent, Iteration: call.Iteration, Output: call.Output, Timestamp: call.timestamp(),
		ScoreSource:     "none",
		Issues:          make([]result.Loop2Issue, len(reading.Findings)),
		CriticalCount:   reading.Count(result.Critical),
		WarningCount:    reading.Count(result.Warning),
		SuggestionCount: reading.Count(result.Suggestion),
		Recommendations: list(reading.Recommendations),
		Stance:          reading.Stance,
		Provenance:      confidenceProvenance(reading),
	}
	for i, f := range reading.Findings {
		r.Issues[i] = result.Loop2Issue{Severity: f.Severity, Text: f.Text, File: f.File, FileLine: f.FileLine, Unlisted: f.Unlisted}
	}
	if c := reading.Confidence; c != nil {
		r.Score, r.ScoreSource = round(c.Value, 2), source(c)
		if c.Lowest < r.Score {
			r.LowestScore = &c.Lowest
		}
	}
	return r
}
