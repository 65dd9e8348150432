package slips

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// These match the whole of a comment's words, so prose that speaks of existing code does not.
const (
	ellipsis  = `(?:\.\.\.|…)`
	someCode  = `(?:\w+ ){0,3}(?:code|file|functions?|methods?|implementation|logic|class|component|imports|content)`
	existing  = `(?:existing|rest of)\b`
	theRest   = `(?:existing|rest of|remaining|previous|original|other)`
	staysSame = `(?:unchanged|the same|same as before|as before|as is|omitted(?: for brevity)?|goes here)`

	elision = `(?i)^(?:` +
		ellipsis + ` ?(?:keep |the |all |your )*(?:` + existing + `|` + theRest + ` ` + someCode + `|` + staysSame + `).*|` +
		`(?:keep |the |all )*` + theRest + ` ` + someCode + ` ?(?:here ?)?` + ellipsis + `|` +
		`(?:the |all )*` + existing + ` ` + someCode + ` (?:(?:remains?|stays?|is|are) )?` + staysSame + `[. ]*|` +
		`(?:keep existing code|rest of (?:the )?(?:existing )?code)[. ]*` +
		`)$`
)

func elidedCode(files []*source) (notes []sdk.Note) {
	for _, f := range files {
		lostCode := slices.ContainsFunc(f.removed, func(l change.Line) bool { return strings.TrimSpace(f.old[l.Span.Start:l.Span.End]) != "" })
		if !lostCode || f.New == nil {
			continue
		}
		for _, span := range f.New.Outline.Comments {
			comment := f.New.Text[span.Start:span.End]
			if change.Touches(f.added, span) && isElision(comment) && !strings.Contains(f.Old.Text, comment) {
				notes = append(notes, match{f, span}.note("code_elided", "this comment stands for code that is not there, and the file has lost code",
					"put back the code that the comment stands for, and remove the comment"))
			}
		}
	}
	return notes
}

func isElision(comment string) bool {
	isDocumentation := strings.HasPrefix(comment, "///") || strings.HasPrefix(comment, "//!") || strings.HasPrefix(comment, "//\t")
	words := strings.FieldsFunc(comment, func(c rune) bool { return strings.ContainsRune("/*#()[] \t\r\n", c) })
	return !isDocumentation && expression(elision).MatchString(strings.Join(words, " "))
}
