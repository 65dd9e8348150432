package rules

import (
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/testsource"
	"github.com/verdict/verdict/core/result"
)

// Evidence is all that a decision rests on.
type Evidence struct {
	Task       string
	Gate       config.Gate
	Thresholds config.Mode
	Time       time.Time

	// TolerateOld excuses the failures that the baseline had, as if they were known.
	TolerateOld bool

	Iteration int           // 0 when rounds are not counted
	Earlier   []record.Mark // the failed rounds since the last that passed, oldest first

	// Altered lists changes to the config, the test command or plugins. With any,
	// nothing was started, and there is no other evidence.
	Altered []result.Reason

	Suites    []Suite
	Changes   *result.Changes // nil when there is nothing to compare with
	Digest    string          // of the changes' content
	Edits     []testsource.Edit
	Protected []string // the protected paths that changed
	Missing   []string // the deliverables that do not exist
	Answers   []Answer
	Warnings  []result.Reason
}

// Suite holds the runs of one test command.
type Suite struct {
	Now    result.Suite
	Before *result.Suite // at the baseline; nil if unknown
	Replay *result.Suite // the tests as they were written, on the new code; nil if not needed
}

// Answer is one agent's output.
type Answer struct {
	Role, Name          string
	Reading             *result.Reading // nil if there was nothing to read
	Failure             string          // why not: a crash, a timeout, no output
	SHA256              string
	ChangedDuringReview []string // files that a reviewer or owner changed
}
