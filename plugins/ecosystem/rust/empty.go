package rust

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
)

// emptied returns a body that gives a plain value at once, and that value. The old
// statements stay behind a condition, so that a crate that denies warnings still builds.
func (r reader) emptied(fn item, self string) (body, returns string) {
	parameters := max(fn.keyword+1, r.Angled(fn.keyword+2)) + 1
	if arrow := r.Next(parameters); r.At(arrow).Is("->") {
		if returns = r.plainValue(arrow+1, self); returns == "" {
			return "", ""
		}
	}
	return "{ if true { return " + returns + "; }" + r.Source(fn.body, fn.last)[1:], returns
}

// plainValue returns a value of the type that starts at i, or "" if none is known.
func (r reader) plainValue(i int, self string) string {
	for r.At(i).Kind == outline.Word && r.At(i+1).Is("::") {
		i += 2
	}
	switch name := r.At(i).Text; name {
	case "(":
		return r.tuple(i, self)
	case "&":
		if r.At(i+1).Kind == outline.Other { // a lifetime
			i++
		}
		return map[string]string{"str": `""`, "[": "&[]"}[r.At(i+1).Text]
	case "Result":
		if !r.At(i + 1).Is("<") {
			return "Ok(())"
		}
		if value := r.plainValue(i+2, self); value != "" {
			return "Ok(" + value + ")"
		}
		return ""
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
	case "HashMap", "HashSet", "BTreeMap", "BTreeSet", "VecDeque", "PathBuf", "Duration", "Cow":
		return "Default::default()"
	case "Self":
		return r.derivedDefault(self)
	default:
		return r.derivedDefault(name)
	}
}

func (r reader) tuple(open int, self string) string {
	var values []string
	for i, end := open+1, r.At(open).Match; i < end; i++ {
		value := r.plainValue(i, self)
		if value == "" {
			return ""
		}
		values = append(values, value)
		for i < end && !r.At(i).Is(",") {
			i = max(r.Next(i), r.Angled(i)+1)
		}
	}
	return "(" + strings.Join(values, ", ") + ")"
}

// derivedDefault goes only by derive, since a Default that is written out may call the emptied function.
func (r reader) derivedDefault(name string) string {
	if !r.defaults[name] {
		return ""
	}
	return "Default::default()"
}

// derivingDefault returns the names of the file's types that derive Default.
func derivingDefault(code *outline.Code) map[string]bool {
	names := map[string]bool{}
	for _, it := range items(code, 0, len(code.Tokens)) {
		if it.has(func(a string) bool { return strings.HasPrefix(a, "derive(") && strings.Contains(a, "Default") }) {
			names[code.At(it.keyword+1).Text] = true
		}
	}
	return names
}
