package rust

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

func mixFile(_ context.Context, req *sdk.MixRequest) (string, error) {
	if path.Ext(req.Path) != ".rs" {
		return mix.Sections(req, func(name string) bool {
			return slices.Contains([]string{"test", "lib", "profile.test"}, name) || strings.Contains(name, "dev-dependencies")
		}), nil
	}
	if doublestar.MatchUnvalidated(testFiles, req.Path) {
		return req.Tests, nil
	}
	source, tests := split(req.Source), split(req.Tests)
	if whole, ok := mix.Whole(req, source.halves(), tests.halves()); ok {
		return whole, nil
	}
	var text strings.Builder
	for _, part := range source.rest {
		text.WriteString(part.text)
		if inline := tests.tests[part.module]; inline != "" {
			text.WriteString("\n" + inline + "\n")
		}
	}
	return text.String(), nil
}

// parts is a source file without its tests, and those tests by the module that holds them.
type parts struct {
	rest  []piece
	tests map[string]string

	pending strings.Builder // the start of the next piece
	done    int             // how much of the text has been dealt out
}

// piece is code up to the end of a module.
type piece struct{ text, module string }

// split finds no tests in a file that it cannot follow.
func split(text string) *parts {
	p := &parts{tests: map[string]string{}}
	if code := outline.Scan(text, syntax); code != nil {
		p.take(code, 0, len(code.Tokens), "")
	}
	p.endModule(text, len(text), "")
	return p
}

func (p *parts) take(code *outline.Code, first, end int, module string) {
	for _, it := range items(code, first, end) {
		switch {
		case it.has(onlyInTests) && !code.At(it.first+1).Is("!"):
			// The comments before a test go with it.
			start, stop := max(p.done, code.At(it.first-1).Span.End), code.At(it.last).Span.End
			line, _, _ := strings.Cut(code.Text[start:code.At(it.first).Span.Start], "\n")
			if it.first > 0 && code.At(it.first).First {
				start += len(line)
			}
			p.pending.WriteString(code.Text[p.done:start])
			p.tests[module] += code.Text[start:stop]
			p.done = stop
		case code.At(it.keyword).Is("mod") && it.body >= 0:
			inner := module + "::" + code.At(it.keyword+1).Text
			p.take(code, it.body+1, it.last, inner)
			p.endModule(code.Text, code.At(it.last).Span.Start, inner)
		}
	}
}

func (p *parts) endModule(text string, at int, module string) {
	p.rest = append(p.rest, piece{p.pending.String() + text[p.done:at], module})
	p.pending.Reset()
	p.done = at
}

func (p *parts) halves() mix.Halves {
	var tests, rest strings.Builder
	for _, module := range slices.Sorted(maps.Keys(p.tests)) {
		tests.WriteString(module + "\n" + p.tests[module] + "\n")
	}
	for _, part := range p.rest {
		rest.WriteString(part.text)
	}
	return mix.Halves{Tests: tests.String(), Rest: rest.String()}
}
