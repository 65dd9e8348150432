package ruby

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// reader goes by indentation, since whether a keyword opens a block takes Ruby's whole grammar to tell.
type reader struct {
	*outline.Code
	out        *sdk.Outline
	isTestFile bool
}

// node is a statement with its block, up to its "end".
type node struct {
	*outline.Statement
	last int
}

// scope is what a statement is inside.
type scope struct {
	groups      []string
	over        sdk.Span // the innermost test or group
	inTest      bool
	conditional bool
}

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	code := scanCode(file.Text)
	statements, ok := code.Statements()
	if !ok {
		return nil, nil
	}
	r := reader{code, code.Outline("frozen_string_literal:"), testPath().MatchString(file.Path)}
	r.block(statements, scope{over: sdk.Span{End: len(file.Text)}})
	return r.out, nil
}

var testPath = scan.Regexp(`(?:^|[/_.])(?:tests?|spec)(?:[/_.]|$)`)

func (r reader) block(statements []*outline.Statement, in scope) {
	for i, statement := range statements {
		n := node{statement, statement.End}
		for _, later := range statements[i+1 : min(len(statements), i+20)] {
			if r.At(later.First).Is("end") {
				n.last = later.First
			}
			if !r.At(later.First).Is("rescue", "else", "ensure") {
				break
			}
		}
		r.statement(n, in)
	}
}

func (r reader) statement(n node, in scope) {
	at := n.First
	if r.Reads(at, "RSpec", ".") {
		at += 2
	} else if r.At(at).Is("private", "protected", "public", "module_function", "private_class_method") {
		at++
	}
	word := r.At(at)
	switch {
	case at > n.Last:
	case word.Is("def") && !in.inTest:
		r.method(n, at, in)
	case word.Is("require", "require_relative") && len(in.groups) == 0:
		r.out.Imports = append(r.out.Imports, r.Span(n.First, n.Last))
	case word.Is("class", "module"):
		if name := r.At(at + 1); name.Kind == outline.Word {
			in.groups, in.over = append(slices.Clip(in.groups), r.constant(at+1)), r.Span(n.First, n.last)
		}
		r.block(n.Block, in)
	case r.isTestFile && !in.inTest && word.Is("describe", "context", "feature", "xdescribe", "xcontext", "xfeature"):
		in.groups, in.over = append(slices.Clip(in.groups), r.title(at)), r.Span(n.First, n.last)
		r.addMarks(n, at, in)
		r.block(n.Block, in)
	case r.isTestFile && !in.inTest && r.isExample(n, at):
		name := r.title(at)
		if word.Is("test") { // as Rails names it
			name = strings.Join(strings.Fields(name), "_")
		}
		r.addTest(n, at, name, in)
	default:
		r.addCalls(n.First, n.Last, in)
		in.conditional = in.conditional || word.Is("if", "unless", "elsif", "else", "case", "when", "rescue")
		r.block(n.Block, in)
	}
}

func (r reader) isExample(n node, at int) bool {
	next := r.At(at + 1)
	if r.At(at).Is("skip", "pending") {
		return r.Find(at, n.Last+1, "do") >= 0
	}
	isWord := r.At(at).Is("it", "specify", "example", "scenario", "test", "xit", "xspecify", "xexample", "xscenario")
	return isWord && at < n.Last && (next.Kind == outline.String || next.Is("(", "{", "do"))
}

// constant reads a name such as Shop::Cart.
func (r reader) constant(at int) string {
	last := at
	for r.At(last + 1).Is("::") {
		last += 2
	}
	return r.Source(at, last)
}

// title returns a call's first argument, as far as it is the same in every run.
func (r reader) title(call int) string {
	at := call + 1
	if r.At(at).Is("(") {
		at++
	}
	switch token := r.At(at); {
	case token.Kind == outline.String && len(token.Text) > 1:
		title, _, _ := strings.Cut(token.Text[1:len(token.Text)-1], "#{")
		return strings.TrimSpace(strings.NewReplacer(`\"`, `"`, `\'`, `'`).Replace(title))
	case token.Kind == outline.Word && !token.Is("do"):
		return r.constant(at)
	}
	return ""
}

func (r reader) addTest(n node, at int, name string, in scope) {
	in.over, in.inTest = r.Span(n.First, n.last), true
	r.out.Tests = append(r.out.Tests, sdk.TestDefinition{Name: name, Group: strings.Join(in.groups, " "), Span: in.over})
	r.addMarks(n, at, in)
	r.addCalls(at+1, n.Last, in)
	r.block(n.Block, in)
}

// addMarks finds an "x" before a test or a group, ":skip" or "skip:" after its title, and a missing block.
func (r reader) addMarks(n node, at int, in scope) {
	word := r.At(at)
	opener := r.Find(at, n.Last+1, "do", "{")
	hasNoBlock := word.Is("it", "specify") && opener < 0 && len(n.Block) == 0
	if strings.HasPrefix(word.Text, "x") || word.Is("skip", "pending") || hasNoBlock {
		r.out.Skips = append(r.out.Skips, sdk.Skip{Span: word.Span, Over: in.over, Conditional: in.conditional, Failing: word.Is("pending")})
		return
	}
	for i := at + 1; i < opener; i++ {
		isKey, isSymbol := r.At(i+1).Is(":"), r.At(i-1).Is(":")
		if r.At(i).Is("skip", "pending") && (isKey || isSymbol) {
			isFixed := isSymbol && !r.At(i+1).Is("=>") || r.At(i+2).Is("true") || r.At(i+2).Kind == outline.String
			r.out.Skips = append(r.out.Skips, sdk.Skip{Span: r.At(i).Span, Over: in.over, Conditional: in.conditional || !isFixed, Failing: r.At(i).Is("pending")})
		}
	}
}

// addCalls finds "skip" and "pending" where they start a statement.
func (r reader) addCalls(first, last int, in scope) {
	if !r.isTestFile {
		return
	}
	conditional := in.conditional || r.Holds(first, last, "if", "unless")
	for i := first; i <= last; i++ {
		token := r.At(i)
		startsStatement := token.First || r.At(i-1).Is(";", "{", "do", "then")
		if token.Is("skip", "pending", "omit") && startsStatement && !r.At(i+1).Is("=", ":", ".") {
			r.out.Skips = append(r.out.Skips, sdk.Skip{Span: token.Span, Over: in.over, Conditional: conditional, Failing: token.Is("pending")})
		}
	}
}

func (r reader) method(n node, def int, in scope) {
	name := def + 1
	if r.At(name + 1).Is(".") {
		name += 2
	}
	if r.isTestFile && len(in.groups) > 0 && strings.HasPrefix(r.At(name).Text, "test_") {
		r.addTest(n, def, r.At(name).Text, in)
		return
	}
	// An operator's or a setter's name is several tokens, with no space between them.
	signature := name
	for signature < n.Last && !r.At(signature+1).Is("(", ";") && r.At(signature).Span.End == r.At(signature+1).Span.Start {
		signature++
	}
	f := sdk.Function{Name: strings.Join(append(slices.Clip(in.groups), r.Source(name, signature)), "."), Span: r.Span(n.First, n.last)}
	if signature < n.Last && r.At(signature+1).Is("(") {
		signature = r.At(signature + 1).Match
	}
	switch semicolon := r.Find(signature+1, n.Last+1, ";"); {
	case signature < n.Last && r.At(signature+1).Is("="):
		f.Span, f.Empty = r.Span(n.First, n.End), " = nil"
	case r.At(n.last).Is("end") && semicolon >= 0:
		signature, f.Empty = semicolon-1, "; end"
	case r.At(n.last).Is("end"):
		signature, f.Empty = n.Last, "; end"
	default:
		return
	}
	f.Body, f.Returns = sdk.Span{Start: min(r.At(signature).Span.End, f.Span.End), End: f.Span.End}, "nil"
	r.out.Functions = append(r.out.Functions, f)
}
