package golang

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/probe"
	"github.com/verdict/verdict/sdk"
)

// prober finds a file's probes. It has no types, so it alters only what builds whatever they are.
type prober struct {
	source
	probe.List
	prefix string   // of the names that are added to the file
	locals []string // of the declaration that is being read; they may hide a type
}

func probes(_ context.Context, req *sdk.ProbeRequest) ([]sdk.Probe, error) {
	s, ok := parse(req.Text, parser.SkipObjectResolution)
	if !ok {
		return nil, nil
	}
	p := &prober{source: s, List: probe.List{First: req.First}, prefix: fmt.Sprint("verdict", req.First)}
	p.Add(sdk.FileProbe, sdk.Span{}, "")
	for _, decl := range s.Decls {
		p.locals = declaredIn(decl)
		if f, isFunction := decl.(*ast.FuncDecl); isFunction && f.Body != nil {
			p.function(f)
			p.walk(f.Body, f.Type)
		} else {
			p.walk(decl, nil)
		}
	}
	p.Probes[0].Inserts = p.runtimeInserts(req.Folder, len(p.Probes))
	return p.Probes, nil
}

// declaredIn lists the parameters and variables within a node.
func declaredIn(root ast.Node) (names []string) {
	for node := range ast.Preorder(root) {
		var declared []ast.Expr
		switch node := node.(type) {
		case *ast.FuncDecl:
			names = append(names, fieldNames(node.Recv)...)
		case *ast.FuncType:
			names = slices.Concat(names, fieldNames(node.Params), fieldNames(node.Results))
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		case *ast.AssignStmt:
			declared = node.Lhs
		case *ast.RangeStmt:
			declared = []ast.Expr{node.Key, node.Value}
		}
		for _, expr := range declared {
			if name, ok := expr.(*ast.Ident); ok {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// call returns the code that reaches the next probe, and says whether it is to alter.
func (p *prober) call() string { return fmt.Sprintf("%sprobe(%d)", p.prefix, p.Number()) }

func (p *prober) function(f *ast.FuncDecl) {
	insert, alteration := sdk.Insert{At: p.offset(f.Body.Lbrace) + 1, Text: p.call() + ";"}, ""
	if body, _ := p.emptied(f); body != "" {
		early, _, _ := strings.Cut(body, ";"+p.textOf(f.Body)[1:])
		insert.Text, alteration = "if "+p.call()+early+"};", probe.Emptied
	}
	p.Add(sdk.FunctionProbe, p.span(f), alteration, insert)
}

// walk goes through a node that is inside a function of this type.
func (p *prober) walk(root ast.Node, in *ast.FuncType) {
	ast.Inspect(root, func(node ast.Node) bool {
		var statements []ast.Stmt
		switch node := node.(type) {
		case *ast.FuncLit:
			p.walk(node.Body, node.Type)
			return false
		case *ast.IfStmt:
			p.branch(node)
		case *ast.ForStmt:
			if node.Cond != nil {
				p.Wrap(p.span(node.Cond), probe.Skipped, p.span(node.Cond), "!"+p.call()+" && bool(", ")")
			}
		case *ast.SwitchStmt:
			for _, clause := range node.Body.List {
				if conditions := clause.(*ast.CaseClause).List; node.Tag == nil && len(conditions) > 0 {
					p.negate(p.span(conditions[0]), conditions[0])
				}
			}
		case *ast.BlockStmt:
			statements = node.List
		case *ast.CaseClause:
			statements = node.Body
		case *ast.CommClause:
			statements = node.Body
		}
		for _, statement := range statements {
			p.statement(statement, in)
		}
		return true
	})
}

func (p *prober) branch(s *ast.IfStmt) {
	head := sdk.Span{Start: p.offset(s.Pos()), End: p.offset(s.Cond.End())}
	doesLittle := s.Else == nil && !slices.ContainsFunc(s.Body.List, func(inner ast.Stmt) bool { return !p.isIncidental(inner) })
	returns := slices.ContainsFunc(s.Body.List, func(inner ast.Stmt) bool { _, is := inner.(*ast.ReturnStmt); return is })
	isGuard := doesLittle && returns && p.textOf(s.Cond) != "err != nil"
	isOneLine := !doesLittle && !strings.Contains(p.textOf(s.Body), "\n")
	switch {
	case doesLittle && !isGuard && s.Init == nil: // it only logs, or hands an error on
	case isGuard || isOneLine: // the body gets no probe, so this one must stand for it
		p.Wrap(head, probe.NeverTrue, p.span(s.Cond), "!"+p.call()+" && bool(", ")")
	default:
		p.negate(head, s.Cond)
	}
}

func (p *prober) negate(head sdk.Span, condition ast.Expr) {
	p.Wrap(head, probe.Negated, p.span(condition), p.call()+" != bool(", ")")
}

func (p *prober) statement(s ast.Stmt, in *ast.FuncType) {
	if p.isIncidental(s) {
		return
	}
	drops := false
	switch s := s.(type) {
	case *ast.ExprStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
		drops = true
	case *ast.BranchStmt:
		drops = s.Tok == token.BREAK || s.Tok == token.CONTINUE
	case *ast.AssignStmt:
		if drops = s.Tok != token.DEFINE; !drops {
			p.definition(s)
		}
	case *ast.ReturnStmt:
		if drops = in.Results == nil; !drops {
			p.result(s, in.Results)
		}
	}
	if drops {
		p.Wrap(p.span(s), probe.Dropped, p.span(s), "if !"+p.call()+" { ", " }")
	}
}

// definition clears the first variable once it is set, since the statement cannot be left out.
func (p *prober) definition(s *ast.AssignStmt) {
	name := p.textOf(s.Lhs[0])
	if name == "_" || name == "err" || p.isZero(s.Rhs[0]) || strings.HasPrefix(p.textOf(s.Rhs[0]), "make(") {
		return
	}
	after := fmt.Sprintf("; if %s { %sclear(&%s) }", p.call(), p.prefix, name)
	p.Wrap(p.span(s), probe.Assigned, p.span(s), p.call()+"; ", after)
}

func (p *prober) result(s *ast.ReturnStmt, results *ast.FieldList) {
	if len(s.Results) == 1 && results.NumFields() == 1 && p.textOf(results.List[0].Type) == "bool" {
		p.Wrap(p.span(s), probe.Opposite, p.span(s.Results[0]), " "+p.call()+" != (", ")")
		return
	}
	insert, alteration := sdk.Insert{At: p.offset(s.Pos()), Text: p.call() + "; "}, ""
	if values := p.otherValues(s, results); values != nil {
		words := strings.Replace(inWords(values), p.prefix+"os.ErrInvalid", "an error", 1)
		insert.Text, alteration = fmt.Sprintf("if %s { return %s }; ", p.call(), strings.Join(values, ", ")), probe.Returns(words)
	}
	p.Add(sdk.StatementProbe, p.span(s), alteration, insert)
}

// otherValues returns zero values, or one that is not zero where the statement has only those. It is nil if it cannot.
func (p *prober) otherValues(s *ast.ReturnStmt, results *ast.FieldList) []string {
	values, ok := p.zeros(results, p.locals)
	if !ok || len(s.Results) == 0 || len(values) == 0 {
		return nil
	} else if !p.areZero(s.Results) {
		return values
	}
	last := results.List[len(results.List)-1].Type
	other := map[string]string{"false": "true", "0": "1", `""`: `"?"`}[p.zero(last)]
	if p.textOf(last) == "error" {
		other = p.prefix + "os.ErrInvalid"
	}
	if other == "" {
		return nil
	}
	return append(values[:len(values)-1], other)
}

func (p *prober) isZero(value ast.Expr) bool {
	if call, isCall := value.(*ast.CallExpr); isCall && len(call.Args) == 1 {
		return slices.Contains([]string{"nil", "0"}, p.textOf(call.Args[0])) // most likely a conversion, as in time.Duration(0)
	}
	literal, isComposite := value.(*ast.CompositeLit)
	return (isComposite && len(literal.Elts) == 0) || slices.Contains([]string{"nil", "false", "0", "0.0", `""`}, p.textOf(value))
}

func (p *prober) areZero(values []ast.Expr) bool {
	return !slices.ContainsFunc(values, func(value ast.Expr) bool { return !p.isZero(value) })
}

// isErr recognises the variable err, bare or wrapped in a message.
func (p *prober) isErr(value ast.Expr) bool {
	call, isCall := value.(*ast.CallExpr)
	if !isCall {
		return p.textOf(value) == "err"
	}
	callee := p.textOf(call.Fun)
	return slices.ContainsFunc(call.Args, p.isErr) && (strings.Contains(callee, "Error") || strings.Contains(callee, "Wrap"))
}

// isIncidental also takes in a panic, and a return that only hands an error on.
func (p *prober) isIncidental(s ast.Stmt) bool {
	var call *ast.CallExpr
	switch s := s.(type) {
	case *ast.ReturnStmt:
		if n := len(s.Results); n > 0 {
			return p.isErr(s.Results[n-1]) && p.areZero(s.Results[:n-1])
		}
	case *ast.AssignStmt:
		return len(s.Lhs) == 1 && p.textOf(s.Lhs[0]) == "_"
	case *ast.DeferStmt:
		call = s.Call
	case *ast.ExprStmt:
		call, _ = s.X.(*ast.CallExpr)
	}
	if call == nil {
		return false
	}
	callee := p.textOf(call.Fun)
	toStderr := len(call.Args) > 0 && p.textOf(call.Args[0]) == "os.Stderr"
	return callee == "panic" || toStderr || (!strings.HasPrefix(callee, "func") && probe.IsIncidental(callee))
}
