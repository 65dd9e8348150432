package node

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// function is where a named function is.
type function struct {
	name              string
	first, body, last int
}

// functionAt recognises a function by its own first token, or a method by its name.
func (r *reader) functionAt(i int) (function, bool) {
	if parent := r.At(i).Parent; parent >= 0 && !r.At(parent).Is("{") {
		return function{}, false
	}
	f := r.boundName(i)
	if r.At(i).Is("async") && !r.At(i+1).Is("=>") {
		i++
	}
	switch {
	case r.At(i).Is("function"):
		if i++; r.At(i).Is("*") {
			i++
		}
		if r.At(i).Kind == outline.Word {
			if f.name == "" || f.name == "default" || f.name == "module.exports" {
				f.name = r.At(i).Text
			}
			i++
		}
		f.body = r.afterSignature(i, "{")
	case f.name != "" && r.At(i).Kind == outline.Word && r.At(i+1).Is("=>"):
		f.body = i + 2
	case f.name != "":
		f.body = r.afterSignature(i, "=>") + 1
	case r.isMethodName(i):
		f.name, f.body = r.methodName(i), r.afterSignature(i+1, "{")
	}
	if f.name == "" || f.body <= 0 {
		return f, false
	}
	f.last = r.bodyEnd(f.body)
	called := r.At(f.body).Is("{") && r.At(f.last+1).Is("(", ".") && !r.At(f.last+1).First
	return f, f.last >= f.body && !called
}

// boundName returns the name that the value at i is given, if any, and where that starts.
func (r *reader) boundName(i int) function {
	f, name := function{first: i}, i-2
	switch {
	case r.Reads(i-2, "export", "default"):
		f.name = "default"
	case r.At(i-1).Is(":") && r.At(i-3).Is("{", ",") && r.At(name).Kind != outline.Sign && r.isObject(r.At(i).Parent):
		f.name, f.first = r.qualified(name), name
	case r.At(i - 1).Is("="):
		name = r.beforeAnnotation(i - 1)
		if r.At(name).Kind != outline.Word || r.At(name-1).Is("type") {
			return f
		}
		f.name, f.first = r.qualified(name), name
		for r.At(f.first-1).Is(".") && r.At(f.first-2).Kind == outline.Word {
			f.first -= 2
			f.name = r.Source(f.first, name)
		}
		f.name = strings.NewReplacer("module.exports.", "", "exports.", "", ".prototype.", ".").Replace(f.name)
	}
	return f
}

// isObject tells the brace of an object from that of a type, whose members can look the same.
func (r *reader) isObject(brace int) bool {
	switch before := r.At(brace - 1); {
	case !r.typed:
		return true
	case before.Is(":"):
		return r.At(brace).Parent >= 0 && r.At(r.At(brace).Parent).Is("{") && r.isObject(r.At(brace).Parent)
	case before.Is("="):
		return r.boundName(brace).name != ""
	default:
		return before.Is("(", "[", "return", "default") || (before.Is(",") && r.At(brace).Parent >= 0)
	}
}

// beforeAnnotation returns the name in "const name: Type =", or else the token before the "=".
func (r *reader) beforeAnnotation(equals int) int {
	const longest = 40
	for i, n := equals-1, 0; r.typed && n < longest && i > r.At(equals).Parent && !r.At(i).Is(";", "="); n++ {
		if i = min(i, r.At(i).Match); r.At(i).Is(":") {
			return i - 1
		}
		if r.At(i).First {
			break
		}
		i--
	}
	return equals - 1
}

// qualified returns the name at i, after that of its class or object.
func (r *reader) qualified(i int) string {
	name, owner := strings.Trim(r.At(i).Text, `"'`), r.owners[r.At(i).Parent]
	if owner == "" || owner == "module.exports" {
		return name
	}
	return owner + "." + name
}

func (r *reader) isMethodName(i int) bool {
	token, before := r.At(i), r.At(i-1)
	if token.Kind != outline.Word || token.Parent < 0 || token.Is("if", "for", "while", "switch", "with", "return", "await") {
		return false
	}
	if _, inOwner := r.owners[token.Parent]; token.Is("catch") && !inOwner {
		return false
	}
	return before.Is("{", "}", ";", ",", "*", "async") || isModifier(before) || (token.First && endsValue(before))
}

// methodName tells a setter from its getter.
func (r *reader) methodName(i int) string {
	if r.At(i - 1).Is("set") {
		return r.owners[r.At(i).Parent] + "(setter)." + r.At(i).Text
	}
	return r.qualified(i)
}

func isModifier(token outline.Token) bool {
	return token.Is("export", "default", "const", "let", "var", "static", "public", "private", "protected", "readonly", "override", "get", "set")
}

// afterSignature returns the mark that follows the parameters at i and their types, or -1.
func (r *reader) afterSignature(i int, mark string) int {
	if end := r.Angled(i); end >= 0 {
		i = end + 1
	}
	if !r.At(i).Is("(") {
		return -1
	}
	if i = r.Next(i); r.At(i).Is(":") {
		i = r.afterType(i+1, mark)
	}
	if !r.At(i).Is(mark) {
		return -1
	}
	return i
}

func (r *reader) afterType(i int, mark string) int {
	for ; i < len(r.Tokens); i = max(r.Next(i), r.Angled(i)+1) {
		token, before := r.At(i), r.At(i-1)
		withinType := before.Is(":", "|", "&", "=>", "?", "is", "extends", "keyof", "readonly")
		newLine := token.First && token.Kind == outline.Word
		if token.Is(";", ",", "=", ")", "]", "}") || (!withinType && (token.Is(mark) || newLine)) {
			break
		}
	}
	return i
}

// bodyEnd returns the last token of a block, or of an arrow function's expression.
func (r *reader) bodyEnd(i int) int {
	if r.At(i).Is("{") {
		return r.At(i).Match
	}
	for first := i; i < len(r.Tokens); {
		token := r.At(i)
		startsValue := token.Kind != outline.Sign || token.Is("@", "++", "--")
		newStatement := i > first && token.First && startsValue && endsValue(r.At(i-1)) && !token.Is("as", "in", "instanceof", "satisfies")
		if newStatement || token.Is(";", ",", ")", "]", "}") {
			break
		}
		if end := r.Angled(i); r.typed && end >= 0 && token.Span.Start == r.At(i-1).Span.End {
			i = end
		}
		i = r.Next(i)
	}
	return i - 1
}

// withModifiers moves a function's start back over its keywords and decorators.
func (r *reader) withModifiers(first int) int {
	for {
		before := min(first-1, r.At(first-1).Match)
		if r.At(before).Is("(") {
			before--
		}
		switch {
		case (isModifier(r.At(first-1)) || r.At(first-1).Is("async", "*")) && !r.At(first).First:
			first--
		case r.At(before - 1).Is("@"):
			first = before - 1
		default:
			return first
		}
	}
}

func (r *reader) addFunction(f function) {
	out := sdk.Function{Name: f.name, Span: r.Span(r.withModifiers(f.first), f.last), Body: r.Span(f.body, f.last), Returns: "undefined"}
	old := r.Source(f.body, f.last)
	// In TypeScript the old code stays within reach, so that its types are inferred and its names used as before.
	switch {
	case strings.HasSuffix(f.name, ".constructor"):
		if out.Returns = ""; !r.typed && r.Find(f.body+1, f.last, "super") < 0 {
			out.Empty = "{}"
		}
	case !r.typed:
		out.Empty = "{}"
	case strings.Contains(f.name, "(setter)"):
		out.Empty, out.Returns = "{ if (true as boolean) return;"+old[1:], ""
	case r.At(f.body).Is("{"):
		out.Empty = "{ if (true as boolean) return undefined as never;" + old[1:]
	default:
		out.Empty = "(true as boolean) ? (undefined as never) : (" + old + ")"
	}
	r.out.Functions = append(r.out.Functions, out)
}
