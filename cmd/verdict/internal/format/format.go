// Package format shows results to people.
package format

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// shown is how many of a list are printed. --json has them all.
const shown = 10

// Decision colours a decision.
func Decision(decision result.Outcome) screen.Styled {
	switch decision {
	case result.Proceed:
		return screen.Green.On(string(decision))
	case result.Iterate:
		return screen.Yellow.On(string(decision))
	}
	return screen.Red.On(string(decision))
}

// list prints a titled list, if it has items. An item's further lines are indented.
func list(out *screen.Screen, title string, items []string) {
	if len(items) == 0 {
		return
	}
	out.Printf("\n%s\n", screen.Bold.On(title))
	for _, item := range items[:min(len(items), shown)] {
		lines := strings.Split(strings.TrimSpace(item), "\n")
		out.Printf("  %s\n", fitWidth(lines[0], 400))
		for _, line := range lines[1:min(len(lines), 13)] {
			if strings.TrimSpace(line) != "" {
				out.Printf("    %s\n", screen.Dim.On(fitWidth(line, 200)))
			}
		}
	}
	if len(items) > shown {
		out.Printf("  and %d more\n", len(items)-shown)
	}
}

func fitWidth(line string, width int) string {
	if utf8.RuneCountInString(line) <= width {
		return line
	}
	return fmt.Sprintf("%.*s...", max(width-3, 0), line)
}

// wrap breaks text at spaces into one line or more. A word is never broken.
func wrap(text string, width int) []string {
	return strings.Split(wordwrap.WrapString(flat(text), uint(max(width, 1))), "\n")
}

func place(file *string, line *int) string {
	switch {
	case file == nil:
		return ""
	case line == nil:
		return "  " + ascii.OneLine(*file)
	}
	return fmt.Sprintf("  %s:%d", ascii.OneLine(*file), *line)
}

func failures(tests []result.Test) (items []string) {
	for _, t := range result.CondenseFailures(tests) {
		item := ascii.OneLine(t.Name) + place(t.File, t.Line)
		if t.Message != nil {
			item += "\n" + *t.Message
		}
		items = append(items, item)
	}
	return items
}

func messages(reasons []result.Reason) (items []string) {
	for _, r := range reasons {
		items = append(items, r.Located())
	}
	return items
}
