package skips

import (
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

const field = `["']?(?i:skip(?:ped|_?reason)?|disabled?|ignored?|pending|todo)["']?`

// These match tokens that are joined by spaces.
var (
	// setsField matches four: the field, its sign, a constant that is true, and what ends it.
	setsField = scan.Regexp(`^` + field + ` (?::|=|=>) (?:[Tt]rue|["'\x60].+["'\x60]) [,})\]]$`)
	// passesOver matches the end of a table, or its name, and a loop that starts by going on if a field named "skip" is set.
	// Data has the other names too.
	passesOver = scan.Regexp(`([\]}]|\w+) (?:\) )?[{:] if (?:\( )?(?:\w+ (?:\. get \(|\.|\[) )?["']?((?i:skip\w*))["']? (?:[\])] )*(?:!= "" )?(?:[{:] )?continue\b`)
	// asksField matches a branch on the field alone.
	asksField = scan.Regexp(`\bif (?:\( )?(?:\w+ (?:\. get \(|\.|\[) )?` + field + ` (?:[\])] )?(?:!= "" )?[{:)]`)
)

// row is a case in a table that has a field such as "skip: true".
type row struct {
	mark  sdk.Span
	names []string // its strings, one of which may name it
}

// skippedRows reports the new rows that turn themselves off. Data can have such a field too, so the run must have
// skipped the row, or have no result for it while a loop starts by passing over such rows.
func skippedRows(c *sdk.Change, f sdk.ChangedFile) (notes []sdk.Note) {
	isSkipped := func(t sdk.Test) bool { return t.Status == sdk.Skipped }
	if f.Role != sdk.TestRole {
		return nil
	}
	rows := markedRows(f.New)
	if len(rows) <= len(markedRows(f.Old)) {
		return nil
	}
	for _, r := range rows {
		isKnown := slices.ContainsFunc(change.OutlineOf(f.New).Skips, func(s sdk.Skip) bool { return change.Covers(s.Span, r.mark) })
		if isKnown || !isNewPart(c.Files, f, r.mark) {
			continue
		}
		results := r.results(c.Tests, f)
		if at := slices.IndexFunc(results, isSkipped); at >= 0 {
			notes = append(notes, noteOn(f, sdk.TestDefinition{Name: results[at].Name}, sdk.Skip{Span: r.mark}, "the new case"))
		} else if test, found := r.passedOverBy(f.New); found && !r.hasRun(c.Tests) {
			notes = append(notes, noteOn(f, test, sdk.Skip{Span: r.mark}, "a new case of the test"))
		}
	}
	return notes
}

// passedOverBy finds the test with a loop that does nothing for a row with this mark: the one that holds the row, or else any.
func (r row) passedOverBy(v *sdk.Version) (sdk.TestDefinition, bool) {
	tests, tokens := change.OutlineOf(v).Tests, change.Tokens(v)
	if own := slices.IndexFunc(tests, func(t sdk.TestDefinition) bool { return change.Covers(t.Span, r.mark) }); own >= 0 {
		tests = tests[own : own+1]
	}
	for _, test := range tests {
		m := passesOver().FindStringSubmatch(change.Join(change.Within(tokens, test.Span)))
		if m == nil || m[2] != strings.Trim(v.Text[r.mark.Start:r.mark.End], `"'`) {
			continue
		}
		// A table that is also given to something else is data, from which the loop may work out what to expect.
		if m[1] == "]" || m[1] == "}" || r.uses(v, test, m[1]) <= 2 {
			return test, true
		}
	}
	return sdk.TestDefinition{}, false
}

// uses counts where the row's table is named other than for its length. If the test holds the table, that name elsewhere is another's.
func (r row) uses(v *sdk.Version, test sdk.TestDefinition, table string) (n int) {
	tokens := change.Tokens(v)
	if change.Covers(test.Span, r.mark) {
		tokens = change.Within(tokens, test.Span)
	}
	for i, token := range tokens {
		isMeasured := i >= 2 && tokens[i-2].Is("len")
		if token.Is(table) && !isMeasured {
			n++
		}
	}
	return n
}

func (r row) hasRun(results []sdk.Test) bool {
	return slices.ContainsFunc(r.names, func(name string) bool { return len(named(results, name)) > 0 })
}

// results finds those that bear a name which the row brought. A row with no name has those of the tests that ask for its field.
func (r row) results(all []sdk.Test, f sdk.ChangedFile) (own []sdk.Test) {
	isNamed := false
	for _, name := range r.names {
		found := named(all, name)
		if isNamed = isNamed || len(found) > 0; f.Old == nil || !strings.Contains(f.Old.Text, name) {
			own = append(own, found...)
		}
	}
	if isNamed {
		return own
	}
	tokens := change.Tokens(f.New)
	for _, test := range change.OutlineOf(f.New).Tests {
		if asksField().MatchString(change.Join(change.Within(tokens, test.Span))) {
			own = append(own, named(all, test.Name)...)
		}
	}
	return own
}

// named compares words, since runners rewrite what is between them.
func named(results []sdk.Test, name string) []sdk.Test {
	words := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	name = words(name)
	return slices.DeleteFunc(slices.Clone(results), func(t sdk.Test) bool { return !strings.Contains(words(t.Name), name) })
}

func markedRows(v *sdk.Version) (rows []row) {
	type open struct {
		row
		isMarked bool
	}
	var around []open
	tokens := change.Tokens(v)
	for i, token := range tokens {
		last := len(around) - 1
		switch {
		case token.Is("{", "(", "["):
			around = append(around, open{})
			if i >= 2 && tokens[i-1].Is(":", "=>") && tokens[i-2].IsString { // the row's key in a map
				around[last+1].names = []string{tokens[i-2].Text}
			}
		case last < 0:
		case token.Is("}", ")", "]"):
			if around[last].isMarked {
				rows = append(rows, around[last].row)
			}
			around = around[:last]
		case i+4 <= len(tokens) && tokens[i+1].Is(":", "=", "=>"):
			if setsField().MatchString(change.Join(tokens[i : i+4])) {
				around[last].mark, around[last].isMarked = sdk.Span{Start: token.Offset, End: token.Offset + len(token.Text)}, true
			}
		case token.IsString:
			around[last].names = append(around[last].names, token.Text)
		}
	}
	return rows
}
