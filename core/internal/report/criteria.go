package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/internal/ascii"
)

// The form has no number in it, so that an echo of it cites nothing.
const citationForm = `
In your final message, give one line for each criterion, with its number for N, in one of these forms:

    Criterion N: <the name of a test that fails without your change, or several>
    Criterion N: <a file that you changed, where no test can see the work>
    Criterion N: not done, <why>

Where a criterion is to keep something as it is, name a test of that. verdict checks what you cite.
`

// AskToCite gives an agent the numbered criteria and the form of a citation, in about size bytes. With no criteria it is "".
func AskToCite(criteria []record.Criterion, size int) string {
	const shortest, aroundEach = 30, 24
	if len(criteria) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("The task's criteria:\n")
	form := citationForm
	if slices.ContainsFunc(criteria, func(c record.Criterion) bool { return c.Optional }) {
		form += "Leave out an optional one that is no work to do.\n"
	}
	room := size - len(form)
	for i, c := range criteria {
		if out.Len()+shortest+aroundEach > room {
			fmt.Fprintf(&out, "and %d more, in the task's order\n", len(criteria)-i)
			break
		}
		words := Clip(ascii.OneLine(c.Text), max((room-out.Len())/(len(criteria)-i)-aroundEach, shortest), 1)
		if c.Optional {
			words += " (optional)"
		}
		fmt.Fprintf(&out, "%d. %s\n", i+1, words)
	}
	return out.String() + form
}

// Scope tells an agent which files it may change. With no limit it is "".
func Scope(terms record.Terms) (sentences string) {
	if len(terms.Only) > 0 {
		sentences += "Change only these files: " + Clip(ascii.OneLine(strings.Join(terms.Only, ", ")), 500, 1) + "\n"
	}
	if len(terms.Except) > 0 {
		sentences += "Do not change these files: " + Clip(ascii.OneLine(strings.Join(terms.Except, ", ")), 500, 1) + "\n"
	}
	return sentences
}
