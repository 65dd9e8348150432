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
	var code, shown []string
	hidden := slices.Concat(fieldNames(decl.Recv), fieldNames(decl.Type.Params))
	for _, result := range cmp.Or(decl.Type.Results, &ast.FieldList{}).List {
		zero := s.zero(result.Type)
		words := zero
		if zero == "" {
			zero, words = "*new("+s.textOf(result.Type)+")", "a zero "+s.textOf(result.Type)
		}
		shown = append(shown, slices.Repeat([]string{words}, max(1, len(result.Names)))...)
		if len(result.Names) > 0 {
			continue // a bare return gives the zero values
		}
		if zero != words && (slices.Contains(hidden, "new") || mentions(result.Type, hidden)) {
			return "", ""
		}
		code = append(code, zero)
	}
	return "{ return " + strings.Join(code, ", ") + ";" + s.textOf(decl.Body)[1:], strings.Join(shown, ", ")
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
