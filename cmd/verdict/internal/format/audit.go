package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// none stands in a table for a missing value.
const none = "-"

// Tasks prints a row for each task.
func Tasks(out *screen.Screen, tasks []result.Task) {
	var rows [][]string
	for _, t := range tasks {
		rows = append(rows, []string{t.TaskID, orNone(t.Decision), strconv.Itoa(t.Records), when(t.Last), fitWidth(flat(orNone(t.Task)), 60)})
	}
	columns(out, "", []string{"TASK ID", "DECISION", "RECORDS", "LAST", "TASK"}, rows)
}

// Audit prints a task's history in tables.
func Audit(out *screen.Screen, a *result.Audit) {
	auditHead(out, a)
	var rounds, decisions, agents [][]string
	for _, r := range a.Rounds {
		rounds = append(rounds, []string{strconv.Itoa(r.Turn), orNone(r.Iteration), string(r.Decision),
			against(percent, r.PassRate, r.PassRateThreshold), against(decimal, r.Consensus, r.ConsensusThreshold),
			strconv.Itoa(len(r.Findings)), fitWidth(firstLines(r.Reasons), 100)})
	}
	for _, d := range ownersDecisions(a) {
		decisions = append(decisions, []string{orNone(d.Iteration), string(d.Decision), *d.Owner, fitWidth(flat(orNone(d.Reasoning)), 100)})
	}
	for _, r := range a.Agents {
		agents = append(agents, []string{r.Name, r.Role, strconv.Itoa(r.Answers), strconv.Itoa(r.Failures),
			decimal(r.Confidence), percent(r.PassRate), passed(r), doubts(r)})
	}
	head := []string{"TURN", "ROUND", "DECISION", "PASS RATE", "CONSENSUS", "FINDINGS", "REASONS"}
	if !slices.ContainsFunc(a.Rounds, func(r result.AuditRound) bool { return r.Turn > 0 }) {
		head = head[1:]
		for i := range rounds {
			rounds[i] = rounds[i][1:]
		}
	}
	columns(out, "\n", head, rounds)
	roundDetails(out, a.Rounds)
	columns(out, "\n", []string{"ROUND", "DECISION", "OWNER", "REASONING"}, decisions)
	columns(out, "\n", []string{"AGENT", "ROLE", "ANSWERS", "FAILURES", "CONFIDENCE", "PASS RATE", "ROUNDS PASSED", "NOTES"}, agents)
	auditLists(out, a)
}

// AuditSummary prints what an audit shows, without its tables.
func AuditSummary(out *screen.Screen, a *result.Audit) {
	auditHead(out, a)
	var decisions, agents []string
	for _, d := range a.Decisions {
		decisions = append(decisions, string(d.Decision))
	}
	if len(decisions) > 0 {
		out.Printf("Decisions: %s\n", strings.Join(decisions, ", "))
	}
	if n := len(a.Rounds); n > 0 {
		last := a.Rounds[n-1]
		out.Printf("Last round: pass rate %s, consensus %s\n", against(percent, last.PassRate, last.PassRateThreshold), against(decimal, last.Consensus, last.ConsensusThreshold))
	}
	for _, r := range a.Agents {
		if notes := doubts(r); notes != "" {
			agents = append(agents, r.Role+" "+r.Name+": "+notes)
		}
	}
	roundDetails(out, a.Rounds)
	list(out, "Agents to watch", agents)
	auditLists(out, a)
}

func auditHead(out *screen.Screen, a *result.Audit) {
	if a.Decision != nil {
		out.Printf("%s  ", Decision(*a.Decision))
	}
	out.Printf("%s  %s\n", screen.Bold.On(flat(a.TaskID)), screen.Dim.On(totals(a)))
	if a.Task.Task != nil {
		out.Printf("%s\n", fitWidth(flat(*a.Task.Task), 200))
	}
}

func totals(a *result.Audit) string {
	return strings.Join(append([]string{counted(len(a.Rounds), "round"), counted(a.Records, "record")}, usage(a.Usage)...), ", ")
}

func auditLists(out *screen.Screen, a *result.Audit) {
	var concerns, debt []string
	for _, c := range a.Concerns {
		concerns = append(concerns, fmt.Sprintf("%s in rounds %s: %s", c.Kind, numbers(c.Iterations), flat(c.Text)))
	}
	for _, f := range a.Debt {
		debt = append(debt, fmt.Sprintf("%s %s%s", f.Severity, flat(f.Text), place(f.File, f.FileLine)))
	}
	list(out, "Repeating concerns", concerns)
	list(out, "Accepted debt", debt)
	list(out, "Open questions to the user", messages(a.Open))
}

// Pruned prints what audit prune removed.
func Pruned(out *screen.Screen, p *result.Pruned) {
	verb := "Removed"
	if p.DryRun {
		verb = "Would remove"
	}
	out.Printf("%s %s; %d kept.\n", verb, counted(len(p.Removed), "task"), p.Kept)
	for _, id := range p.Removed {
		out.Printf("  %s\n", flat(id))
	}
}

// columns prints a table after lead, if it has rows. A DECISION column is coloured.
func columns(out *screen.Screen, lead string, head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	rows = append([][]string{head}, rows...)
	widths := make([]int, len(head))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = flat(cell)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	out.Printf("%s", lead)
	for n, row := range rows {
		if row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		for i, text := range row {
			var cell any = text
			if n == 0 {
				cell = screen.Bold.On(text)
			} else if head[i] == "DECISION" && text != none {
				cell = Decision(result.Outcome(text))
			}
			if out.Printf("%s", cell); i < len(row)-1 {
				out.Printf("%s", strings.Repeat(" ", widths[i]-utf8.RuneCountInString(text)+2))
			}
		}
		out.Printf("\n")
	}
}

// ownersDecisions returns the decisions that are no round's.
func ownersDecisions(a *result.Audit) []result.AuditDecision {
	return slices.DeleteFunc(slices.Clone(a.Decisions), func(d result.AuditDecision) bool { return d.Owner == nil })
}

func passed(r result.AgentRecord) string {
	if r.Judged == 0 {
		return none
	}
	return fmt.Sprintf("%d of %d", r.Passed, r.Judged)
}

func doubts(r result.AgentRecord) string {
	var notes []string
	if r.Overconfident > 0 {
		notes = append(notes, "sure of "+counted(r.Overconfident, "failed round"))
	}
	if r.ContradictedClaims > 0 {
		notes = append(notes, counted(r.ContradictedClaims, "contradicted claim"))
	}
	return strings.Join(notes, ", ")
}

func firstLines(reasons []result.Reason) string {
	lines := messages(result.CondenseReasons(reasons))
	for i := range lines {
		lines[i], _, _ = strings.Cut(lines[i], "\n")
	}
	return strings.Join(lines, "; ")
}

func orNone[T any](value *T) string {
	if value == nil {
		return none
	}
	return fmt.Sprint(*value)
}

// percent and decimal round down, so that a miss never looks like the threshold.
func percent(value *float64) string {
	if value == nil {
		return none
	}
	return fmt.Sprintf("%g%%", math.Floor(*value*1000+1e-9)/10)
}

func decimal(value *float64) string {
	if value == nil {
		return none
	}
	return strings.TrimSuffix(fmt.Sprintf("%.3f", math.Floor(*value*1000+1e-9)/1000), "0")
}

func against(write func(*float64) string, value, threshold *float64) string {
	if value == nil || threshold == nil || *value >= *threshold {
		return write(value)
	}
	return write(value) + " < " + write(threshold)
}

func numbers(list []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ")
}

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
