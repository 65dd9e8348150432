package runlog

import (
	"encoding/json"
	"fmt"
	"strings"
)

// MaxDepth is how deep JSON and XML may nest.
const MaxDepth = 200

var errTooDeep = fmt.Errorf("the input is nested deeper than the nesting depth limit of %d", MaxDepth)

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
				return 0, errTooDeep
			}
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return len(text), nil
}

// Lists decodes each JSON list that starts a line and whose start holds the quoted key. Tools print
// other lines around them. It returns false if there is none, or one does not decode.
func Lists[Item any](text, key string) (items []Item, found bool) {
	const start = 4096 // bytes
	next := 0
	for at, line := range Lines(text) {
		isList := at >= next && (line == "[" || strings.HasPrefix(line, "[{"))
		if !isList || !strings.Contains(text[at:min(len(text), at+start)], key) {
			continue
		}
		var list []Item
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		if decoder.Decode(&list) != nil {
			return nil, false
		}
		items, found, next = append(items, list...), true, at+int(decoder.InputOffset())
	}
	return items, found
}
