package outline

import (
	"slices"

	"github.com/verdict/verdict/sdk"
)

// Kind is a sort of token.
type Kind int

// What lies outside the code has the kind None.
const (
	None    Kind = iota
	Word         // a name, a keyword or a number
	String       // with its quotes
	Sign         // an operator, a bracket or punctuation
	Other        // another literal, such as a regular expression or markup
	Comment      // never among the tokens
)

// Token is a piece of code. Other tokens are given by their index.
type Token struct {
	Kind   Kind
	Text   string
	Span   sdk.Span
	Match  int  // a bracket's partner; any other token's own index
	Parent int  // the bracket that is open around it, or -1
	First  bool // it is the first on its line
	Column int  // its indentation in bytes, if it is First
}

// Is reports whether the token is one of these.
func (t Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

// Code is a text whose brackets all pair up.
type Code struct {
	Text     string
	Tokens   []Token
	Comments []sdk.Span
}

// At returns a token. Beyond either end it is one of the kind None.
func (c *Code) At(i int) Token {
	if i < 0 || i >= len(c.Tokens) {
		return Token{Match: i, Parent: -1}
	}
	return c.Tokens[i]
}

// Next returns the index after a token, or after all that it brackets.
func (c *Code) Next(i int) int { return max(i, c.At(i).Match) + 1 }

// Find returns the first of these tokens from i up to end, not looking inside brackets, or -1.
func (c *Code) Find(i, end int, texts ...string) int {
	for ; i < end; i = c.Next(i) {
		if c.At(i).Is(texts...) {
			return i
		}
	}
	return -1
}

// Reads reports whether the tokens from i on are these.
func (c *Code) Reads(i int, texts ...string) bool {
	for n, text := range texts {
		if c.At(i+n).Text != text {
			return false
		}
	}
	return true
}

// Span reaches from one token to the end of another.
func (c *Code) Span(first, last int) sdk.Span {
	start := c.At(first).Span.Start
	return sdk.Span{Start: start, End: max(start, c.At(last).Span.End)}
}

// Source returns the text from one token to the end of another.
func (c *Code) Source(first, last int) string {
	span := c.Span(first, last)
	return c.Text[span.Start:span.End]
}

// Angled returns the ">" that closes the type arguments that start at i, or -1.
func (c *Code) Angled(i int) int {
	const longest = 400 // tokens; beyond that, "<" is taken to compare
	if !c.At(i).Is("<") {
		return -1
	}
	for depth, end := 0, min(i+longest, len(c.Tokens)); i < end; i = c.Next(i) {
		switch c.At(i).Text {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i
			}
		case ";", "&&", "||", ")", "]", "}":
			return -1
		}
	}
	return -1
}

// Outline returns one that has the comments and the strings.
func (c *Code) Outline() *sdk.Outline {
	o := &sdk.Outline{Comments: slices.Clone(c.Comments)}
	for _, token := range c.Tokens {
		if token.Kind == String {
			o.Strings = append(o.Strings, token.Span)
		}
	}
	return o
}
