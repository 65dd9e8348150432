package golang

import (
	"context"
	"go/ast"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/verdict/verdict/sdk"
)

// tidy drops the imports that a file no longer uses, and takes those that it
// lacks from the other version. Every line keeps its number.
func tidy(_ context.Context, req *sdk.TidyRequest) (string, error) {
	s, ok := parse(req.Text, 0)
	if !ok {
		return req.Text, nil
	}
	other, hasOther := parse(req.Other, 0)
	if !hasOther {
		other, _ = parse("package none", 0)
	}
	used, missing, usedThere, text := s.qualifiers(), s.qualifiers(), other.qualifiers(), req.Text
	// An import that seems unused where the file builds has a name that its path does not show.
	for _, spec := range other.Imports {
		used[importName(spec)] = used[importName(spec)] || !usedThere[importName(spec)]
	}
	for _, spec := range slices.Backward(s.Imports) {
		name := importName(spec)
		delete(missing, name)
		if !used[name] && !slices.Contains([]string{"_", ".", "C"}, name) {
			span := s.span(s.removable(spec))
			text = text[:span.Start] + text[span.End:]
		}
	}
	added := ""
	for _, spec := range other.Imports {
		if missing[importName(spec)] {
			added += "; import " + other.textOf(spec)
		}
	}
	end := s.offset(s.Name.End())
	return text[:end] + added + text[end:], nil
}

// removable returns the import, or its whole declaration if that has no brackets.
func (s source) removable(spec *ast.ImportSpec) ast.Node {
	for _, decl := range s.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && !decl.Lparen.IsValid() && decl.Specs[0] == spec {
			return decl
		}
	}
	return spec
}

// qualifiers returns the names that stand before a dot and that the file does not declare.
func (s source) qualifiers() map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(s.File) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if ident, ok := selector.X.(*ast.Ident); ok && ident.Obj == nil {
				names[ident.Name] = true
			}
		}
	}
	return names
}

// importName returns an import's name, or else the one that its path has by custom.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	unversioned, _, _ := module.SplitPathVersion(strings.Trim(spec.Path.Value, "\"`"))
	name := strings.TrimPrefix(path.Base(unversioned), "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}
