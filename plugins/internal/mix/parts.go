package mix

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/verdict/verdict/sdk"
)

// Parts returns the Mix for a build file. find gives the parts of a text that are
// about tests, in order. Each counts with the whole of its first and last lines.
func Parts(find func(text string) []sdk.Span) func(context.Context, *sdk.MixRequest) (string, error) {
	return func(_ context.Context, req *sdk.MixRequest) (string, error) {
		source, tests := inPieces(req.Source, find(req.Source)), inPieces(req.Tests, find(req.Tests))
		if whole, ok := Whole(req, source.halves(), tests.halves()); ok {
			return whole, nil
		}
		var mixed strings.Builder
		inSource, inTests, symbols := 0, 0, map[string]rune{}
		for _, d := range diffmatchpatch.New().DiffMainRunes(source.spell(symbols), tests.spell(symbols), false) {
			switch n := utf8.RuneCountInString(d.Text); d.Type {
			case diffmatchpatch.DiffEqual:
				mixed.WriteString(strings.Join(source.pieces[inSource:inSource+n], ""))
				inSource, inTests = inSource+n, inTests+n
			case diffmatchpatch.DiffDelete:
				mixed.WriteString(source.join(inSource, inSource+n, false))
				inSource += n
			case diffmatchpatch.DiffInsert:
				mixed.WriteString(tests.join(inTests, inTests+n, true))
				inTests += n
			}
		}
		return mixed.String(), nil
	}
}

// spell gives each piece a rune, the same for equal pieces, since the diff works on runes.
func (v version) spell(symbols map[string]rune) (runes []rune) {
	const first = 0x10000 // past the surrogates, which a string cannot hold
	for _, piece := range v.pieces {
		if symbols[piece] == 0 {
			symbols[piece] = first + rune(len(symbols))
		}
		runes = append(runes, symbols[piece])
	}
	return runes
}

// version is a text in pieces: each part about tests, and each other line.
type version struct {
	pieces []string
	isTest []bool
}

func inPieces(text string, spans []sdk.Span) version {
	var v version
	at, partEnd := 0, 0
	for line := range strings.Lines(text) {
		continues, starts := at < partEnd, false
		for at += len(line); len(spans) > 0 && spans[0].Start < at; spans = spans[1:] {
			partEnd, starts = max(partEnd, spans[0].End), true
		}
		if !strings.HasSuffix(line, "\n") {
			line += "\n"
		}
		if continues {
			v.pieces[len(v.pieces)-1] += line
		} else {
			v.pieces, v.isTest = append(v.pieces, line), append(v.isTest, starts)
		}
	}
	return v
}

// join returns the pieces in a range that are about tests, or those that are not.
func (v version) join(start, end int, tests bool) string {
	var text strings.Builder
	for i := start; i < end; i++ {
		if v.isTest[i] == tests {
			text.WriteString(v.pieces[i])
		}
	}
	return text.String()
}

// halves leaves out the layout.
func (v version) halves() Halves {
	words := func(tests bool) string { return strings.Join(strings.Fields(v.join(0, len(v.pieces), tests)), " ") }
	return Halves{Tests: words(true), Rest: words(false)}
}
