package rust

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// reader builds a file's outline.
type reader struct {
	*outline.Code
	out   *sdk.Outline
	types map[string]*item // those at the top of the file
}

// scope is what surrounds an item.
type scope struct {
	modules []string
	owner   string           // what a function's name starts with
	self    int              // the token that starts the type of an impl
	types   map[string]*item // its associated types
	span    sdk.Span
}

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	code := outline.Scan(file.Text, syntax)
	if code == nil {
		return nil, nil
	}
	r := reader{code, code.Outline(), declaredTypes(code, 0, len(code.Tokens))}
	r.block(0, len(code.Tokens), scope{span: sdk.Span{End: len(file.Text)}})
	return r.out, nil
}

func (r reader) block(first, end int, in scope) {
	for _, it := range items(r.Code, first, end) {
		span, keyword, name := r.Span(it.first, it.last), r.At(it.keyword), r.At(it.keyword+1).Text
		before, tests := len(r.out.Skips), len(r.out.Tests)
		r.addSkips(it, in)
		inner := in
		inner.span = span
		switch {
		case keyword.Is("use") && !r.At(it.keyword-1).Is("pub"):
			r.out.Imports = append(r.out.Imports, span)
		case it.body < 0:
			continue
		case keyword.Is("fn") && it.has(marksTest):
			r.out.Tests = append(r.out.Tests, sdk.TestDefinition{Name: name, Group: strings.Join(in.modules, " "), Span: span})
		case keyword.Is("fn"):
			f := sdk.Function{Name: in.owner + name, Span: span, Body: r.Span(it.body, it.last)}
			f.Empty, f.Returns = r.emptied(it, in)
			r.out.Functions = append(r.out.Functions, f)
		case keyword.Is("mod"):
			inner.modules, inner.owner = append(slices.Clip(in.modules), name), in.owner+name+"."
			r.block(it.body+1, it.last, inner)
		case keyword.Is("impl", "trait"):
			self, owner := r.implemented(it)
			inner.self, inner.owner = self, in.owner+owner+"."
			inner.types = declaredTypes(r.Code, it.body+1, it.last)
			r.block(it.body+1, it.last, inner)
		default: // a macro, such as proptest!, may hold tests
			functions := len(r.out.Functions)
			r.block(it.body+1, it.last, inner)
			r.out.Functions = r.out.Functions[:functions]
		}
		if len(r.out.Tests) == tests {
			r.out.Skips = r.out.Skips[:before] // its cfg turns no test off
		}
	}
}

// implemented returns an impl's type, and a name that tells it from the type's other impls.
func (r reader) implemented(it item) (self int, owner string) {
	i := max(it.keyword, r.Angled(it.keyword+1)) + 1
	trait := ""
	if word := r.Find(i, it.body, "for", "where"); r.At(word).Is("for") {
		trait, i = r.Source(i, word-1), word+1
	}
	self = i
	for i < it.body && (r.At(i).Kind != outline.Word || r.At(i).Is("mut", "dyn") || r.At(i+1).Is("::")) {
		i++
	}
	if trait == "" {
		return self, r.At(i).Text
	}
	return self, "<" + r.At(i).Text + " as " + trait + ">"
}

func (r reader) addSkips(it item, in scope) {
	for _, a := range it.attributes {
		skip := sdk.Skip{Span: r.Span(a.first, a.last), Over: r.Span(it.first, it.last)}
		if r.At(a.first + 1).Is("!") {
			skip.Over = in.span
		}
		switch {
		case a.text == "ignore", strings.HasPrefix(a.text, "ignore="), a.text == "cfg(any())", a.text == "cfg(false)", a.text == "cfg(FALSE)":
		case strings.HasPrefix(a.text, "cfg_attr(") && strings.Contains(a.text, ",ignore"):
			skip.Conditional = !strings.HasPrefix(a.text, "cfg_attr(test,") && !strings.HasPrefix(a.text, "cfg_attr(all(),")
		case a.text == "should_panic" && r.Holds(it.first, it.last, "assert", "assert_eq", "assert_ne"): // a failed assertion is a panic too
			skip.Conditional, skip.Failing = true, true
		case strings.HasPrefix(a.text, "cfg(") && a.text != "cfg(test)" && it.body >= 0:
			skip.Conditional = true
		default:
			continue
		}
		r.out.Skips = append(r.out.Skips, skip)
	}
}
