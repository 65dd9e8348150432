package node

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
)

// In a .ts file "<T>x" is a cast, and in any other it is markup.
var (
	typeScript = &outline.Syntax{LineComments: lineComments, BlockComments: true, Quotes: quotes, WordSigns: "$#", Literal: literal}
	withMarkup = &outline.Syntax{LineComments: lineComments, BlockComments: true, Quotes: quotes, WordSigns: "$#", Literal: markupOrLiteral}

	lineComments = []string{"//", "#!"}
	quotes       = []outline.Quote{{Mark: `"`}, {Mark: "'"}, {Mark: "`", Multiline: true, Code: "${"}}
)

// literal reads regular expressions.
func literal(s *outline.Scanner, at int) (outline.Kind, int) {
	if s.Text[at] == '/' && s.Comment(at) == 0 && expectsValue(s) {
		return outline.Other, regexpEnd(s, at+1)
	}
	return outline.None, 0
}

func markupOrLiteral(s *outline.Scanner, at int) (outline.Kind, int) {
	if s.Text[at] == '<' && expectsValue(s) && !s.At(len(s.Tokens)-1).Is("<") {
		return outline.Other, max(0, markupEnd(s, at)) // what does not close is a type parameter
	}
	return literal(s, at)
}

// expectsValue reports whether a value comes next, rather than an operator.
func expectsValue(s *outline.Scanner) bool {
	n := len(s.Tokens)
	last := s.At(n - 1)
	switch {
	case last.Is(")"):
		return s.At(last.Match-1).Is("if", "while", "for")
	case last.Is("!"): // after a value it is TypeScript's "not null"
		return last.First || !endsValue(s.At(n-2))
	case last.Is("}"):
		return true
	}
	return !endsValue(last)
}

func endsValue(token outline.Token) bool {
	if token.Kind == outline.Sign || token.Kind == outline.None {
		return token.Is(")", "]", "}", "++", "--")
	}
	return !token.Is("return", "typeof", "case", "in", "of", "instanceof", "new", "delete", "void", "throw", "do", "else", "yield", "await", "default", "as")
}

// regexpEnd returns 0 if the line ends first, since the slash then divides.
func regexpEnd(s *outline.Scanner, at int) int {
	for inClass := false; at < len(s.Text) && s.Text[at] != '\n' && s.Spend(1); at++ {
		switch s.Text[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = s.Text[at] == '['
		case '/':
			if !inClass {
				return s.Word(at + 1)
			}
		}
	}
	return 0
}

// markupEnd returns the end of the JSX element at an offset, or -1.
func markupEnd(s *outline.Scanner, at int) int {
	for depth := 0; at >= 0 && at < len(s.Text) && s.Spend(1); {
		switch s.Text[at] {
		case '{':
			at = s.Bracketed(at)
		case '>', '}': // neither may stand in an element's text
			return -1
		case '<':
			end := tagEnd(s, at+1)
			switch {
			case end < 0:
				return -1
			case s.Text[at+1] == '/':
				depth--
			case s.Text[end-2] != '/':
				depth++
			}
			if at = end; depth <= 0 {
				return end
			}
		default:
			at++
		}
	}
	return -1
}

func tagEnd(s *outline.Scanner, at int) int {
	for angles := 1; at >= 0 && at < len(s.Text) && s.Spend(1); {
		switch c := s.Text[at]; {
		case c == '{':
			at = s.Bracketed(at)
		case c == '"' || c == '\'':
			length := strings.IndexByte(s.Text[at+1:], c)
			if length < 0 || !s.Spend(length) {
				return -1
			}
			at += length + 2
		case c == '/' && s.Comment(at) != 0:
			at = s.Comment(at)
		case c == '<': // type arguments
			angles++
			at++
		case c == '>':
			if angles--; angles == 0 {
				return at + 1
			}
			at++
		default:
			at++
		}
	}
	return -1
}

// unquote returns what a string literal says, as far as titles and paths need.
func unquote(literal string) string {
	return strings.NewReplacer(`\\`, `\`, `\'`, "'", `\"`, `"`, "\\`", "`", `\/`, "/").Replace(literal[1 : len(literal)-1])
}
