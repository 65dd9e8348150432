// Package screen writes for people, so that what agents wrote stays text.
package screen

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// Screen is stdout or stderr. It is safe for concurrent use.
type Screen struct {
	file *os.File
	mu   sync.Mutex
	err  error

	terminal func() bool
}

// New wraps a file.
func New(file *os.File) *Screen {
	return &Screen{file: file, terminal: sync.OnceValue(func() bool {
		return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	})}
}

// Terminal reports whether a person is watching, and lines can be redrawn.
func (s *Screen) Terminal() bool { return s.terminal() }

// Width returns the terminal's columns, or 80.
func (s *Screen) Width() int {
	if width, _, err := term.GetSize(int(s.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Write writes p as it is, and remembers the first failure.
func (s *Screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.file.Write(p)
	if s.err == nil {
		s.err = err
	}
	return n, err
}

// Err returns the first failure to write.
func (s *Screen) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Printf prints its arguments without control characters. Only a [Styled]
// argument is coloured, and only on a terminal without NO_COLOR.
func (s *Screen) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		safe[i] = argument{arg, s}
	}
	_, _ = fmt.Fprintf(s, format, safe...)
}

type argument struct {
	value  any
	screen *Screen
}

func (a argument) Format(state fmt.State, verb rune) {
	value, start, end := a.value, "", ""
	if styled, ok := value.(Styled); ok {
		value = styled.Text
		if a.screen.Terminal() && os.Getenv("NO_COLOR") == "" {
			start, end = "\x1b["+string(styled.Style)+"m", "\x1b[0m"
		}
	}
	text := Safe(fmt.Sprintf(fmt.FormatString(state, verb), value))
	if os.Getenv("GITHUB_ACTIONS") != "" {
		text = withoutWorkflowCommands(text)
	}
	_, _ = fmt.Fprint(state, start, text, end)
}

// withoutWorkflowCommands puts a backslash in what GitHub's runner would obey in
// a job's log: "::" at the start of a line, and "##[" anywhere.
func withoutWorkflowCommands(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "##[", `##\[`)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", `\::`, 1)
		}
		plain.WriteString(line)
	}
	return plain.String()
}

// Style is a colour or weight.
type Style string

// The styles in use.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
)

// Styled is text with a style, for [Screen.Printf].
type Styled struct {
	Style Style
	Text  string
}

// On gives text this style.
func (s Style) On(text string) Styled { return Styled{s, text} }

// Safe replaces what could steer a terminal. Line breaks and tabs stay.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
