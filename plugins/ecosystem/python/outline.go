package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

var syntax = &outline.Syntax{
	LineComments: []string{"#"},
	Quotes:       []outline.Quote{{Mark: `"""`, Multiline: true}, {Mark: "'''", Multiline: true}, {Mark: `"`}, {Mark: "'"}},
	Literal:      prefixedString,
}

// prefixedString reads one such as rb"...".
func prefixedString(s *outline.Scanner, at int) (outline.Kind, int) {
	end := s.Word(at)
	if end == at || end > at+2 || strings.Trim(s.Text[at:end], "rbfutRBFUT") != "" {
		return outline.None, 0
	}
	return outline.String, s.Quoted(end)
}

// reader builds a file's outline.
type reader struct {
	*outline.Code
	out      *sdk.Outline
	hasTests bool
	aliases  map[string]sdk.Skip // marks that have been given a name
}

// scope is what surrounds a statement.
type scope struct {
	classes     []string
	over        sdk.Span // the function, class or file
	inFunction  bool
	conditional bool
}

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	code := outline.Scan(file.Text, syntax)
	statements, ok := code.Statements()
	if !ok {
		return nil, nil
	}
	hasTests := (isTestFile(file.Path) || layout.IsTestProgram(file.Path)) && path.Base(file.Path) != "conftest.py"
	r := reader{Code: code, out: code.Outline(), hasTests: hasTests, aliases: map[string]sdk.Skip{}}
	r.out.Comments = slices.DeleteFunc(r.out.Comments, func(s sdk.Span) bool { return s.Start == 0 && strings.HasPrefix(file.Text, "#!") })
	r.block(statements, scope{over: sdk.Span{End: len(file.Text)}})
	slices.SortFunc(r.out.Comments, func(a, b sdk.Span) int { return a.Start - b.Start })
	return r.out, nil
}

func (r *reader) block(statements []*outline.Statement, in scope) {
	var decorators []*outline.Statement
	for _, s := range statements {
		head := r.At(s.First)
		switch {
		case head.Is("@"):
			decorators = append(decorators, s)
			continue
		case r.keyword(s) >= 0:
			r.definition(s, decorators, in)
		case head.Is("import", "from") && r.Find(s.First, s.Last, ";") < 0:
			r.out.Imports = append(r.out.Imports, r.Span(s.First, s.Last))
		case head.Kind == outline.String && s.First == s.Last:
			r.out.Comments = append(r.out.Comments, head.Span)
		default:
			inner := in
			branches := head.Is("if", "elif", "else", "except", "case", "for", "while") && !r.Reads(s.First, "if", "True", ":")
			inner.conditional = in.conditional || branches
			r.statementSkips(s, inner)
			r.block(s.Block, inner)
			// What follows an early return runs only on some condition.
			in.conditional = in.conditional || (branches && r.Find(s.First, s.End+1, "return") >= 0)
		}
		decorators = nil
	}
}

// keyword returns the "def" or "class" that a statement starts with, or -1.
func (r *reader) keyword(s *outline.Statement) int {
	i := s.First
	if r.At(i).Is("async") {
		i++
	}
	if i+1 < s.Last && r.At(i).Is("def", "class") && r.At(i+1).Kind == outline.Word {
		return i
	}
	return -1
}

func (r *reader) definition(s *outline.Statement, decorators []*outline.Statement, in scope) {
	keyword, first := r.keyword(s), s.First
	if len(decorators) > 0 {
		first = decorators[0].First
	}
	name, span := r.At(keyword+1).Text, r.Span(first, s.End)
	decorated := func(word string) bool { return r.Find(first, s.First, word) >= 0 }
	inner := in
	inner.over = span
	r.marks(first, s.Last, inner)
	switch {
	case r.At(keyword).Is("class"):
		inner.classes = append(slices.Clip(in.classes), name)
	case in.inFunction, decorated("overload"):
	case r.hasTests && strings.HasPrefix(name, "test") && !decorated("fixture"):
		r.out.Tests = append(r.out.Tests, sdk.TestDefinition{Name: name, Group: strings.Join(in.classes, " "), Span: span})
	default:
		owner := strings.Join(in.classes, ".")
		if accessor := r.Find(first, s.First, "setter", "deleter"); accessor >= 0 {
			owner += "(" + r.At(accessor).Text + ")"
		}
		r.function(s, sdk.Function{Name: strings.TrimPrefix(owner+"."+name, "."), Span: span})
	}
	inner.inFunction = in.inFunction || r.At(keyword).Is("def")
	r.block(s.Block, inner)
}

func (r *reader) function(s *outline.Statement, f sdk.Function) {
	colon := r.Find(s.First, s.Last+1, ":")
	if colon < 0 {
		return
	}
	f.Body = sdk.Span{Start: r.At(colon).Span.End, End: f.Span.End}
	switch {
	case r.yields(s):
		f.Empty = " return; yield"
	case strings.HasSuffix(f.Name, ".__init__"):
		f.Empty = " return"
	default:
		f.Empty, f.Returns = " return None", "None"
	}
	// The docstring stays, since its examples may be the function's tests.
	if len(s.Block) > 0 && s.Block[0].First == s.Block[0].Last && r.At(s.Block[0].First).Kind == outline.String {
		f.Empty = r.Text[f.Body.Start:r.At(s.Block[0].First).Span.End] + ";" + f.Empty
	}
	r.out.Functions = append(r.out.Functions, f)
}

// yields does not look into the functions that a statement's block defines.
func (r *reader) yields(s *outline.Statement) bool {
	return r.Holds(s.First, s.Last, "yield") || slices.ContainsFunc(s.Block, func(inner *outline.Statement) bool { return r.keyword(inner) < 0 && r.yields(inner) })
}
