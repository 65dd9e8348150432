// Package outline splits source code into tokens and pairs its brackets, which
// is enough to find where functions and tests start and end.
package outline

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Syntax says how a language writes what can hide a bracket.
type Syntax struct {
	LineComments   []string // what starts one, such as "//"
	BlockComments  bool     // between /* and */
	NestedComments bool
	Quotes         []Quote // the first that fits is taken, so """ comes before "
	WordSigns      string  // what a word may hold besides letters, digits and "_"

	// Literal reads what only this language has, such as a regular expression. It is
	// asked first at each token, and returns an end of 0 if none starts there.
	Literal func(s *Scanner, at int) (kind Kind, end int)
}

// Quote is a way to write a string.
type Quote struct {
	Mark      string // opens and closes it
	Multiline bool
	Raw       bool   // a backslash escapes nothing
	Code      string // what starts code within it, such as "${"; it holds that code's brace
	Nests     string // what calls for one more closing mark, in a string that brackets delimit
}

// Scanner is a scan under way, for Syntax.Literal to use.
type Scanner struct {
	Code
	syntax *Syntax
	depth  int  // of scans within scans
	fuel   *int // bytes that may still be read, so that wrong guesses cannot take quadratic time
}

const maxDepth = 200

// Scan returns nil if the text's strings, comments or brackets do not close.
func Scan(text string, syntax *Syntax) *Code {
	s := &Scanner{Code: Code{Text: text}, syntax: syntax, fuel: new(32*len(text) + 1024)}
	if s.run(len(text)-len(strings.TrimPrefix(text, "\ufeff")), false) < 0 {
		return nil
	}
	return &s.Code
}

// Bracketed returns the end of the code that the bracket at this offset opens,
// or -1. It is for code inside a literal, and keeps no tokens.
func (s *Scanner) Bracketed(at int) int {
	if s.depth >= maxDepth {
		return -1
	}
	inner := &Scanner{Code: Code{Text: s.Text}, syntax: s.syntax, depth: s.depth + 1, fuel: s.fuel}
	return inner.run(at, true)
}

// Spend accounts for bytes that were read on a guess, and reports whether the scan may go on.
func (s *Scanner) Spend(bytes int) bool {
	*s.fuel -= bytes
	return *s.fuel > 0
}

// run reads to the end of the text, or of one bracket, and returns that offset or -1.
func (s *Scanner) run(at int, oneBracket bool) int {
	var open []int
	lineStart, first := at, true
	for at < len(s.Text) {
		if strings.IndexByte(" \t\r\n\f", s.Text[at]) >= 0 {
			if s.Text[at] == '\n' {
				lineStart, first = at+1, true
			}
			at++
			continue
		}
		kind, end := s.next(at)
		if end <= at || end > len(s.Text) || !s.Spend(end-at) {
			return -1
		}
		span := sdk.Span{Start: at, End: end}
		at = end
		if kind == Comment {
			s.Comments = append(s.Comments, span)
			continue
		}
		token := Token{Kind: kind, Text: s.Text[span.Start:end], Span: span, First: first, Column: span.Start - lineStart}
		first = false
		if !s.add(token, &open) {
			return -1
		}
		if oneBracket && len(open) == 0 {
			return at
		}
	}
	if len(open) > 0 {
		return -1
	}
	return at
}

// add reports whether the token fits the brackets that are open.
func (s *Scanner) add(token Token, open *[]int) bool {
	i := len(s.Tokens)
	token.Match, token.Parent = i, -1
	if n := len(*open); n > 0 {
		token.Parent = (*open)[n-1]
	}
	switch token.Text {
	case "(", "[", "{":
		*open = append(*open, i)
	case ")", "]", "}":
		if !slices.Contains([]string{"()", "[]", "{}"}, s.At(token.Parent).Text+token.Text) {
			return false
		}
		opener := &s.Tokens[token.Parent]
		opener.Match, token.Match, token.Parent = i, token.Parent, opener.Parent
		*open = (*open)[:len(*open)-1]
	}
	s.Tokens = append(s.Tokens, token)
	return len(*open) <= maxDepth
}

// next reads the token or comment at an offset. Its end is negative if it does not close.
func (s *Scanner) next(at int) (Kind, int) {
	if s.syntax.Literal != nil {
		if kind, end := s.syntax.Literal(s, at); end != 0 {
			return kind, end
		}
	}
	if end := s.Comment(at); end != 0 {
		return Comment, end
	}
	if end := s.Quoted(at); end != 0 {
		return String, end
	}
	if end := s.Word(at); end > at {
		return Word, end
	}
	// ">" stays alone, because it also closes type arguments.
	for _, operator := range []string{"===", "!==", "...", "=>", "->", "==", "!=", "<=", "&&", "||", "??", "?.", "++", "--", "+=", "-=", "::", ":="} {
		if strings.HasPrefix(s.Text[at:], operator) {
			return Sign, at + len(operator)
		}
	}
	return Sign, at + 1
}

// Word returns the end of the name or number at an offset, which is that offset if there is none.
func (s *Scanner) Word(at int) int {
	for ; at < len(s.Text); at++ {
		c := s.Text[at]
		isAlphanumeric := ascii.IsLetter(c) || ascii.IsDigit(c) || c >= 0x80
		if !isAlphanumeric && c != '_' && strings.IndexByte(s.syntax.WordSigns, c) < 0 {
			break
		}
	}
	return at
}

// Quoted returns the end of the string at an offset: 0 if there is none, and -1 if it does not close.
func (s *Scanner) Quoted(at int) int {
	for _, quote := range s.syntax.Quotes {
		if strings.HasPrefix(s.Text[at:], quote.Mark) {
			return s.StringEnd(at+len(quote.Mark), quote)
		}
	}
	return 0
}

// StringEnd returns the end of a string whose text starts at an offset, or -1.
func (s *Scanner) StringEnd(at int, q Quote) int {
	for depth := 1; at > 0 && at < len(s.Text); {
		switch rest := s.Text[at:]; {
		case !q.Raw && strings.HasPrefix(rest, "\\\r\n"):
			at += 3
		case !q.Raw && rest[0] == '\\', q.Code == "{" && strings.HasPrefix(rest, "{{"):
			at += 2
		case q.Code != "" && strings.HasPrefix(rest, q.Code):
			at = s.Bracketed(at + strings.IndexByte(q.Code, '{'))
		case strings.HasPrefix(rest, q.Mark):
			at, depth = at+len(q.Mark), depth-1
			if depth == 0 {
				return at
			}
		case rest[0] == '\n' && !q.Multiline:
			return -1
		case rest[:1] == q.Nests:
			at, depth = at+1, depth+1
		default:
			at++
		}
	}
	return -1
}

// Through returns the end of the first closer from an offset on, or -1.
func (s *Scanner) Through(at int, closer string) int {
	i := strings.Index(s.Text[at:], closer)
	if i < 0 {
		return -1
	}
	return at + i + len(closer)
}

// Comment returns the end of the comment at an offset: 0 if there is none, and -1 if it does not close.
func (s *Scanner) Comment(at int) int {
	rest := s.Text[at:]
	for _, mark := range s.syntax.LineComments {
		if strings.HasPrefix(rest, mark) {
			line, _, _ := strings.Cut(rest, "\n")
			return at + len(strings.TrimSuffix(line, "\r"))
		}
	}
	if !s.syntax.BlockComments || !strings.HasPrefix(rest, "/*") {
		return 0
	}
	for i, depth := 2, 1; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], "*/"):
			i++
			if depth--; depth == 0 {
				return at + i + 1
			}
		case s.syntax.NestedComments && strings.HasPrefix(rest[i:], "/*"):
			i++
			depth++
		}
	}
	return -1
}
