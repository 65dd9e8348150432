package plugintest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// Check is how one plugin behaved.
type Check struct {
	Plugin string // KIND/NAME
	Err    error  // the first fault; nil if there was none
}

// Conduct checks what holds for every plugin, whatever its format: it answers
// empty, odd and large input in time and in range; an adapter calls none of that
// green; calls at once agree; and its process exits when verdict is gone. The
// fixtures at these paths supply more input, in forms that they do not foresee.
func (s *Subject) Conduct(ctx context.Context, paths []string) []Check {
	var checks []Check
	for _, info := range s.infos {
		var own []sample
		for _, path := range paths {
			// Fixture reports one that cannot be used.
			if f, err := readFixture(path); err == nil {
				if infos, _ := s.named(f.settings("plugin")); slices.Contains(infos, info) {
					own = append(own, f.samples(path)...)
				}
			}
		}
		r := s.reader([]sdk.Info{info})
		err := conduct(ctx, r, info, own)
		_ = r.Host.Close()
		checks = append(checks, Check{Plugin: string(info.Kind) + "/" + strings.TrimPrefix(info.Name, s.block), Err: err})
	}
	return checks
}

type sample struct{ name, text string }

// samples returns the variants of each of the fixture's inputs.
func (f *fixture) samples(path string) (samples []sample) {
	for _, input := range f.inputs {
		name := path
		if len(f.inputs) > 1 {
			name = input.Name + " of " + path
		}
		samples = append(samples, variants(name, input.Data)...)
	}
	return samples
}

// strangers are in no plugin's format.
func strangers() []sample {
	return []sample{
		{"empty input", ""},
		{"blank input", " \n\t\n"},
		{"prose", "I looked at the code and went to lunch.\n"},
		{"non-ASCII text", "İİİ ẞ 日本語: é 👩‍👩‍👧 \u202eabc\n# Ünï: ſ\n- K: ½\n"},
		{"bare punctuation", ":\n(\n)\n[\n%\n/\n-\n#\n>\n|\n**\n=\n<\n{\n"},
		{"empty markup", "# \n\n- \n\n| |\n|-|\n| |\n\n---\n\n```\n```\n"},
		{"unclosed markup", "**a `b [c](d ~~e <f\n```json\n{\"g\": [\"h\n"},
		{"JSON null", "null\n"},
		{"empty JSON", "{}\n[]\n"},
		{"JSON of odd types", `{"type": 1, "result": [], "tests": "x", "confidence": {}, "decision": null, "findings": [[], 1e999]}` + "\n"},
		{"empty XML", "<?xml version=\"1.0\"?>\n<a/>\n"},
		{"one long line", strings.Repeat("word: (1 ", 30_000)},
		{"many lines", strings.Repeat("- item 1:\n", 20_000)},
	}
}

// variants changes a fixture's input in the ways that upset offsets and parsers.
func variants(path string, input []byte) []sample {
	text, _ := text.Decode(input)
	samples := []sample{
		{path, text},
		{path + " twice", text + text},
		{path + " with non-ASCII text before each line", "日本語İ " + strings.ReplaceAll(text, "\n", "\n日本語İ ")},
		{path + " with non-ASCII text between words", strings.ReplaceAll(text, " ", " Ⱥé ")},
	}
	for eighths := 1; eighths < 8; eighths++ {
		cut := strings.ToValidUTF8(text[:len(text)*eighths/8], "")
		samples = append(samples, sample{fmt.Sprintf("the first %d bytes of %s", len(cut), path), cut})
	}
	return samples
}

func conduct(ctx context.Context, r *read.Reader, info sdk.Info, own []sample) error {
	for _, s := range strangers() {
		_, err := ask(ctx, r, info, s.text)
		if err == nil && info.Kind == sdk.Tests {
			if run, _ := r.Tests(ctx, []byte(s.text), ""); run != nil && run.Green {
				err = errors.New("it reads a green run; return nil for output that is not this runner's")
			}
		}
		if err != nil {
			return fmt.Errorf("given %s: %w", s.name, err)
		}
	}
	for _, s := range own {
		var replies [3]any
		var errs [3]error
		var wg sync.WaitGroup
		for i := range replies {
			wg.Go(func() { replies[i], errs[i] = ask(ctx, r, info, s.text) })
		}
		wg.Wait()
		for i, err := range errs {
			if err != nil {
				return fmt.Errorf("given %s: %w", s.name, err)
			} else if errs[0] == nil && !reflect.DeepEqual(replies[i], replies[0]) {
				return fmt.Errorf("given %s: its answers differ from call to call; keep no state between calls", s.name)
			}
		}
	}
	return r.Host.HangUp()
}

// ask returns the plugin's own reply, once the host has checked it.
func ask(ctx context.Context, r *read.Reader, info sdk.Info, text string) (any, error) {
	switch info.Kind {
	case sdk.Tests:
		return r.Host.Parse(ctx, text, r.Config.Adapters)
	case sdk.EnvelopeKind:
		message, _, err := r.Host.Unwrap(ctx, text)
		return message, err
	case sdk.LintKind:
		notes, _, err := r.Host.Lint(ctx, text, info.Name)
		return notes, err
	case sdk.CheckKind:
		return r.Host.Check(ctx, everyChange(text))
	case sdk.EcosystemKind:
		return askEcosystem(ctx, r.Host, text)
	}
	report, err := document.Parse(text)
	if err != nil {
		report = &sdk.Report{Source: text} // beyond verdict's limits, which is no fault of the plugin's
	}
	return r.Host.Find(ctx, report, info.Kind)
}
