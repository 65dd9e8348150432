package format

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// sectionBytes bounds each of the six lists of a page, so that the page fits
// the 65,536 characters of a comment on GitHub. A job's summary may be longer.
const sectionBytes = 9_000

// Markdown writes a judgement for a comment on a pull request, or a job's summary.
func Markdown(out *screen.Screen, j *result.Judgement) error {
	out.Printf("## verdict: %s\n\n%s\n", j.Decision, markdownText(circumstances(j)))
	var checks []string
	for _, c := range j.Checks {
		if isShown(c) && c.Name != "proof" { // which has a section
			checks = append(checks, fmt.Sprintf("| %s | %s | %s |", mark(c.Status).Text, markdownText(strings.ReplaceAll(c.Name, "_", " ")), markdownText(c.Detail)))
		}
	}
	markdownSection(out, "| | Check | Result |\n|---|---|---|", checks)
	markdownCriteria(out, j.Criteria)
	items := map[level][]string{}
	for _, a := range annotations(j) {
		if a.Code != proofCode && (!isOfCriterion(a.Reason) || a.level == levelError) {
			items[a.level] = append(items[a.level], markdownItem(a))
		}
	}
	markdownSection(out, "### Must be fixed\n", items[levelError])
	markdownSection(out, "### Warnings\n", items[levelWarning])
	markdownSection(out, "### Proof\n", markdownProof(j))
	markdownSection(out, "### Suggestions\n", items[levelNotice])
	return nil
}

// circumstances says which round was judged, against what, and how strictly.
func circumstances(j *result.Judgement) string {
	var parts []string
	if j.Iteration != nil {
		parts = append(parts, fmt.Sprintf("round %d of %d", *j.Iteration, j.MaxIterations))
	}
	if j.Changes != nil {
		parts = append(parts, counted(len(j.Changes.Files), "changed file")+" since "+j.Changes.Base)
	}
	return strings.Join(append(parts, j.Mode+" mode"), ", ")
}

func markdownSection(out *screen.Screen, head string, items []string) {
	if len(items) == 0 {
		return
	}
	out.Printf("\n%s\n", head)
	room := sectionBytes
	for i, item := range items {
		if room -= len(item) + 1; room < 0 {
			out.Printf("\n%d more are not shown: the json format has them all.\n", len(items)-i)
			return
		}
		out.Printf("%s\n", item)
	}
}

func markdownItem(a annotation) string {
	first, more, _ := strings.Cut(strings.TrimSpace(a.Message), "\n")
	item := "- " + codeSpan(a.Code) + " " + markdownText(first) + markdownPlace(a.File, a.Line)
	if a.Fix != "" {
		item += "<br>To fix: " + markdownText(a.Fix)
	}
	if more != "" {
		more = fitWidth(strings.ReplaceAll(more, "\r\n", "\n"), 800)
		fence := backticks(more, 3)
		item += strings.ReplaceAll("\n"+fence+"\n"+more+"\n"+fence, "\n", "\n  ")
	}
	return item
}

func markdownProof(j *result.Judgement) []string {
	if j.Proof == nil {
		return nil
	}
	items := []string{"- " + markdownText(proofLine(j.Proof))}
	for _, f := range unnoticed(j.Proof) {
		items = append(items, "- No test notices "+codeSpan(f.Name)+markdownPlace(fromTop(j, f.File), f.Line))
	}
	for _, name := range j.Proof.Tests {
		items = append(items, "- "+codeSpan(name)+" fails without the change")
	}
	return items
}

func markdownPlace(file string, line int) string {
	if file == "" {
		return ""
	}
	if line > 0 {
		file += fmt.Sprintf(":%d", line)
	}
	return " (" + codeSpan(file) + ")"
}

// markdownText puts text on one line, where it can make no markup, link or mention.
func markdownText(text string) string {
	// A mention or a reference is found after escapes are read, so only a zero-width space stops it.
	escapes := []string{"@", "@&#8203;", "#", `\#&#8203;`, "://", `\://`, "www.", `www\.`, "&", "&amp;", "<", "&lt;", ">", "&gt;"}
	for _, mark := range "\\`*_[]|~$" {
		escapes = append(escapes, string(mark), `\`+string(mark))
	}
	return strings.NewReplacer(escapes...).Replace(fitWidth(flat(text), 400))
}

func codeSpan(text string) string {
	text = fitWidth(flat(text), 200)
	marks := backticks(text, 1)
	if len(marks) > 1 {
		text = " " + text + " "
	}
	return marks + text + marks
}

// backticks returns a run of them that text does not hold.
func backticks(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}
