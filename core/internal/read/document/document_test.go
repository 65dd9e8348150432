package document

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

var kindNames = []string{"line", "heading", "title", "item", "code", "rule", "table", "row", "cell", "object", "array", "value"}

// outline prints a block a line, indented by depth.
func outline(r *sdk.Report) string {
	var out []string
	for _, b := range r.Blocks {
		depth := 0
		for p := b.Parent; p >= 0; p = r.Blocks[p].Parent {
			depth++
		}
		line := fmt.Sprintf("%s%d %s", strings.Repeat(" ", depth), b.Line, kindNames[b.Kind])
		if b.Label != "" {
			line += " " + b.Label + "="
		}
		if b.Text != "" {
			line += " " + strings.ReplaceAll(b.Text, "\n", "⏎")
		}
		for i, on := range []bool{b.Quoted, b.Aside, b.Continues, b.FrontMatter} {
			if on {
				line += " +" + []string{"quoted", "aside", "continues", "front"}[i]
			}
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}

func TestParse(t *testing.T) {
	for name, c := range map[string][2]string{
		"sections":            {"# A\n## B\ntext\n**T**\n- x\n## C", "1 heading A\n 2 heading B\n  3 line text\n  4 title T\n   5 item x\n 6 heading C"},
		"underlined heading":  {"Review\n===\ntext", "1 heading Review\n 3 line text"},
		"field above a rule":  {"Score: 1\n---\nx", "1 line Score: 1\n2 rule\n3 line x"},
		"lists":               {"Files:\n- a\n  more\n  2. b\n• c\nScore: 1", "1 line Files:\n 2 item a\n  3 line more +continues\n  4 item b\n 5 item c\n6 line Score: 1"},
		"quotation ends":      {"> a\nb", "1 line a +quoted\n2 line b"},
		"table":               {"| K | V |\n|--|--|\n| a | `x|y` |", "1 table\n 3 row\n  3 cell K= a\n  3 cell V= x|y"},
		"nested fence":        {"x\n```md\n```go\na\n```\n```\nafter", "1 line x\n3 code ```go⏎a⏎```\n7 line after"},
		"unclosed fence":      {"```go\na\n\n## Next", "2 code a\n4 heading Next"},
		"answer in a fence":   {"```markdown\n# A\n```\n", "2 heading A"},
		"indented code":       {"a\n\n    b\nc", "1 line a\n3 code     b\n4 line c"},
		"indented answer":     {"    a\n\n    b", "1 line a\n3 line b"},
		"front matter":        {"---\nk: v\n---\nx", "2 line k: v +front\n4 line x"},
		"lenient JSON":        {"{'a': [1,], // c\n b: \"x\\u00e9\\ud83d\\ude00\",}", "1 object\n 1 array a=\n  1 value 1\n 2 value b= xé😀"},
		"JSON in a sentence":  {`Here {"a": 1} it is`, "1 line Here\n 1 object\n  1 value a= 1\n1 line it is"},
		"cut-off JSON":        {"{\"a\": {\"b\": 1},\n\"c\": \"", "1 code {\"a\": {\"b\": 1},⏎\"c\": \""},
		"JSON in other fence": {"```js\n{\"a\": 1}\n```", "2 code {\"a\": 1}"},
		"thinking":            {"<think>a\n```</think>\nb", "1 line +aside\n 1 line a +aside\n 2 code +aside\n3 line b"},
		"unclosed thinking":   {"<think>\na", "1 line +aside\n 2 line a +aside"},
		"unopened thinking":   {"a\n</think>\nb", "1 line a +aside\n3 line b"},
		"mention of a tag":    {"strip <think> tags\nb", "1 line strip <think> tags\n2 line b +continues"},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := Parse(c[0])
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c[1], outline(r)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInline(t *testing.T) {
	for text, want := range map[string]sdk.Block{
		"**Confidence:**0.9":                {Text: "Confidence:0.9", Lead: 11},
		"✅ __Done__ and *sure*":             {Text: "Done and sure", Lead: 4, Emoji: "✅"},
		"~~old~~ `a*b` [x](http://y)":       {Text: "old a*b x", Struck: []sdk.Span{{Start: 0, End: 3}}, Code: []sdk.Span{{Start: 4, End: 7}}},
		"src/**/*.go __init__.py a_b 2 * 3": {Text: "src/**/*.go __init__.py a_b 2 * 3"},
		"<b>a</b>&nbsp;\\*":                 {Text: "a *", Lead: 1},
	} {
		if diff := cmp.Diff(want, inline(text)); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for _, unit := range []string{"[", `{"a":`, "> ", "- "} {
		if _, err := Parse(strings.Repeat(unit, MaxDepth+1) + "x"); !errors.Is(err, ErrTooDeep) {
			t.Errorf("%q: got %v, want ErrTooDeep", unit, err)
		}
	}
}

func TestBlockLimit(t *testing.T) {
	for _, unit := range []string{"a\n", "|a", "|a|b|\n", "{\"a\":1}", "```\n```\n", "# a\n", "<think>a</think>", "a:\n- b\n", "a\n---\n"} {
		if _, err := ParseUpTo(strings.Repeat(unit, 50), 10); !errors.Is(err, ErrTooManyBlocks) {
			t.Errorf("%q: got %v, want ErrTooManyBlocks", unit, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("---\nk: v\n---\n# A\n**T**\nx:\n- [x] a `b` ~~c~~ {\"k\": [1]} <think>x</think>\n> q\n| a | b |\n|-|-|\n| 1 | 2 |\n```json\n{'a': \"\\u00e9\"}\n```\nu\n===\n    i"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := text.Decode(data)
		if err != nil {
			return
		}
		r, err := ParseUpTo(text, 40)
		if err != nil {
			return
		}
		open := []int{-1}
		for i, b := range r.Blocks {
			for len(open) > 0 && open[len(open)-1] != b.Parent {
				open = open[:len(open)-1]
			}
			if len(open) == 0 {
				t.Fatalf("block %d does not follow its parent's other descendants:\n%s", i, outline(r))
			}
			open = append(open, i)
			if !utf8.ValidString(b.Text) || !utf8.ValidString(b.Label) || b.Lead > len(b.Text) || b.Line < 1 || b.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("bad block %+v", b)
			}
			for _, span := range append(b.Code, b.Struck...) {
				if span.Start > span.End || span.End > len(b.Text) {
					t.Fatalf("bad span in %+v", b)
				}
			}
		}
	})
}
