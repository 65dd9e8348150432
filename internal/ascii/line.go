package ascii

import (
	"strconv"
	"strings"
	"unicode"
)

// OneLine writes the control characters and line separators in a name as Go
// escapes them, so that the name of a file or test cannot start a line of output.
func OneLine(name string) string {
	var out strings.Builder
	for _, r := range name {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) && r != '\t' {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// OneLineIn applies OneLine to the names where a message quotes them. The message's own lines stay.
func OneLineIn(message string, names ...string) string {
	for _, name := range names {
		message = strings.ReplaceAll(message, name, OneLine(name))
	}
	return message
}
