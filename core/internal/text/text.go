// Package text decodes, clips and words text. It does no I/O.
package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/ascii"
)

// Clip returns at most n bytes of s, in whole characters.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// FirstLine returns s up to its first line break.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// Headline is a message's first line, without the words that lead up to its further ones.
func Headline(message string) string {
	return strings.TrimSuffix(strings.TrimSuffix(FirstLine(message), "; its output ends:"), ":")
}

// Count writes a number with its noun, as in "1 test" and "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List joins the first few names, and counts the rest. Neighbours that are equal count once.
// The list is on one line, whatever the names hold.
func List(names []string) string {
	names = slices.Compact(slices.Clone(names))
	const shown = 5
	if len(names) <= shown {
		return ascii.OneLine(strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s and %d more", ascii.OneLine(strings.Join(names[:shown], ", ")), len(names)-shown)
}

// Subject lists names before a verb, which is given for one and for many.
func Subject(names []string, one, many string) string {
	if len(slices.Compact(slices.Clone(names))) == 1 {
		return List(names) + " " + one
	}
	return List(names) + " " + many
}

// OrNil returns nil for "", which JSON shows as null.
func OrNil(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// OrEmpty is the reverse of OrNil.
func OrEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

// Place writes "file:line", or just the file when the line is unknown.
func Place(file string, line *int) string {
	if file = ascii.OneLine(file); line == nil {
		return file
	}
	return fmt.Sprintf("%s:%d", file, *line)
}
