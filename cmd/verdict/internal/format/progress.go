package format

import (
	"fmt"
	"sync"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// clearLine goes back to the start of the terminal's line, and empties it.
const clearLine = "\r\x1b[K"

// Progress keeps one line on a terminal up to date. It shows nothing until Show is called.
type Progress struct {
	out   *screen.Screen
	isRun bool

	mu      sync.Mutex
	step    result.Progress
	since   time.Time
	timer   *time.Timer // nil when no line is being kept up to date
	hasNews bool        // lines have been printed since the last Stop
}

// NewProgress follows one command's steps. Without a terminal it prints nothing.
func NewProgress(out *screen.Screen) *Progress { return &Progress{out: out} }

// NewRunProgress follows a run. Its news stays above the live line, and without a
// terminal each step is a line.
func NewRunProgress(out *screen.Screen) *Progress { return &Progress{out: out, isRun: true} }

// Show reports a step, or a run's news.
func (p *Progress) Show(step result.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.out.Terminal() && !step.News:
		p.step, p.since = step, time.Now()
		if p.timer == nil {
			p.timer = time.AfterFunc(0, p.draw)
		}
	case p.isRun:
		if p.timer != nil {
			p.out.Printf(clearLine)
		}
		p.hasNews = true
		p.printRunStep(step, 300)
		p.out.Printf("\n")
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	step, width := p.step, p.out.Width()-1
	p.out.Printf(clearLine)
	if p.isRun {
		step.Elapsed += time.Since(p.since)
		p.printRunStep(step, width)
	} else {
		elapsed := fmt.Sprintf(" %ds", int(time.Since(p.since).Seconds()))
		p.out.Printf("%s%s", fitWidth(flat(step.Stage+": "+step.Detail), width-len(elapsed)), screen.Dim.On(elapsed))
	}
	p.timer.Reset(200 * time.Millisecond)
}

func (p *Progress) printRunStep(step result.Progress, width int) {
	round, spent := "begin", clock(step.Elapsed)
	if step.Round > 0 {
		round = fmt.Sprintf("round %d/%d", step.Round, step.MaxRounds)
	}
	if step.Cost > 0 {
		spent += ", " + dollars(step.Cost)
	}
	var stage any = step.Stage
	if outcome := result.Outcome(step.Stage); outcome == result.Proceed || outcome == result.Iterate || outcome == result.Abort {
		stage = Decision(outcome)
	}
	detail := ""
	if room := width - len(round+step.Stage+spent) - len("  :  ()"); step.Detail != "" && room > 3 {
		detail = ": " + fitWidth(flat(step.Detail), room)
	}
	p.out.Printf("%s  %s%s %s", screen.Dim.On(round), stage, detail, screen.Dim.On("("+spent+")"))
}

// Stop clears the live line, and on a terminal sets the news off from what
// follows. It may be called more than once.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
		p.out.Printf(clearLine)
	}
	if p.hasNews && p.out.Terminal() {
		p.out.Printf("\n")
	}
	p.hasNews = false
}
