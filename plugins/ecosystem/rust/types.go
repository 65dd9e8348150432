package rust

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
)

// declaredTypes returns the structs, enums and aliases from one token up to another, by name.
// A name that is declared twice depends on the platform, and is left out.
func declaredTypes(code *outline.Code, first, end int) map[string]*item {
	types := map[string]*item{}
	for _, it := range items(code, first, end) {
		if !code.At(it.keyword).Is("struct", "enum", "type") {
			continue
		}
		name := code.At(it.keyword + 1).Text
		_, isTwice := types[name]
		if types[name] = &it; isTwice {
			types[name] = nil
		}
	}
	return types
}

// listed returns where each entry in a bracket starts, after its "pub" and any attribute but a cfg.
func (r reader) listed(open int) (starts []int) {
	for i := open + 1; i < r.At(open).Match; i++ {
		for r.Reads(i, "#", "[") && !r.At(i+2).Is("cfg") {
			i = r.Next(i + 1)
		}
		if r.Reads(i, "pub", "(") {
			i = r.Next(i + 1)
		} else if r.At(i).Is("pub") {
			i++
		}
		starts = append(starts, i)
		for i < r.At(open).Match && !r.At(i).Is(",") {
			i = max(r.Next(i), r.Angled(i)+1)
		}
	}
	return starts
}

// typeEnd returns the token after the type, or the parameter, that starts at i.
func (r reader) typeEnd(i int) int {
	for i < len(r.Tokens) && !r.At(i).Is(",", ";", ">", ")", "]", "{", "}", "where") {
		i = max(r.Next(i), r.Angled(i)+1)
	}
	return i
}

// afterPath returns the last name of a path such as fmt::Result.
func (r reader) afterPath(i int) int {
	for r.At(i).Kind == outline.Word && r.At(i+1).Is("::") {
		i += 2
	}
	return i
}

// referent returns the type that the "&" at i refers to.
func (r reader) referent(i int) int {
	i++
	for r.At(i).Kind == outline.Other || r.At(i).Is("mut") { // a lifetime is of that kind
		i++
	}
	return i
}

// written returns the text of some tokens, without spaces.
func (r reader) written(first, last int) string {
	return strings.Join(strings.Fields(r.Source(first, last)), "")
}
