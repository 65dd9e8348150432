package format

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// Run prints the last judgement and the run's totals.
func Run(out *screen.Screen, run *result.Run) {
	Judgement(out, &run.Judgement)
	totals := append([]string{counted(run.Rounds, "round"), clock(time.Duration(run.DurationMs) * time.Millisecond)}, usage(run.Usage)...)
	out.Printf("\n%s\n", screen.Dim.On(strings.Join(totals, ", ")+"; for the history: verdict audit --task-id "+run.TaskID))
}

func usage(u result.Usage) (parts []string) {
	if u.Calls > 0 {
		parts = append(parts, counted(u.Calls, "agent call"))
	}
	if u.InputTokens != nil && u.OutputTokens != nil {
		parts = append(parts, fmt.Sprintf("%d tokens in and %d out", *u.InputTokens, *u.OutputTokens))
	}
	if u.Cost != nil {
		parts = append(parts, dollars(*u.Cost))
	}
	return parts
}

func dollars(cost float64) string { return fmt.Sprintf("$%.2f", cost) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func clock(d time.Duration) string { return d.Round(time.Second).String() }

func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

// RunProgress follows a run. On a terminal it keeps one line up to date, below
// the news so far. Elsewhere each step is a line.
type RunProgress struct {
	out *screen.Screen

	mu    sync.Mutex
	step  result.Progress
	since time.Time
	timer *time.Timer // nil when no line is being kept up to date
	shown bool        // something has been printed since the last Stop
}

// NewRunProgress shows nothing until Show is called.
func NewRunProgress(out *screen.Screen) *RunProgress { return &RunProgress{out: out} }

// Show reports a step, or news.
func (p *RunProgress) Show(step result.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !step.News && p.out.Terminal() {
		if p.step, p.since = step, time.Now(); p.timer == nil {
			p.timer = time.AfterFunc(0, p.draw)
		}
		return
	}
	if p.timer != nil {
		p.out.Printf("\r\x1b[K")
	}
	p.shown = true
	p.print(step, 300)
	p.out.Printf("\n")
}

func (p *RunProgress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	step := p.step
	step.Elapsed += time.Since(p.since)
	p.out.Printf("\r\x1b[K")
	p.print(step, p.out.Width()-1)
	p.timer.Reset(200 * time.Millisecond)
}

func (p *RunProgress) print(step result.Progress, width int) {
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
		detail = ": " + clip(flat(step.Detail), room)
	}
	p.out.Printf("%s  %s%s %s", screen.Dim.On(round), stage, detail, screen.Dim.On("("+spent+")"))
}

// Stop clears the live line, and on a terminal sets the news off from what
// follows. It may be called more than once.
func (p *RunProgress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
		p.out.Printf("\r\x1b[K")
	}
	if p.shown && p.out.Terminal() {
		p.out.Printf("\n")
	}
	p.shown = false
}
