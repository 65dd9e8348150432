package python

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/plugins/internal/probe"
	"github.com/verdict/verdict/sdk"
)

// probeRuntime holds on to what it uses, since tests replace modules' functions. pytest says which test is
// running. For unittest that is on the stack, which is too slow to search for a probe that is reached very often.
const probeRuntime = `
from os import O_APPEND, O_CREAT, O_WRONLY, environ, open, write
from sys import _getframe
alter, get = environ.get("VERDICT_PROBE_ALTER", ""), environ.get
log = open(folder + "/" + get("VERDICT_PROBE_LOG", "stray"), O_WRONLY | O_APPEND | O_CREAT, 0o600)
seen, searches = {}, {}

def on_stack(n):
    searches[n] = searches.get(n, 0) + 1
    frame, test = _getframe(), ""
    while frame and searches[n] < 2000:
        if frame.f_code.co_name.startswith("test"):
            test = frame.f_code.co_filename + "::" + frame.f_code.co_name + " (call)"
        frame = frame.f_back
    return test

def probe(n):
    key = n, get("PYTEST_CURRENT_TEST") or on_stack(n)
    if key not in seen:
        seen[key] = ",%d," % n in alter
        place = key[1].split("[")[0].split(" (")[0].split("::")
        name = place[-1] if key[1].endswith("(call)") else ""
        write(log, ("%d\t%s\t%s\n" % (n, place[0], name)).encode("utf-8", "replace"))
    return seen[key]
`

// prober finds a file's probes. Statements outside functions get none: they declare more than they do.
type prober struct {
	reader
	probe.List
}

func probes(_ context.Context, req *sdk.ProbeRequest) ([]sdk.Probe, error) {
	code := outline.Scan(req.Text, syntax)
	statements, ok := code.Statements()
	p := &prober{reader: reader{Code: code}, List: probe.List{First: req.First}}
	first := slices.IndexFunc(statements, func(s *outline.Statement) bool { return !p.isDocstring(s) && !p.Reads(s.First, "from", "__future__") })
	if !ok || first < 0 {
		return nil, nil
	}
	setUp := fmt.Sprintf("_verdict = {\"folder\": %s}; exec(%s, _verdict); _verdict = _verdict[\"probe\"]; %s\n",
		strconv.QuoteToASCII(req.Folder), strconv.Quote(probeRuntime), p.call())
	p.Add(sdk.FileProbe, sdk.Span{}, "", sdk.Insert{At: p.At(statements[first].First).Span.Start, Text: setUp})
	p.walk(statements, false)
	return p.Probes, nil
}

// call returns the code that reaches the next probe, and says whether it is to alter.
func (p *prober) call() string { return fmt.Sprintf("_verdict(%d)", p.Number()) }

func (p *prober) isDocstring(s *outline.Statement) bool {
	return !slices.ContainsFunc(p.Tokens[s.First:s.Last+1], func(t outline.Token) bool { return t.Kind != outline.String })
}

func (p *prober) walk(statements []*outline.Statement, inFunction bool) {
	for _, s := range statements {
		restOfLine, _, _ := strings.Cut(p.Text[p.At(s.Last).Span.End:], "\n")
		isExempt := probe.IsExempt(restOfLine)
		switch keyword := p.keyword(s); {
		case keyword >= 0:
			isFunction := p.At(keyword).Is("def")
			if isFunction && !inFunction {
				p.entry(s)
				if colon := p.Find(s.First, s.Last, ":"); colon >= 0 { // entry has put this body on a line of its own
					s.Block = []*outline.Statement{{First: colon + 1, Last: s.Last}}
				}
			}
			if !isExempt {
				p.walk(s.Block, isFunction)
			}
		case !isExempt:
			if inFunction && !p.isIncidental(s) {
				p.statement(s)
			}
			p.walk(s.Block, inFunction)
		}
	}
}

// entry puts a line of its own before a function's first statement.
func (p *prober) entry(s *outline.Statement) {
	early := "if " + p.call() + ": return\n"
	var insert sdk.Insert
	if at := slices.IndexFunc(s.Block, func(inner *outline.Statement) bool { return !p.isDocstring(inner) }); at >= 0 {
		insert = sdk.Insert{At: p.At(s.Block[at].First).Span.Start, Text: early + p.indentOf(s.Block[at])}
	} else if colon := p.Find(s.First, s.Last, ":"); colon >= 0 { // it is all on one line
		indent := p.indentOf(s) + " "
		insert = sdk.Insert{At: p.At(colon + 1).Span.Start, Text: "\n" + indent + early + indent}
	} else {
		return
	}
	p.Add(sdk.FunctionProbe, p.Span(s.First, s.End), probe.Emptied, insert)
}

func (p *prober) indentOf(s *outline.Statement) string {
	first := p.At(s.First)
	return p.Text[first.Span.Start-first.Column : first.Span.Start]
}

func (p *prober) statement(s *outline.Statement) {
	head, end := p.At(s.First), s.Last+1
	colon, equals := p.Find(s.First, end, ":"), p.Find(s.First, end, "=")
	isSeveral := p.Find(s.First, end, ";") >= 0
	isColonALambdas := colon >= 0 && p.Find(s.First, colon, "lambda") >= 0 && len(s.Block) > 0
	setsOneName := head.Kind == outline.Word && p.At(s.First+1).Is("=", ":") && equals >= 0 && p.Find(equals+1, end, "=") < 0
	switch {
	case isSeveral || isColonALambdas: // where its parts end is not known
	case head.Is("if", "elif", "while", "for") && colon >= 0:
		p.condition(s, colon)
	case head.Is("else", "try", "finally", "except", "with"):
		p.inlineBody(s, colon)
	case head.Is("return") && s.Last > s.First:
		p.result(s)
	case setsOneName && !p.isEmptyValue(equals+1, s.Last):
		p.alter(s, probe.Assigned, equals+1, s.Last, "None if % else (", ")")
	case !setsOneName && colon < 0:
		p.Add(sdk.StatementProbe, p.Span(s.First, s.Last), probe.Dropped, sdk.Insert{At: head.Span.Start, Text: "if not " + p.call() + ": "})
	}
}

// alter puts code on both sides of some of a statement's tokens. A "%" stands for the probe's call.
func (p *prober) alter(s *outline.Statement, alteration string, first, last int, before, after string) {
	p.Wrap(p.Span(s.First, s.Last), alteration, p.Span(first, last), " "+strings.Replace(before, "%", p.call(), 1), after)
}

func (p *prober) condition(s *outline.Statement, colon int) {
	switch head := p.At(s.First); {
	case head.Is("for"):
		p.alter(s, probe.Skipped, p.Find(s.First, colon, "in")+1, colon-1, "() if % else (", ")")
	case head.Is("while"):
		p.alter(s, probe.Skipped, s.First+1, colon-1, "not % and (", ")")
	case colon == s.Last:
		p.alter(s, probe.Negated, s.First+1, colon-1, "% == (not (", "))")
	default: // a line has one probe, which must stand for the body too
		p.alter(s, probe.NeverTrue, s.First+1, colon-1, "not % and (", ")")
	}
}

func (p *prober) result(s *outline.Statement) {
	switch first := s.First + 1; {
	case p.isQuestion(first, s.Last+1):
		p.alter(s, probe.Opposite, first, s.Last, "% == (not (", "))")
	case p.isEmptyValue(first, s.Last):
		p.alter(s, probe.Returns("1"), first, s.Last, "1 if % else (", ")")
	default:
		p.alter(s, probe.Returns("None"), first, s.Last, "None if % else (", ")")
	}
}

// inlineBody probes what follows a colon on its line, and moves that to a line of its own.
func (p *prober) inlineBody(s *outline.Statement, colon int) {
	body, before := &outline.Statement{First: colon + 1, Last: s.Last}, len(p.Probes)
	if colon < 0 || colon == s.Last || !p.At(s.First).First || p.isIncidental(body) {
		return
	}
	p.statement(body)
	if len(p.Probes) > before {
		newLine := sdk.Insert{At: p.At(body.First).Span.Start, Text: "\n" + p.indentOf(s) + " "}
		p.Probes[before].Inserts = slices.Insert(p.Probes[before].Inserts, 0, newLine)
	}
}

// isQuestion recognises an expression that is true or false.
func (p *prober) isQuestion(first, end int) bool {
	return p.Find(first, end, "and", "not", "in", "is", "==", "!=", "<", "<=", ">") >= 0 && p.Find(first, end, ",", "if", "lambda", "yield") < 0
}

func (p *prober) isEmptyValue(first, last int) bool {
	return slices.Contains([]string{"None", "False", "0", "0.0", `""`, "''", `b""`, "b''", "[]", "{}", "()", "set()"}, p.Source(first, last))
}

// isIncidental also takes in what only declares, and a branch that holds nothing else.
func (p *prober) isIncidental(s *outline.Statement) bool {
	head := p.At(s.First)
	if len(s.Block) > 0 {
		return head.Is("if") && !slices.ContainsFunc(s.Block, func(inner *outline.Statement) bool { return !p.isIncidental(inner) })
	}
	declares := head.Is("pass", "...", "@", "import", "from", "global", "nonlocal", "assert") || p.isDocstring(s)
	isUnreachable := head.Is("raise") && (s.First == s.Last || p.At(s.First+1).Is("NotImplementedError", "AssertionError"))
	arguments := p.At(s.Last).Match
	isCall := p.At(arguments).Is("(") && p.Find(s.First, arguments, "=", "+=", ":", "return", "raise", "yield") < 0
	return declares || isUnreachable || (isCall && probe.IsIncidental(p.Source(s.First, arguments-1)))
}
