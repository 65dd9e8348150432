package loop

import (
	"bytes"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/result"
)

// readAnswer reads an agent's output less any copy of its prompt, in which the
// task, the feedback or an example may look like an answer.
func (r *run) readAnswer(ctx context.Context, output []byte, prompt string) (*result.Reading, error) {
	whole, err := r.read(ctx, withoutEcho(output, prompt), nil)
	if err != nil || whole == nil || whole.AgentError != nil {
		return whole, err
	}
	// A copy in an envelope, or in colour, shows only now, and is masked.
	text := withoutEcho([]byte(whole.Text), secret.Own().Text(prompt))
	if len(text) == len(whole.Text) {
		return whole, nil
	}
	rest, err := r.read(ctx, text, nil)
	if rest == nil {
		rest = &result.Reading{Findings: []result.Finding{}, Recommendations: []string{}, Warnings: []string{}}
	}
	rest.Envelope = whole.Envelope
	return rest, err
}

// A prompt with fewer bytes than this could be part of an answer by chance.
const distinctPrompt = 40

// withoutEcho removes the copies of a prompt, however they are wrapped or
// indented. A short one counts only on lines of its own.
func withoutEcho(output []byte, prompt string) []byte {
	echo, rest := slices.DeleteFunc([]byte(prompt), isSpace), slices.DeleteFunc(slices.Clone(output), isSpace)
	var kept []byte
	at, from := 0, 0 // in output: where rest begins, and what is yet to be kept
	skip := func(n int) {
		for ; n > 0; at++ {
			if !isSpace(output[at]) {
				n--
			}
		}
	}
	for len(echo) > 0 {
		before, after, found := bytes.Cut(rest, echo)
		if !found {
			break
		}
		skip(len(before) + 1)
		start := at - 1
		skip(len(echo) - 1)
		rest = after
		opensLine := start == 0 || output[start-1] == '\n'
		endsLine := at == len(output) || output[at] == '\n' || output[at] == '\r'
		if (opensLine && endsLine) || len(echo) >= distinctPrompt {
			kept, from = append(kept, output[from:start]...), at
		}
	}
	return append(kept, output[from:]...)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
