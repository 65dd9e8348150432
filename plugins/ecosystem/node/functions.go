package node

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// function is where a named function is. It goes on after its body if it is wrapped in a call.
type function struct {
	name          string
	first, last   int
	body, bodyEnd int
}

// functionAt recognises a function by the first token of its value, or a method by its name.
func (r *reader) functionAt(i int) (function, bool) {
	if parent := r.At(i).Parent; parent >= 0 && !r.At(parent).Is("{") {
		return function{}, false
	}
	bound, name := r.boundName(i), i
	if r.At(i).Is("async") {
		name++
	}
	var f function
	var ok bool
	switch {
	case bound.name != "" || r.At(name).Is("function"):
		f, ok = r.valueAt(i)
	case r.isMethodName(name):
		f, ok = r.withBody(r.methodName(name), r.afterSignature(name+1, "{"))
	}
	if isNameless := bound.name == "" || bound.name == "default" || bound.name == "module.exports"; f.name == "" || !isNameless {
		f.name = bound.name
	}
	f.first = bound.first
	isWrapped := f.last > f.bodyEnd
	return f, ok && f.name != "" && (!isWrapped || !r.holdsTests(f))
}

// valueAt reads a function, an arrow function, or a call that wraps one. Only the first may have a name.
func (r *reader) valueAt(i int) (function, bool) {
	if r.At(i).Is("async") && !r.At(i+1).Is("=>") {
		i++
	}
	switch arrow := r.afterSignature(i, "=>"); {
	case r.At(i).Is("function"):
		if i++; r.At(i).Is("*") {
			i++
		}
		if r.At(i).Kind == outline.Word {
			return r.withBody(r.At(i).Text, r.afterSignature(i+1, "{"))
		}
		return r.withBody("", r.afterSignature(i, "{"))
	case r.At(i).Kind == outline.Word && r.At(i+1).Is("=>"):
		return r.withBody("", i+2)
	case arrow >= 0:
		return r.withBody("", arrow+1)
	}
	return r.wrappedAt(i)
}

// withBody refuses a function that has no body, or is called where it stands.
func (r *reader) withBody(name string, body int) (function, bool) {
	if body <= 0 {
		return function{}, false
	}
	last := r.bodyEnd(body)
	called := r.At(body).Is("{") && r.At(last+1).Is("(", ".") && !r.At(last+1).First
	return function{name: name, last: last, body: body, bodyEnd: last}, last >= body && !called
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
		end := name
		if r.At(name).Is("]") { // as in Cart.prototype[key]
			name = r.At(name).Match - 1
		}
		if r.At(name).Kind != outline.Word || r.At(name).Is("const", "let", "var") || r.At(name-1).Is("type") {
			return f
		}
		f.name, f.first = r.qualified(name), name
		for r.At(f.first-1).Is(".") && r.At(f.first-2).Kind == outline.Word {
			f.first -= 2
		}
		if f.first < end {
			f.name = r.Source(f.first, end)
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
	const longest = 60
	for i, n, angles := equals-1, 0, 0; r.typed && n < longest && i > r.At(equals).Parent && !r.At(i).Is(";", "="); i, n = i-1, n+1 {
		switch i = min(i, r.At(i).Match); {
		case r.At(i).Is(">"):
			angles++
		case r.At(i).Is("<"):
			angles--
		case angles == 0 && r.At(i).Is(":"):
			return i - 1
		case angles == 0 && r.At(i).First:
			return equals - 1
		}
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
	isName := token.Kind == outline.Word || token.Kind == outline.String
	if !isName || token.Parent < 0 || token.Is("if", "for", "while", "switch", "with", "return", "await") {
		return false
	}
	if _, inOwner := r.owners[token.Parent]; token.Is("catch") && !inOwner {
		return false
	}
	followsField := token.First && (endsValue(before) || before.Is(">")) // one with no semicolon
	return before.Is("{", "}", ";", ",", "*", "async") || isModifier(before) || followsField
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
	for first, afterType := i, -1; i < len(r.Tokens); {
		token := r.At(i)
		startsValue := token.Kind != outline.Sign || token.Is("@", "++", "--")
		followsValue := i > first && (endsValue(r.At(i-1)) || i == afterType)
		newStatement := token.First && startsValue && followsValue && !token.Is("as", "in", "instanceof", "satisfies")
		if newStatement || token.Is(";", ",", ")", "]", "}") {
			break
		}
		if end := r.Angled(i); r.typed && end >= 0 && token.Span.Start == r.At(i-1).Span.End {
			i, afterType = end, end+1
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
	out := sdk.Function{Name: f.name, Span: r.Span(r.withModifiers(f.first), f.last), Body: r.Span(f.body, f.bodyEnd), Returns: "undefined"}
	old := r.Source(f.body, f.bodyEnd)
	// In TypeScript the old code stays within reach, so that its types are inferred and its names used as before.
	switch {
	case strings.HasSuffix(f.name, ".constructor"):
		if out.Returns = ""; !r.typed && r.Find(f.body+1, f.bodyEnd, "super") < 0 {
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

// wrappedAt finds the function that the value at i wraps, as in memo(() => ...), a.b().c(function () {})
// or plain brackets. Of several it takes the longest. Its last token is that of the wrapper.
func (r *reader) wrappedAt(i int) (found function, ok bool) {
	open := r.lastArguments(i)
	if open < 0 || givesData(r.At(open-1)) {
		return found, false
	}
	last := r.At(open).Match
	for argument := open + 1; argument < last; argument = r.Next(argument) {
		if argument > open+1 && !r.At(argument-1).Is(",") {
			continue
		}
		if f, is := r.valueAt(argument); is && (!ok || f.bodyEnd-f.body > found.bodyEnd-found.body) {
			found, ok = f, true
		}
	}
	found.last = last
	return found, ok
}

// lastArguments returns the bracket that ends the chain of calls at i, or -1.
func (r *reader) lastArguments(i int) int {
	if r.At(i).Kind == outline.Word {
		i++
	} else if !r.At(i).Is("(") {
		return -1
	}
	for {
		switch end := r.Angled(i); {
		case r.At(i).Is("."):
			i += 2
		case r.At(i).Is("("):
			i = r.Next(i)
		case end >= 0:
			i = end + 1
		case r.At(i-1).Is(")") && !r.At(i).Is("=>"):
			return r.At(i - 1).Match
		default:
			return -1
		}
	}
}

// givesData recognises a call that runs its function for a result. To empty that would only keep the file from loading.
func givesData(callee outline.Token) bool {
	return callee.Is("map", "flatMap", "mapValues", "filter", "reduce", "reduceRight", "find", "findIndex", "findLast", "some", "every",
		"forEach", "sort", "toSorted", "sortBy", "groupBy", "keyBy", "from", "replace", "replaceAll", "then", "catch", "finally")
}

func (r *reader) holdsTests(f function) bool {
	for i := f.first; i < f.last; i++ {
		if _, isTest := r.testCall(i); isTest {
			return true
		}
	}
	return false
}
