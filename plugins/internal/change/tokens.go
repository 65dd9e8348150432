package change

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Token is a word, a number, a string or a sign.
type Token struct {
	Text     string
	Offset   int
	Line     int
	IsString bool
}

// Is reports whether the token is one of these.
func (t Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

var lexeme = scan.Regexp(`^(?:\d+\.\d+|[\pL\pN_$]+|[=!]==?|=>|->|&&|\|\||[<>]=|(?s:.))`)

// Tokens returns a version's code, without its comments and any other spans.
func Tokens(v *sdk.Version, without ...sdk.Span) []Token {
	if v == nil {
		return nil
	}
	skipped, strs := ends(slices.Concat(OutlineOf(v).Comments, without)), ends(OutlineOf(v).Strings)
	var tokens []Token
	for at, line := len(v.Text)-len(strings.TrimPrefix(v.Text, "\ufeff")), 1; at < len(v.Text); {
		end := at + 1
		switch {
		case skipped[at] > at:
			end = skipped[at]
		case strs[at] > at:
			end = strs[at]
			tokens = append(tokens, Token{v.Text[at:end], at, line, true})
		case strings.IndexByte(" \t\r\n", v.Text[at]) < 0:
			end = at + len(lexeme().FindString(v.Text[at:]))
			tokens = append(tokens, Token{v.Text[at:end], at, line, false})
		}
		line += strings.Count(v.Text[at:end], "\n")
		at = end
	}
	return tokens
}

// ends maps each span's start to its end.
func ends(spans []sdk.Span) map[int]int {
	all := map[int]int{}
	for _, span := range spans {
		all[span.Start] = max(all[span.Start], span.End)
	}
	return all
}

// Find returns the index of the first token that is one of these, or -1.
func Find(tokens []Token, texts ...string) int {
	return slices.IndexFunc(tokens, func(t Token) bool { return t.Is(texts...) })
}

// Within returns the tokens that start in a span.
func Within(tokens []Token, span sdk.Span) []Token {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(tokens, offset, func(t Token, offset int) int { return t.Offset - offset })
		return i
	}
	return tokens[index(span.Start):index(span.End)]
}

// ByLine groups tokens by the line that they start on.
func ByLine(tokens []Token) [][]Token {
	var lines [][]Token
	for first, i := 0, 1; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i].Line != tokens[first].Line {
			lines, first = append(lines, tokens[first:i:i]), i
		}
	}
	return lines
}

// Join writes tokens with one space between them.
func Join(tokens []Token) string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return strings.Join(texts, " ")
}

// Bare returns a version's text with its comments, its tests and the insides of its strings blanked.
func Bare(v *sdk.Version) string {
	if v == nil {
		return ""
	}
	spans := slices.Concat(OutlineOf(v).Comments, InlineTests(v))
	for _, s := range OutlineOf(v).Strings {
		spans = append(spans, sdk.Span{Start: s.Start + 1, End: s.End - 1})
	}
	return Blanked(v.Text, spans)
}

// Blanked turns the spans into spaces. Offsets and lines stay as they were.
func Blanked(text string, spans []sdk.Span) string {
	out := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	return string(out)
}

// InlineTests returns where a version's tests are, and the modules that are built only for them.
func InlineTests(v *sdk.Version) []sdk.Span {
	if v == nil || !strings.Contains(v.Text, "cfg(test)") {
		return TestSpans(v)
	}
	return append(TestSpans(v), testModules(Tokens(v))...)
}

// testModules finds each module that is built only for tests, which an outline does not give.
func testModules(tokens []Token) (spans []sdk.Span) {
	head := []string{"#", "[", "cfg", "(", "test", ")", "]", "mod"}
	for i := 0; i < len(tokens); i++ {
		if !slices.EqualFunc(tokens[i:min(i+len(head), len(tokens))], head, func(t Token, text string) bool { return t.Is(text) }) {
			continue
		}
		start := tokens[i].Offset
		for depth := 0; i < len(tokens)-1; i++ {
			if tokens[i].Is("{") {
				depth++
			} else if tokens[i].Is("}") {
				depth--
			}
			if depth == 0 && tokens[i].Is("}", ";") {
				break
			}
		}
		spans = append(spans, sdk.Span{Start: start, End: tokens[i].Offset + len(tokens[i].Text)})
	}
	return spans
}
