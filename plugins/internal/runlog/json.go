package runlog

import (
	"fmt"
	"strings"
)

// MaxDepth is how deep JSON and XML may nest.
const MaxDepth = 200

// TooDeep returns the error for input that nests deeper than MaxDepth.
func TooDeep() error {
	return fmt.Errorf("the input is nested deeper than the nesting depth limit of %d", MaxDepth)
}

// Objects returns the JSON objects that start a line and hold the quoted key.
// One that was cut off is returned too, and will not decode.
func Objects(text, key string) ([]string, error) {
	var objects []string
	for text = strings.TrimLeft(text, " \t\n"); ; {
		at := Index(text, key)
		if at < 0 {
			return objects, nil
		}
		start := strings.LastIndex(text[:at], "\n{") + 1
		end := at + len(key)
		if text[start] == '{' && strings.HasPrefix(strings.TrimLeft(text[start+1:], " \t\n"), `"`) {
			n, err := objectLength(text[start:])
			if err != nil {
				return nil, err
			}
			if start+n > at {
				objects = append(objects, text[start:start+n])
			}
			end = max(end, start+n)
		}
		text = text[end:]
	}
}

func objectLength(text string) (int, error) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted && c == '\n': // cut off, with more of the log after it
			return i, nil
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return 0, TooDeep()
			}
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return len(text), nil
}
