package result

import "time"

// Progress says what verdict has started to do. It is for display only.
type Progress struct {
	Stage  string // such as "tests" or "replay"
	Detail string // the command or agent at work

	// The rest is set only during a run.
	Round, MaxRounds int           // Round is 0 before the first
	Elapsed          time.Duration // since the run was started or resumed
	Cost             float64       // US dollars so far
	News             bool          // an outcome or a warning, to stay on screen; not a step
}
