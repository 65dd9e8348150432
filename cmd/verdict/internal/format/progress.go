package format

import (
	"fmt"
	"sync"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// Progress keeps one line on a terminal up to date. Elsewhere it prints nothing.
type Progress struct {
	out *screen.Screen

	mu    sync.Mutex
	line  string
	since time.Time
	timer *time.Timer // nil when no line is shown
}

// NewProgress shows nothing until Show is called.
func NewProgress(out *screen.Screen) *Progress { return &Progress{out: out} }

// Show replaces the line.
func (p *Progress) Show(step result.Progress) {
	if !p.out.Terminal() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line, p.since = flat(step.Stage+": "+step.Detail), time.Now()
	if p.timer == nil {
		p.timer = time.AfterFunc(0, p.draw)
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	elapsed := fmt.Sprintf(" %ds", int(time.Since(p.since).Seconds()))
	p.out.Printf("\r\x1b[K%s%s", clip(p.line, p.out.Width()-len(elapsed)-1), screen.Dim.On(elapsed))
	p.timer.Reset(200 * time.Millisecond)
}

// Stop clears the line. It may be called more than once.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
		p.out.Printf("\r\x1b[K")
	}
}
