package testlog

import (
	"strings"

	"github.com/verdict/verdict/core/internal/read/document"
)

// tooDeep measures a text that starts as JSON or XML, whether or not any adapter
// knows it. Adapters measure what they find further down a log.
func tooDeep(text string) bool {
	switch text = strings.TrimLeft(text, " \t\n"); {
	case starts(text, "{", "["):
		return jsonTooDeep(text)
	case starts(text, "<"):
		return xmlTooDeep(text)
	}
	return false
}

func jsonTooDeep(text string) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= document.MaxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted && c == '\n':
			return false
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return false
			}
		}
	}
	return depth > document.MaxDepth
}

func xmlTooDeep(text string) bool {
	for depth := 0; depth <= document.MaxDepth; {
		var tag string
		var ok bool
		if _, text, ok = strings.Cut(text, "<"); !ok {
			return false
		}
		switch {
		case starts(text, "![CDATA["):
			_, text, _ = strings.Cut(text, "]]>")
		case starts(text, "!--"):
			_, text, _ = strings.Cut(text, "-->")
		case starts(text, "/"):
			if depth--; depth <= 0 {
				return false
			}
		case !starts(text, "?", "!"):
			if tag, text = cutTag(text); !strings.HasSuffix(tag, "/") {
				depth++
			}
		}
	}
	return true
}

// cutTag cuts at the first ">" outside an attribute's value.
func cutTag(text string) (tag, rest string) {
	var quote byte
	for i := range len(text) {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
