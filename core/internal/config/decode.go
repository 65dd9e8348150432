package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/verdict/verdict/core/internal/text"
)

// problems collects mistakes, so that one run reports them all.
type problems []error

func (p *problems) add(where, format string, args ...any) {
	if where != "" {
		where += ": "
	}
	*p = append(*p, errors.New(where+fmt.Sprintf(format, args...)))
}

func (p *problems) at(r hcl.Range, format string, args ...any) {
	p.add(fmt.Sprintf("%s:%d", r.Filename, r.Start.Line), format, args...)
}

// diagnostic adds HCL's first complaint; the rest tend to follow from it.
func (p *problems) diagnostic(diags hcl.Diagnostics, whole hcl.Range) {
	d := diags[0]
	if d.Subject != nil {
		whole = *d.Subject
	}
	switch d.Summary {
	case "Variables not allowed":
		p.at(whole, `a word needs quotes around it, as in "word"`)
	case "Invalid escape sequence":
		p.at(whole, `invalid escape sequence: write each backslash twice, as in "\\d"`)
	default:
		p.at(whole, "%s: %s", strings.ToLower(d.Summary), d.Detail)
	}
}

func (p problems) err() error { return errors.Join(p...) }

// Suggest returns the end of a message about an unknown name: the nearest of
// the valid ones, or else all of them.
func Suggest(name string, valid []string) string {
	nearest, distance := "", min(len(name)/2+1, 4)
	for _, v := range valid {
		if d := levenshtein.Distance(strings.ToLower(name), v, nil); d < distance {
			nearest, distance = v, d
		}
	}
	if nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(valid) == 0 {
		return ""
	}
	return "; use one of " + strings.Join(valid, ", ")
}

// parseBody returns a file's content, which is empty if it cannot be parsed.
func parseBody(name string, source []byte, p *problems) *hclsyntax.Body {
	decoded, err := text.Decode(source)
	if err != nil {
		p.add(name, "%v", err)
		return new(hclsyntax.Body)
	}
	file, diags := hclsyntax.ParseConfig([]byte(decoded), name, hcl.InitialPos)
	if diags.HasErrors() {
		p.diagnostic(diags, hcl.Range{Filename: name, Start: hcl.InitialPos})
		return new(hclsyntax.Body)
	}
	return file.Body.(*hclsyntax.Body)
}

// decodeBody lays one file over c, less what the loader has read already. The
// defaults, which are read while c.places is nil, are what declares the names of cues.
func (c *Config) decodeBody(body *hclsyntax.Body, p *problems) {
	types := c.blockTypes()
	for _, attr := range inOrder(body.Attributes) {
		if attr.Name != requiredVersion {
			p.at(attr.NameRange, "%q cannot stand outside a block%s", attr.Name, homeOf(attr.Name, types))
		}
	}
	for _, block := range body.Blocks {
		if block.Type == "include" {
			continue
		}
		if block.Type == "cues" && c.places == nil {
			for name := range block.Body.Attributes {
				c.Cues[name] = nil
			}
		}
		i := slices.IndexFunc(types, func(t blockType) bool { return t.name == block.Type })
		if i < 0 {
			p.at(block.TypeRange, "unknown block %q%s", block.Type, Suggest(block.Type, append(namesOf(types), "include")))
		} else if c.checkLabels(block, types[i], p) {
			c.decodeBlock(block, types[i].open(block.Labels), types, p)
		}
	}
}

func namesOf(types []blockType) (names []string) {
	for _, t := range types {
		names = append(names, t.name)
	}
	return names
}

func (c *Config) checkLabels(block *hclsyntax.Block, t blockType, p *problems) bool {
	before := len(*p)
	key := keyOf(block)
	switch {
	case len(block.Labels) != len(t.labels):
		form := t.name
		for _, label := range t.labels {
			form += fmt.Sprintf(" %q", strings.ToUpper(label))
		}
		p.at(block.TypeRange, "write this block as %s { ... }", form)
	case t.first != nil && !slices.Contains(t.first, block.Labels[0]):
		p.at(block.TypeRange, "unknown %s %s %q%s", t.name, t.labels[0], block.Labels[0], Suggest(block.Labels[0], t.first))
	case len(t.labels) > 0 && !t.allowsName(block.Labels[len(t.labels)-1]):
		p.at(block.TypeRange, `%q is no name for a %s block: use letters, digits, "-" and "_"`, block.Labels[len(t.labels)-1], t.name)
	case c.setIn(block.TypeRange.Filename, key):
		p.at(block.TypeRange, "this block repeats the one at %s: merge them", c.Where(key))
	case c.places != nil:
		c.places[key] = block.TypeRange
	}
	return len(*p) == before
}

func keyOf(block *hclsyntax.Block) string {
	return strings.Join(append([]string{block.Type}, block.Labels...), ".")
}

func (t blockType) allowsName(name string) bool {
	if block, served, found := strings.Cut(name, "."); found && t.dotted {
		return isName(block) && isName(served)
	}
	return isName(name)
}

func isName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func (c *Config) decodeBlock(block *hclsyntax.Block, settings []setting, types []blockType, p *problems) {
	var names []string
	for _, s := range settings {
		names = append(names, s.name)
		inherited := c.Where(keyOf(block), s.name) != ""
		if s.required && !inherited && block.Body.Attributes[s.name] == nil {
			p.at(block.TypeRange, "this %s block needs %s = ...", block.Type, s.name)
		}
	}
	for _, inner := range block.Body.Blocks {
		p.at(inner.TypeRange, "a %s block holds no blocks: write %s = ..., or close the block above", block.Type, inner.Type)
	}
	for _, attr := range inOrder(block.Body.Attributes) {
		i := slices.Index(names, attr.Name)
		if i < 0 {
			hint := homeOf(attr.Name, types)
			if hint == "" {
				hint = Suggest(attr.Name, names)
			}
			p.at(attr.NameRange, "unknown attribute %q in %s%s", attr.Name, block.Type, hint)
			continue
		}
		if c.places != nil {
			c.places[keyOf(block)+"."+attr.Name] = attr.NameRange
		}
		if value, diags := attr.Expr.Value(nil); diags.HasErrors() {
			p.diagnostic(diags, attr.NameRange)
		} else if err := settings[i].set(value); err != nil {
			p.at(attr.NameRange, "bad %s: %v", attr.Name, err)
		}
	}
}

// homeOf names the unlabelled block that has this attribute, if one has.
func homeOf(name string, types []blockType) string {
	for _, t := range types {
		if t.labels == nil && slices.ContainsFunc(t.open(nil), func(s setting) bool { return s.name == name }) {
			return fmt.Sprintf("; it belongs in %s { ... }", t.name)
		}
	}
	return ""
}

func inOrder(attrs hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attrs), func(a, b *hclsyntax.Attribute) int {
		return a.NameRange.Start.Byte - b.NameRange.Start.Byte
	})
}
