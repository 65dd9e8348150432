package change

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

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
