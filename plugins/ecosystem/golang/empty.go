package golang

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"
)

// emptied returns a body that gives zero values at once, and those values for
// people. The old statements stay, out of reach, so that imports are still used.
func (s source) emptied(decl *ast.FuncDecl) (body, returns string) {
	results := cmp.Or(decl.Type.Results, &ast.FieldList{})
	values, canBeWritten := s.zeros(results, slices.Concat(fieldNames(decl.Recv), fieldNames(decl.Type.Params)))
	code := strings.Join(values, ", ")
	if fieldNames(results) != nil {
		code = "" // a bare return gives the zero values
	} else if !canBeWritten {
		return "", ""
	}
	return "{ return " + code + ";" + s.textOf(decl.Body)[1:], inWords(values)
}

// zeros returns the code for each result's zero value, and false if one needs a name that a variable hides.
func (s source) zeros(results *ast.FieldList, variables []string) (values []string, ok bool) {
	ok = true
	for _, result := range results.List {
		zero := s.zero(result.Type)
		if zero == "" {
			zero, ok = "*new("+s.textOf(result.Type)+")", ok && !slices.Contains(variables, "new") && !mentions(result.Type, variables)
		}
		values = append(values, slices.Repeat([]string{zero}, max(1, len(result.Names)))...)
	}
	return values, ok
}

func inWords(values []string) string {
	return strings.NewReplacer("*new(", "a zero ", ")", "").Replace(strings.Join(values, ", "))
}

// zero returns the literal for a type's zero value, or "" if its name does not tell.
func (s source) zero(typ ast.Expr) string {
	switch typ := typ.(type) {
	case *ast.StarExpr, *ast.MapType, *ast.FuncType, *ast.ChanType, *ast.InterfaceType:
		return "nil"
	case *ast.ArrayType:
		if typ.Len == nil {
			return "nil"
		}
	case *ast.Ident:
		switch typ.Name {
		case "error", "any":
			return "nil"
		case "string":
			return `""`
		case "bool":
			return "false"
		case "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "byte", "rune", "float32", "float64":
			return "0"
		}
	}
	return ""
}

func mentions(expr ast.Expr, names []string) bool {
	for node := range ast.Preorder(expr) {
		if ident, ok := node.(*ast.Ident); ok && slices.Contains(names, ident.Name) {
			return true
		}
	}
	return false
}
