package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/sdk"
)

// OutlineOf gives an empty outline for a file that does not exist or has none.
func OutlineOf(v *sdk.Version) *sdk.Outline {
	if v == nil || v.Outline == nil {
		return new(sdk.Outline)
	}
	return v.Outline
}

// Outlined reports whether each version that exists has an outline.
func Outlined(versions ...*sdk.Version) bool {
	return !slices.ContainsFunc(versions, func(v *sdk.Version) bool { return v != nil && v.Outline == nil })
}

// Line returns the line, from 1, of an offset in a version.
func Line(v *sdk.Version, offset int) int { return 1 + strings.Count(v.Text[:offset], "\n") }

// TextAt returns a span of a version.
func TextAt(v *sdk.Version, span sdk.Span) string { return v.Text[span.Start:span.End] }

// Contains reports whether one span lies within another.
func Contains(outer, inner sdk.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// Without returns a span of a version, less these parts of it.
func Without(v *sdk.Version, span sdk.Span, parts ...[]sdk.Span) string {
	var out strings.Builder
	at := span.Start
	for _, part := range slices.SortedFunc(slices.Values(slices.Concat(parts...)), func(a, b sdk.Span) int { return a.Start - b.Start }) {
		if part.End > at && part.Start < span.End {
			out.WriteString(v.Text[at:max(at, part.Start)])
			at = min(part.End, span.End)
		}
	}
	return out.String() + v.Text[at:span.End]
}

// Code returns a span of a version without its comments, its blank lines and these parts.
func Code(v *sdk.Version, span sdk.Span, parts ...[]sdk.Span) string {
	var lines []string
	for line := range strings.Lines(Without(v, span, append(parts, OutlineOf(v).Comments)...)) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// rest returns the code of a whole version, less these parts.
func rest(v *sdk.Version, parts ...[]sdk.Span) string {
	if v == nil {
		return ""
	}
	return Code(v, sdk.Span{End: len(v.Text)}, parts...)
}

// SourceCode returns a version without its comments and tests.
func SourceCode(v *sdk.Version) string { return rest(v, TestSpans(v)) }

// TestSpans says where a version's tests are.
func TestSpans(v *sdk.Version) []sdk.Span {
	return list.Map(OutlineOf(v).Tests, func(t sdk.TestDefinition) sdk.Span { return t.Span })
}

func functionSpans(functions []sdk.Function) []sdk.Span {
	return list.Map(functions, func(f sdk.Function) sdk.Span { return f.Span })
}

// Words counts the names and numbers in a text.
func Words(text string) map[string]int {
	words := map[string]int{}
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		words[word]++
	}
	return words
}

// Keeps reports whether one count of words has all that another has.
func Keeps(has, wanted map[string]int) bool {
	for word, n := range wanted {
		if has[word] < n {
			return false
		}
	}
	return true
}

func isSeparator(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '$'
}

// SourceWords counts the words of a version outside its comments, strings and tests.
func SourceWords(v *sdk.Version) map[string]int {
	return Words(rest(v, OutlineOf(v).Strings, TestSpans(v)))
}

// Blanked returns the lines of a text, with spaces in the place of these parts.
func Blanked(text string, parts ...[]sdk.Span) []string {
	blanked := []byte(text)
	for _, part := range slices.Concat(parts...) {
		for i := part.Start; i < part.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return slices.Collect(strings.Lines(string(blanked)))
}

// BesideTests returns the code of a version other than its tests, imports and strings.
func BesideTests(v *sdk.Version) string {
	return rest(v, TestSpans(v), OutlineOf(v).Imports, OutlineOf(v).Strings)
}

// IndexWord finds a word or a phrase where it is not part of a longer word, or gives -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+i])
		after, _ := utf8.DecodeRuneInString(text[from+i+len(word):])
		if isSeparator(before) && isSeparator(after) {
			return from + i
		}
		from += i + 1
	}
	return -1
}

// HasWord reports whether IndexWord finds a word.
func HasWord(text, word string) bool { return IndexWord(text, word) >= 0 }

// ReplaceWord replaces a word wherever IndexWord finds it.
func ReplaceWord(text, word, with string) string {
	var out strings.Builder
	for at := IndexWord(text, word); at >= 0; at = IndexWord(text, word) {
		out.WriteString(text[:at] + with)
		text = text[at+len(word):]
	}
	return out.String() + text
}

// Mentions reports whether a text has one of the words.
func Mentions(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return HasWord(text, word) })
}

// FunctionChange is a function that was added, changed or removed.
type FunctionChange struct {
	Old, New *sdk.Function // nil where there is none

	// Signature says that the old body cannot be put back, or that callers had to change.
	Signature bool
}

// ShortName is a function's name as a caller writes it, without its type or class. It is a word as
// Words counts them, so Ruby's "empty?" gives "empty". An operator gives its signs.
func ShortName(f *sdk.Function) string {
	name := f.Name[strings.LastIndex(f.Name, ".")+1:]
	return cmp.Or(LastWord(strings.TrimRightFunc(name, isSeparator)), name)
}

// LastWord returns the word that a text ends with, or "".
func LastWord(text string) string {
	return text[len(strings.TrimRightFunc(text, func(c rune) bool { return !isSeparator(c) })):]
}

// Functions lists the functions whose code differs between two versions.
func Functions(old, now *sdk.Version) (changes []FunctionChange) {
	left := slices.Clone(OutlineOf(old).Functions)
	for _, f := range OutlineOf(now).Functions {
		// Several may share a name, as overloads and accessors do.
		_, kept := take(&left, func(o sdk.Function) bool { return o.Name == f.Name && Code(old, o.Span) == Code(now, f.Span) })
		if !kept {
			changes = append(changes, FunctionChange{New: &f})
		}
	}
	for i, c := range changes {
		if was, kept := take(&left, func(o sdk.Function) bool { return o.Name == c.New.Name }); kept {
			changes[i].Old, changes[i].Signature = &was, Signature(old, &was) != Signature(now, c.New)
		}
	}
	for _, f := range left {
		changes = append(changes, FunctionChange{Old: &f})
	}
	return changes
}

// Signature returns what comes before a function's body, without its name and without spaces. It leaves out the
// lines of decorators, since a call is written the same way with or without them.
func Signature(v *sdk.Version, f *sdk.Function) string {
	lines := strings.Split(ReplaceWord(Header(v, f), ShortName(f), ""), "\n")
	for len(lines) > 1 && strings.HasPrefix(strings.TrimSpace(lines[0]), "@") {
		lines = lines[1:]
	}
	return strings.Join(strings.Fields(strings.Join(lines, " ")), "")
}

// Header returns all of a function's code but its body.
func Header(v *sdk.Version, f *sdk.Function) string {
	return Code(v, f.Span, []sdk.Span{f.Body})
}

// CodeLines returns a version's lines of code, less its imports and the functions of these names.
func CodeLines(v *sdk.Version, without []string) []string {
	leftOut := list.Where(OutlineOf(v).Functions, func(f sdk.Function) bool { return slices.Contains(without, ShortName(&f)) })
	return strings.FieldsFunc(rest(v, OutlineOf(v).Imports, functionSpans(leftOut)), func(c rune) bool { return c == '\n' })
}

// BesideFunctions returns the lines of code in a version other than its functions, tests and imports.
func BesideFunctions(v *sdk.Version) []string {
	return strings.Split(rest(v, functionSpans(OutlineOf(v).Functions), TestSpans(v), OutlineOf(v).Imports), "\n")
}

// take removes and returns the first item that matches.
func take[T any](from *[]T, matches func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(*from, matches)
	if i < 0 {
		return item, false
	}
	item = (*from)[i]
	*from = slices.Delete(*from, i, i+1)
	return item, true
}
