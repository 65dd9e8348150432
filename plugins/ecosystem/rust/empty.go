package rust

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
)

// emptied returns a body that gives a plain value at once, and that value. The old statements stay
// behind a condition, so that a crate that denies warnings still builds. A panic would fit every
// type, but a test notices it whatever it asserts.
func (r reader) emptied(fn item, in scope) (body, returns string) {
	const longestShown = 40
	old := r.Source(fn.body, fn.last)
	parameters := max(fn.keyword+1, r.Angled(fn.keyword+2)) + 1
	arrow := r.Next(parameters)
	if !r.At(arrow).Is("->") {
		return "{ if true { return; }" + old[1:], ""
	}
	if r.Reads(arrow+1, "impl", "Iterator") && !r.Holds(fn.first, fn.last, "return") { // no other value has its type
		return "{ Iterator::take({ if true {}" + old[1:] + ", 0) }", "no items"
	}
	value := valueMaker{reader: r, in: in, given: r.arguments(parameters), fuel: new(mostTypes)}.of(arrow + 1)
	isConst := r.Find(fn.first, fn.keyword, "const") >= 0
	if value == "" || (isConst && (strings.Contains(value, defaultValue) || strings.Contains(value, "Box::"))) {
		return "", ""
	}
	if returns = value; len(value) > longestShown {
		returns = "a blank value"
	}
	return "{ if true { return " + value + "; }" + old[1:], returns
}

// arguments maps the type of each parameter, as written, to the first that has it.
func (r reader) arguments(open int) map[string]string {
	names := map[string]string{}
	for _, first := range slices.Backward(r.listed(open)) {
		last := r.typeEnd(first) - 1
		if r.At(last).Is("self") {
			names[strings.TrimPrefix(r.written(first, last-1), "mut")+"Self"] = "self"
		}
		if r.At(first).Is("mut") {
			first++
		}
		if r.At(first+1).Is(":") && !r.At(first).Is("_") {
			names[r.written(first+2, last)] = r.At(first).Text
		}
	}
	return names
}

const (
	defaultValue = "Default::default()"
	mostTypes    = 200 // that one value is made of
)

// valueMaker writes values of types. Its methods take the type's first token, and give "" if they know none.
type valueMaker struct {
	reader
	in     scope
	given  map[string]string // the arguments that are still free, by their types
	within []*item           // the declarations that are being followed, since a type may hold itself
	fuel   *int
}

// of prefers the language's own zero, then an argument, then a value of a type that the file declares.
func (m valueMaker) of(i int) string {
	if *m.fuel--; *m.fuel < 0 {
		return ""
	}
	if zero := zeroOf(m.At(m.afterPath(i)).Text); zero != "" && m.types[m.At(i).Text] == nil {
		return zero
	}
	written := m.written(i, m.typeEnd(i)-1)
	isText := m.At(i).Is("&") && m.At(m.referent(i)).Is("str", "[")
	if name := m.given[written]; name != "" && !isText {
		delete(m.given, written)
		return name
	}
	switch declared := m.types[m.At(i).Text]; {
	case m.Reads(i, "Self", "::"):
		return m.declared(m.in.types[m.At(i+2).Text])
	case m.At(i).Is("Self") && m.in.self > 0:
		return m.of(m.in.self)
	case declared != nil && !m.At(i).Is("Result"):
		return m.declared(declared)
	}
	return m.composed(i)
}

func zeroOf(name string) string {
	switch name {
	case "Option":
		return "None"
	case "bool":
		return "false"
	case "char":
		return `'\0'`
	case "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize":
		return "0"
	case "f32", "f64":
		return "0.0"
	case "String", "Vec":
		return name + "::new()"
	case "HashMap", "HashSet", "BTreeMap", "BTreeSet", "VecDeque", "PathBuf", "OsString", "Duration", "Cow", "Range", "PhantomData":
		return defaultValue
	}
	return ""
}

// composed writes a value of a type that the language or its library makes from others.
func (m valueMaker) composed(first int) string {
	i := m.afterPath(first)
	switch m.At(i).Text {
	case "(":
		return m.fields(i)
	case "&":
		return m.reference(i)
	case "Result":
		if !m.At(i + 1).Is("<") {
			return "Ok(())"
		}
		return around("Ok(", m.of(i+2), ")")
	case "Ordering":
		return m.Source(first, i) + "::Equal"
	case "Box", "Rc", "Arc", "Cell", "RefCell", "Mutex", "RwLock":
		return around(m.Source(first, i)+"::new(", m.of(i+2), ")")
	}
	return ""
}

func (m valueMaker) reference(sign int) string {
	i := m.referent(sign)
	isMutable := m.At(i - 1).Is("mut")
	switch isSlice := m.At(i).Is("[") && m.Find(i+1, m.At(i).Match, ";") < 0; {
	case isSlice && isMutable:
		return "&mut []"
	case isSlice:
		return "&[]"
	case isMutable:
		return ""
	case m.At(i).Is("str"):
		return `""`
	case m.At(i).Is("Path", "OsStr"):
		return `"".as_ref()`
	}
	m.given = nil // an argument does not live long enough
	value := m.of(i)
	if strings.ContainsAny(value, "({") { // nor does what is not a constant
		return ""
	}
	return around("&", value, "")
}

// declared writes a value of a struct, an enum or an alias. It trusts only a Default that is
// derived, since one that is written out may call the emptied function.
func (m valueMaker) declared(it *item) string {
	if it == nil || slices.Contains(m.within, it) {
		return ""
	}
	m.within = append(slices.Clip(m.within), it)
	name := it.keyword + 1
	after := max(name, m.Angled(name+1)) + 1
	switch {
	case m.At(it.keyword).Is("type"):
		return m.of(after + 1)
	case it.has(func(a string) bool { return strings.HasPrefix(a, "derive(") && strings.Contains(a, "Default") }):
		return defaultValue
	case m.At(it.keyword).Is("struct"):
		return m.constructed(name, max(it.body, after))
	}
	for _, variant := range m.listed(it.body) {
		if value := m.constructed(variant, variant+1); value != "" {
			return m.At(name).Text + "::" + value
		}
	}
	return ""
}

// constructed writes a struct or a variant, whose fields, if it has any, are in the bracket at open.
func (m valueMaker) constructed(name, open int) string {
	switch {
	case m.At(name).Kind != outline.Word:
		return ""
	case m.At(open).Is("(", "{"):
		return around(m.At(name).Text, m.fields(open), "")
	}
	return m.At(name).Text
}

// fields writes a value for each type in a bracket, with its name if the bracket is a brace.
func (m valueMaker) fields(open int) string {
	var values []string
	for _, i := range m.listed(open) {
		label := ""
		if m.At(open).Is("{") {
			label, i = m.At(i).Text+": ", i+2
		}
		value := m.of(i)
		if value == "" {
			return ""
		}
		values = append(values, label+value)
	}
	return m.At(open).Text + strings.Join(values, ", ") + m.At(m.At(open).Match).Text
}

func around(before, value, after string) string {
	if value == "" {
		return ""
	}
	return before + value + after
}
