package golang

import (
	"cmp"
	"context"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// source is a parsed file.
type source struct {
	*ast.File
	text string
}

func parse(text string, mode parser.Mode) (source, bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, mode)
	return source{file, text}, err == nil
}

func (s source) offset(pos token.Pos) int { return int(pos - s.FileStart) }

func (s source) span(node ast.Node) sdk.Span {
	return sdk.Span{Start: s.offset(node.Pos()), End: s.offset(node.End())}
}

func (s source) textOf(node ast.Node) string {
	span := s.span(node)
	return s.text[span.Start:span.End]
}

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	s, ok := parse(file.Text, parser.ParseComments|parser.SkipObjectResolution)
	if !ok {
		return nil, nil
	}
	isTestFile := strings.HasSuffix(file.Path, "_test.go")
	o := &sdk.Outline{Imports: []sdk.Span{{Start: s.offset(s.Package), End: s.offset(s.Name.End())}}}
	s.addComments(o, isTestFile)
	for _, decl := range s.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			if decl.Tok == token.IMPORT {
				o.Imports = append(o.Imports, s.importSpans(decl)...)
			}
		case *ast.FuncDecl:
			if decl.Body != nil {
				s.addFunction(o, decl, isTestFile)
			}
		}
	}
	for node := range ast.Preorder(s.File) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			o.Strings = append(o.Strings, s.span(literal))
		}
	}
	return o, nil
}

// importSpans leaves out blank imports, which are there for what they do.
func (s source) importSpans(decl *ast.GenDecl) []sdk.Span {
	var spans []sdk.Span
	rest := s.span(decl)
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ImportSpec); ok && importName(spec) == "_" {
			spans = append(spans, sdk.Span{Start: rest.Start, End: s.offset(spec.Pos())})
			rest.Start = s.offset(spec.End())
		}
	}
	return append(spans, rest)
}

func (s source) addComments(o *sdk.Outline, isTestFile bool) {
	for _, group := range s.Comments {
		if s.isProgram(group, isTestFile) {
			continue
		}
		for _, comment := range group.List {
			switch {
			case isTestFile && constraint.IsGoBuild(comment.Text):
				tag := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//go:build"))
				never := slices.Contains([]string{"ignore", "never", "skip", "false", "disabled"}, tag)
				o.Skips = append(o.Skips, sdk.Skip{Span: s.span(comment), Over: sdk.Span{End: len(s.text)}, Conditional: !never})
			case !strings.HasPrefix(comment.Text, "//go:") && !strings.HasPrefix(comment.Text, "//export "):
				o.Comments = append(o.Comments, s.span(comment))
			}
		}
	}
}

// isProgram recognises the comments that are not prose: cgo's preamble, and an example's output.
func (s source) isProgram(group *ast.CommentGroup, isTestFile bool) bool {
	if strings.HasPrefix(strings.TrimSpace(s.text[s.offset(group.End()):]), `import "C"`) {
		return true
	}
	text := strings.TrimPrefix(strings.ToLower(group.Text()), "unordered ")
	return isTestFile && strings.HasPrefix(text, "output:")
}

func (s source) addFunction(o *sdk.Outline, decl *ast.FuncDecl, isTestFile bool) {
	receiver := receiverName(decl)
	if isTestFile && testName().MatchString(decl.Name.Name) && decl.Name.Name != "TestMain" {
		o.Tests = append(o.Tests, sdk.TestDefinition{Name: decl.Name.Name, Group: receiver, Span: s.span(decl)})
		o.Skips = append(o.Skips, s.skips(decl)...)
		return
	}
	f := sdk.Function{Name: strings.TrimPrefix(receiver+"."+decl.Name.Name, "."), Span: s.span(decl), Body: s.span(decl.Body)}
	f.Empty, f.Returns = s.emptied(decl)
	o.Functions = append(o.Functions, f)
}

var testName = scan.Regexp(`^(?:Test|Example|Fuzz)(?:$|\P{Ll})`)

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return ""
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name
		}
	}
	return ""
}

// skips finds a test's calls of Skip. One in a subtest is over that subtest.
func (s source) skips(test *ast.FuncDecl) []sdk.Skip {
	var skips []sdk.Skip
	ast.PreorderStack(test, nil, func(node ast.Node, stack []ast.Node) bool {
		if !isSkipCall(node, stack) {
			return true
		}
		skip := sdk.Skip{Span: s.span(node), Over: s.span(test)}
		for _, outer := range stack {
			switch outer := outer.(type) {
			case *ast.IfStmt:
				skip.Conditional = skip.Conditional || s.textOf(outer.Cond) != "true"
			case *ast.CaseClause, *ast.CommClause:
				skip.Conditional = true
			case *ast.FuncLit:
				skip.Over = s.span(outer)
			case *ast.BlockStmt:
				skip.Conditional = skip.Conditional || returnsBefore(outer, node.Pos())
			}
		}
		skips = append(skips, skip)
		return true
	})
	return skips
}

// returnsBefore reports whether an if statement of the block may return before pos.
func returnsBefore(block *ast.BlockStmt, pos token.Pos) bool {
	for node := range ast.Preorder(block) {
		if branch, ok := node.(*ast.IfStmt); ok && branch.End() < pos && len(branch.Body.List) > 0 {
			if _, returns := branch.Body.List[len(branch.Body.List)-1].(*ast.ReturnStmt); returns {
				return true
			}
		}
	}
	return false
}

// isSkipCall recognises t.Skip and suite.T().Skip, but not an iterator's Skip.
func isSkipCall(node ast.Node, stack []ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !slices.Contains([]string{"Skip", "Skipf", "SkipNow"}, method.Sel.Name) {
		return false
	}
	switch receiver := method.X.(type) {
	case *ast.Ident:
		return slices.ContainsFunc(stack, func(outer ast.Node) bool { return hasParameter(outer, receiver.Name) })
	case *ast.CallExpr:
		getter, ok := receiver.Fun.(*ast.SelectorExpr)
		return ok && getter.Sel.Name == "T"
	}
	return false
}

func hasParameter(node ast.Node, name string) bool {
	switch function := node.(type) {
	case *ast.FuncDecl:
		return slices.Contains(fieldNames(function.Type.Params), name)
	case *ast.FuncLit:
		return slices.Contains(fieldNames(function.Type.Params), name)
	}
	return false
}

func fieldNames(fields *ast.FieldList) (names []string) {
	for _, field := range cmp.Or(fields, &ast.FieldList{}).List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
