package outline

import (
	"slices"

	"github.com/verdict/verdict/plugins/internal/runlog"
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

// Holds reports whether one of these is among the tokens from first to last, at any depth.
func (c *Code) Holds(first, last int, texts ...string) bool {
	return slices.ContainsFunc(c.Tokens[min(first, last+1):last+1], func(t Token) bool { return t.Is(texts...) })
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

// Outline returns one that has the strings, and the comments but for those that hold one of the directives.
func (c *Code) Outline(directives ...string) *sdk.Outline {
	o := &sdk.Outline{Comments: slices.DeleteFunc(slices.Clone(c.Comments), func(s sdk.Span) bool { return runlog.Has(c.Text[s.Start:s.End], directives...) })}
	for _, token := range c.Tokens {
		if token.Kind == String {
			o.Strings = append(o.Strings, token.Span)
		}
	}
	return o
}

// Statement is a line, with those that continue it, in a language that nests by indentation.
type Statement struct {
	First, Last int // its own tokens
	End         int // the last token of its block, or Last
	Block       []*Statement
}

// Statements returns those at the top, or false if they nest too deeply or the text did not scan.
func (c *Code) Statements() ([]*Statement, bool) {
	if c == nil {
		return nil, false
	}
	root := &Statement{}
	open := []*Statement{root}
	for first := 0; first < len(c.Tokens); {
		next := c.Next(first)
		for next < len(c.Tokens) && (!c.At(next).First || c.At(next-1).Is(`\`)) {
			next = c.Next(next)
		}
		for len(open) > 1 && c.At(open[len(open)-1].First).Column >= c.At(first).Column {
			open = open[:len(open)-1]
		}
		statement, parent := &Statement{First: first, Last: next - 1}, open[len(open)-1]
		parent.Block = append(parent.Block, statement)
		if open = append(open, statement); len(open) > maxDepth {
			return nil, false
		}
		for _, outer := range open {
			outer.End = statement.Last
		}
		first = next
	}
	return root.Block, true
}
