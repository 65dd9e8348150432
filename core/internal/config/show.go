package config

import (
	"bytes"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Show returns the configuration in effect as HCL, without the store's credentials.
func (c *Config) Show() []byte {
	file := hclwrite.NewEmptyFile()
	for _, t := range c.blockTypes() {
		all := [][]string{nil}
		if t.existing != nil {
			all = t.existing()
		}
		for _, labels := range all {
			block := hclwrite.NewBlock(t.name, labels)
			for _, s := range t.open(labels) {
				value := valueOf(s.into)
				if value.IsNull() {
					continue
				}
				if s.secret {
					value = cty.StringVal(Redact(value.AsString()))
				}
				block.Body().SetAttributeValue(s.name, value)
			}
			if len(block.Body().Attributes()) > 0 {
				file.Body().AppendBlock(block)
				file.Body().AppendNewline()
			}
		}
	}
	return append(bytes.TrimSpace(file.Bytes()), '\n')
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

// valueOf is the reverse of store. What is not set is null.
func valueOf(into any) cty.Value {
	switch v := into.(type) {
	case *string:
		if *v != "" {
			return cty.StringVal(*v)
		}
	case *bool:
		return cty.BoolVal(*v)
	case *float64:
		if v != nil {
			return cty.NumberFloatVal(*v)
		}
	case *int:
		if v != nil {
			return cty.NumberIntVal(int64(*v))
		}
	case **float64:
		return valueOf(*v)
	case **int:
		return valueOf(*v)
	case *time.Duration:
		return cty.StringVal(short(*v))
	case *[]string:
		if *v != nil {
			var elements []cty.Value
			for _, text := range *v {
				elements = append(elements, cty.StringVal(text))
			}
			return cty.TupleVal(elements)
		}
	case *map[string]string:
		if *v != nil {
			members := map[string]cty.Value{}
			for key, text := range *v {
				members[key] = cty.StringVal(text)
			}
			return cty.ObjectVal(members)
		}
	case *Coverage:
		if *v != (Coverage{}) {
			return cty.ObjectVal(map[string]cty.Value{"lines": valueOf(&v.Lines), "branches": valueOf(&v.Branches)})
		}
	case cue:
		words := v.cues[v.name]
		return valueOf(&words)
	}
	return cty.NullVal(cty.String)
}
