package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Show returns the configuration in effect as HCL, without the store's credentials.
// Each value that is no default has a comment with its file and line.
func (c *Config) Show() []byte {
	parts := []string{"# A comment says where a value was set. The other values are defaults.\n" + c.showVersions()}
	for _, t := range c.blockTypes() {
		all := [][]string{nil}
		if t.existing != nil {
			all = t.existing()
		}
		for _, labels := range all {
			if attributes := c.showSettings(t, labels); t.dotted || len(attributes) > 0 {
				parts = append(parts, Block(t.name, labels, attributes...))
			}
		}
	}
	return []byte(strings.Join(parts, "\n"))
}

func (c *Config) showSettings(t blockType, labels []string) (attributes []Attribute) {
	for _, s := range t.open(labels) {
		value := expression(s.into)
		if s.secret {
			value = expression(Redact(c.StoreURL))
		}
		if value != "" && !s.derived {
			origin := c.Where(slices.Concat([]string{t.name}, labels, []string{s.name})...)
			attributes = append(attributes, Attribute{s.name, commented(value, origin)})
		}
	}
	return attributes
}

// showVersions joins every file's required_version, since all of them must hold.
func (c *Config) showVersions() string {
	var conditions, origins []string
	for _, r := range c.versions {
		conditions, origins = append(conditions, r.conditions), append(origins, fmt.Sprintf("%s:%d", r.at.Filename, r.at.Start.Line))
	}
	return Attributes(Attribute{requiredVersion, commented(expression(strings.Join(conditions, ", ")), strings.Join(origins, ", "))})
}

func commented(value, comment string) written {
	if comment != "" {
		value += " # " + strings.ReplaceAll(comment, "\n", " ")
	}
	return written(value)
}

// Attribute is a name and a value to write. A value that is not set is left out.
type Attribute struct {
	Name  string
	Value any
}

// Block writes an HCL block. It stands in for hclwrite, whose imports add over
// half a millisecond to the start of every process.
func Block(name string, labels []string, attributes ...Attribute) string {
	for _, label := range labels {
		name += " " + quote(label)
	}
	name += " {\n"
	for line := range strings.Lines(Attributes(attributes...)) {
		name += "  " + line
	}
	return name + "}\n"
}

// Attributes writes one attribute a line, with the equals signs aligned.
func Attributes(attributes ...Attribute) (lines string) {
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a Attribute) bool { return expression(a.Value) == "" })
	width := 0
	for _, a := range attributes {
		width = max(width, len(a.Name))
	}
	for _, a := range attributes {
		lines += fmt.Sprintf("%-*s = %s\n", width, a.Name, expression(a.Value))
	}
	return lines
}

// expression is the reverse of store. It is empty for what is not set.
func expression(value any) string {
	if pointer := reflect.ValueOf(value); pointer.Kind() == reflect.Pointer {
		if pointer.IsNil() {
			return ""
		}
		return expression(pointer.Elem().Interface())
	}
	switch v := value.(type) {
	case string:
		if v != "" {
			return quote(v)
		}
	case []string:
		if v != nil {
			return list(v)
		}
	case map[string]string:
		if len(v) > 0 {
			return object(v)
		}
	case written, bool, int:
		return fmt.Sprint(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Duration:
		return quote(short(v))
	case Coverage:
		if v != (Coverage{}) {
			return fmt.Sprintf("{ lines = %g, branches = %g }", v.Lines, v.Branches)
		}
	case cue:
		return expression(v.cues[v.name])
	}
	return ""
}

func list(texts []string) string {
	elements := make([]string, len(texts))
	for i, text := range texts {
		elements[i] = quote(text)
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func object(texts map[string]string) string {
	var members []Attribute
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		name := key
		if !hclsyntax.ValidIdentifier(key) || key == "for" {
			name = quote(key)
		}
		members = append(members, Attribute{name, written(quote(texts[key]))})
	}
	return strings.TrimSpace(Block("", nil, members...))
}

// written is an expression that is HCL already.
type written string

func quote(text string) string {
	var out strings.Builder
	for _, r := range strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "${", "$${", "%{", "%%{").Replace(text) {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	return `"` + out.String() + `"`
}

// Redact takes the user, password and query out of a URL. It does not parse
// the URL, because one that is malformed holds a secret all the same.
func Redact(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	if scheme += "://"; !ok {
		scheme, rest = "", url
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if strings.Contains(rest[:at], "?") {
			return scheme + "***"
		}
		rest = "***" + rest[at:]
	}
	if address, _, ok := strings.Cut(rest, "?"); ok {
		rest = address + "?***"
	}
	return scheme + rest
}
