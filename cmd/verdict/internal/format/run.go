package format

import (
	"fmt"
	"strings"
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
