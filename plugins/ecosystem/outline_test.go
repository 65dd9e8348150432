package ecosystem_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/sdk"
)

// samples holds source files, each followed by its outline in NAME.want.
func samples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/outlines.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func sample(t testing.TB, name string) *sdk.File {
	all := samples(t)
	return &sdk.File{Path: name, Text: string(all[slices.IndexFunc(all, func(f txtar.File) bool { return f.Name == name })].Data)}
}

func outlineOf(t testing.TB, file *sdk.File) *sdk.Outline {
	outline, err := languageOf(file.Path).Outline(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return outline
}

// describeOutline gives spans as lines.
func describeOutline(text string, o *sdk.Outline) string {
	if o == nil {
		return "not followed\n"
	}
	lines := func(s sdk.Span) string {
		return fmt.Sprintf("%d-%d", strings.Count(text[:s.Start], "\n")+1, strings.Count(text[:max(s.Start, s.End-1)], "\n")+1)
	}
	var out strings.Builder
	for _, f := range o.Functions {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprint(lines(f.Span), " function ", f.Name, " ", f.Returns)))
	}
	for _, test := range o.Tests {
		fmt.Fprintf(&out, "%s test [%s] %s\n", lines(test.Span), test.Group, test.Name)
	}
	for _, skip := range o.Skips {
		kind := map[bool]string{true: "conditional "}[skip.Conditional] + map[bool]string{true: "failing", false: "skip"}[skip.Failing]
		fmt.Fprintln(&out, lines(skip.Over), kind)
	}
	return out.String()
}

func TestOutlines(t *testing.T) {
	for pair := range slices.Chunk(samples(t), 2) {
		t.Run(pair[0].Name, func(t *testing.T) {
			clean := string(pair[0].Data)
			for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				got := describeOutline(text, outlineOf(t, &sdk.File{Path: pair[0].Name, Text: text}))
				if diff := cmp.Diff(string(pair[1].Data), got); diff != "" {
					t.Fatalf("(-want +got):\n%s", diff)
				}
			}
		})
	}
}

func FuzzOutline(f *testing.F) {
	for pair := range slices.Chunk(samples(f), 2) {
		f.Add(string(pair[0].Data))
	}
	f.Fuzz(checkText)
}

// Random bytes seldom keep their brackets paired, so this shuffles the samples' words instead.
func TestDamagedFilesGiveSoundOutlines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for pair := range slices.Chunk(samples(t), 2) {
		words := regexp.MustCompile(`\w+|(?s:.)`).FindAllString(string(pair[0].Data), -1)
		for range 200 {
			damaged := slices.Clone(words)
			for range 1 + random.IntN(20) {
				if i, word := random.IntN(len(words)), words[random.IntN(len(words))]; !strings.ContainsAny(words[i]+word, "()[]{}'\"`") {
					damaged[i] = word
				}
			}
			checkText(t, strings.Join(damaged[:len(damaged)-random.IntN(2)*random.IntN(len(damaged))], ""))
		}
	}
}

func checkText(t *testing.T, text string) {
	for _, name := range []string{"a_test.go", "test_a.py", "a.ts", "a.tsx", "a.rs"} {
		if outline := outlineOf(t, &sdk.File{Path: name, Text: text}); outline != nil {
			checkSpans(t, name, len(text), outline)
		}
	}
	for _, other := range []string{text, "", "#[test] fn a() {}"} {
		mixed, err := languageOf("a.rs").Mix(t.Context(), &sdk.MixRequest{Path: "a.rs", Source: text, Tests: other})
		if err != nil || (other == text && mixed != text) {
			t.Errorf("got the mix %q and error %v", mixed, err)
		}
	}
}

func checkSpans(t *testing.T, name string, size int, o *sdk.Outline) {
	spans := slices.Concat(o.Comments, o.Strings, o.Imports)
	for _, f := range o.Functions {
		spans = append(spans, f.Span, f.Body, sdk.Span{Start: f.Span.Start, End: f.Body.Start}, sdk.Span{Start: f.Body.End, End: f.Span.End})
	}
	for _, test := range o.Tests {
		spans = append(spans, test.Span)
	}
	for _, skip := range o.Skips {
		spans = append(spans, skip.Span, skip.Over)
	}
	for _, span := range spans {
		if span.Start < 0 || span.Start > span.End || span.End > size {
			t.Errorf("as %s, a text of %d bytes has the span %v", name, size, span)
		}
	}
}
