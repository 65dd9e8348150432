package node

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/plugins/internal/probe"
	"github.com/verdict/verdict/sdk"
)

// prober finds a file's probes. Statements outside functions get none: they declare more than they do.
// Where it can, a probe only puts text before its code, so that it holds wherever that code ends.
type prober struct {
	reader
	probe.List
}

func probes(_ context.Context, req *sdk.ProbeRequest) ([]sdk.Probe, error) {
	r := read(&sdk.File{Path: req.Path, Text: req.Text})
	if r == nil || strings.HasSuffix(req.Path, ".d"+path.Ext(req.Path)) {
		return nil, nil
	}
	p := &prober{reader: *r, List: probe.List{First: req.First}}
	p.Add(sdk.FileProbe, sdk.Span{}, "", p.runtimeInserts(req.Folder)...)
	for _, f := range p.out.Functions {
		p.entry(f)
	}
	for _, brace := range p.functionBodies() {
		p.statements(brace)
	}
	p.callbacks()
	return p.Probes, nil
}

// call returns the code that reaches the next probe, and says whether it is to alter.
func (p *prober) call() string { return fmt.Sprintf("__verdict(%d)", p.Number()) }

// orElse returns the text that gives a value in place of the expression after it. The type stays as it was.
func (p *prober) orElse(value string) string {
	if p.typed {
		value += " as never"
	}
	return " " + p.call() + " ? " + value + " : "
}

func (p *prober) entry(f sdk.Function) {
	switch inside := f.Body.Start + 1; {
	case p.Text[f.Body.Start] != '{':
		p.Add(sdk.FunctionProbe, f.Span, probe.Emptied, sdk.Insert{At: f.Body.Start, Text: p.orElse("undefined")})
		first := sort.Search(len(p.Tokens), func(i int) bool { return p.Tokens[i].Span.Start >= f.Body.Start })
		p.result(f.Body, first, p.bodyEnd(first))
	case f.Empty == "":
		p.Add(sdk.FunctionProbe, f.Span, "", sdk.Insert{At: inside, Text: p.call() + ";"})
	case p.typed:
		p.Add(sdk.FunctionProbe, f.Span, probe.Emptied, sdk.Insert{At: inside, Text: "if (" + p.call() + ") return undefined as never;"})
	default:
		p.Add(sdk.FunctionProbe, f.Span, probe.Emptied, sdk.Insert{At: inside, Text: "if (" + p.call() + ") return;"})
	}
}

// functionBodies lists the braces that open one, named or not.
func (p *prober) functionBodies() (braces []int) {
	for i, token := range p.Tokens {
		isHead := p.At(i-1).Is("if", "for", "await", "while", "switch", "catch", "with")
		brace := -1
		if token.Is("=>") {
			brace = i + 1
		} else if token.Is("(") && !isHead && !p.isOnlyCalled(i) {
			brace = p.afterSignature(i, "{")
		}
		if p.At(brace).Is("{") {
			braces = append(braces, brace)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(braces)))
}

// isOnlyCalled recognises the calls that look like a signature: "class A extends mixins.of(B) {" and "case is(a): return {".
func (p *prober) isOnlyCalled(paren int) bool {
	callee := paren - 1
	for p.At(callee - 1).Is(".") {
		callee -= 2
	}
	return p.At(callee-1).Is("extends", "case") || p.Reads(p.Next(paren), ":", "return")
}

// statements goes through a block, and the blocks of its branches and loops.
func (p *prober) statements(brace int) {
	for i := brace + 1; i < p.At(brace).Match; {
		i = max(p.statement(i), i+1)
	}
}

// statement returns where the next one starts. That may be the body of this one.
func (p *prober) statement(i int) int {
	switch head := p.At(i); {
	case head.Is("{"):
		if !p.isExempt(i + 1) {
			p.statements(i)
		}
		return p.Next(i)
	case head.Is(";", "else", "try", "finally", "do"):
		return i + 1
	case head.Is("if", "while", "for", "switch", "catch", "with"):
		paren := p.Find(i+1, i+3, "(", "{")
		if !p.At(paren).Is("(") {
			return i + 1
		}
		p.condition(i, paren)
		return p.Next(paren)
	case head.Is("case") || p.At(i+1).Is(":"): // or a label
		return p.Find(i, p.At(head.Parent).Match, ":") + 1
	case head.Is("function") || p.Reads(i, "async", "function"):
		if body := p.afterSignature(p.Find(i, p.At(head.Parent).Match, "("), "{"); body >= 0 {
			return p.Next(body)
		}
	}
	last := p.statementEnd(i)
	if !p.isIncidental(i, last) && !p.isExempt(i) {
		p.simple(i, last)
	}
	return last + 1
}

func (p *prober) statementEnd(i int) int {
	if p.At(i).Is("return") && p.At(i+1).First {
		return i
	} else if p.At(i).Is("const", "let", "var") && p.At(i+1).First && p.At(i+1).Kind == outline.Word {
		i++
	}
	last := max(i, p.bodyEnd(i))
	for p.At(last + 1).Is(",") {
		last = max(last+1, p.bodyEnd(last+2))
	}
	return last
}

func (p *prober) condition(keyword, paren int) {
	end := p.At(paren).Match
	head, inside := p.Span(keyword, end), p.Span(paren+1, end-1)
	first, last := end+1, p.statementEnd(end+1)
	if p.At(first).Is("{") {
		first = end + 2
	}
	doesLittle := p.isIncidental(first, p.statementEnd(first)) && p.statementEnd(first)+2 >= last && p.Find(last+1, last+3, "else") < 0
	switch of := p.Find(paren+1, end, "of"); {
	case doesLittle || p.isExempt(keyword):
	case p.At(keyword).Is("if") && !p.At(first).First: // a line has one probe, which must stand for the body too
		p.Wrap(head, probe.NeverTrue, inside, "!"+p.call()+" && (", ")")
	case p.At(keyword).Is("if"):
		p.Wrap(head, probe.Negated, inside, p.call()+" === !(", ")")
	case p.At(keyword).Is("while") && !p.At(keyword-1).Is("}"):
		p.Wrap(head, probe.Skipped, inside, "!"+p.call()+" && (", ")")
	case p.At(keyword).Is("for") && of >= 0 && p.Find(paren+1, end, ";") < 0:
		p.Add(sdk.StatementProbe, head, probe.Skipped, sdk.Insert{At: p.At(of).Span.End, Text: p.orElse("[]")})
	}
}

// simple probes a statement that has no body.
func (p *prober) simple(first, last int) {
	head, span := p.At(first), p.Span(first, last)
	colon := p.Find(first, last+1, ":")
	isMember := colon >= 0 && p.Find(first+2, colon, "?", "=") < 0 // of a type, as in "() => { run(): void }"
	declares := head.Is("class", "abstract", "type", "interface", "enum", "declare", "using", "function", "@") || p.At(first+1).Is("using")
	acts := head.Is("return", "throw", "break", "continue", "delete", "await", "yield") || p.Find(first, last+1, "(", "=", "+=", "-=", "++", "--") >= 0
	switch {
	case head.Is("return") && last > first:
		p.result(span, first+1, last)
	case head.Is("const", "let", "var"):
		p.variable(first, last)
	case isMember || declares || head.Is("super"): // they cannot stand in a branch
	case acts:
		p.Add(sdk.StatementProbe, span, probe.Dropped, sdk.Insert{At: span.Start, Text: "if (" + p.call() + "); else "})
	}
}

// variable probes a declaration's first value, unless that is code, or is empty already.
func (p *prober) variable(first, last int) {
	equals := p.Find(first, last, "=")
	if equals < 0 || p.Find(first, equals, "<") >= 0 { // that "=" may be within a type
		return
	}
	isCode := p.At(equals+1).Is("function", "class", "require") || p.Find(equals, last, "=>") >= 0
	if !isCode && !p.isEmptyValue(equals+1, p.bodyEnd(equals+1)) {
		p.Add(sdk.StatementProbe, p.Span(first, last), probe.Assigned, sdk.Insert{At: p.At(equals + 1).Span.Start, Text: p.orElse("undefined")})
	}
}

// isQuestion recognises an expression that is true or false.
func (p *prober) isQuestion(first, last int) bool {
	for i := first; i <= last && p.Find(first, last, "?", ",", "=>", "??", "as") < 0; i = p.Next(i) {
		token := p.At(i)
		isSpaced := token.Span.Start > p.At(i-1).Span.End // unlike a type's argument, or "not null"
		if token.Is("===", "!==", "==", "!=", "<=", "instanceof") || (isSpaced && token.Is("!", "<", ">")) {
			return true
		}
	}
	return false
}

// callbacks probes those that are one expression, as in ".map((row) => row.id)".
func (p *prober) callbacks() {
	for arrow, token := range p.Tokens {
		parameters := min(arrow-1, p.At(arrow-1).Match)
		isFirstArgument := token.Is("=>") && token.Parent == parameters-1 && p.At(token.Parent).Is("(") && p.At(token.Parent-2).Is(".")
		if !isFirstArgument || p.At(arrow+1).Is("{") {
			continue
		}
		if last := p.bodyEnd(arrow + 1); last > arrow && !p.isIncidental(arrow+1, last) {
			p.result(p.Span(arrow+1, last), arrow+1, last)
		}
	}
}

// result probes a value that is returned.
func (p *prober) result(span sdk.Span, first, last int) {
	if p.isQuestion(first, last) {
		p.Wrap(span, probe.Opposite, p.Span(first, last), " "+p.call()+" === !(", ")")
		return
	}
	other := "undefined"
	if p.isEmptyValue(first, last) {
		other = "1"
	}
	p.Add(sdk.StatementProbe, span, probe.Returns(other), sdk.Insert{At: p.At(first).Span.Start, Text: p.orElse(other)})
}

func (p *prober) isEmptyValue(first, last int) bool {
	return slices.Contains([]string{"undefined", "void 0", "null", "false", "0", `""`, "''", "[]", "{}"}, p.Source(first, last))
}

func (p *prober) isIncidental(first, last int) bool {
	arguments := p.At(last).Match
	isCall := p.At(arguments).Is("(") && p.Find(first, arguments, "=", "+=", "(", "return", "throw", "yield") < 0
	return isCall && arguments > first && probe.IsIncidental(p.Source(first, arguments-1))
}

// isExempt looks at the comments before a token.
func (p *prober) isExempt(i int) bool {
	return probe.IsExempt(p.Text[p.At(i-1).Span.End:max(p.At(i-1).Span.End, p.At(i).Span.Start)])
}
