package ruby

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/outline"
)

var (
	heredocStart = scan.Regexp(`^<<(?:[~-]['"]?(\w+)|['"]?([A-Z_]+))['"]?`)
	percentStart = scan.Regexp(`^%[qQwWiIrsx]?[({\[<|!/]`)
)

// lexer holds the heredocs that have been announced. Their text starts on the next line.
type lexer struct {
	labels  []string
	lineEnd int
	bodies  []int // the offsets at which heredocs' texts start
}

func scanCode(text string) *outline.Code {
	var l lexer
	code := outline.Scan(text, &outline.Syntax{
		LineComments: []string{"#"}, WordSigns: "@", Literal: l.literal,
		Quotes: []outline.Quote{{Mark: "'", Multiline: true}},
	})
	if code == nil {
		return nil
	}
	for i, token := range code.Tokens { // a heredoc's text starts no statement
		if _, isBody := slices.BinarySearch(l.bodies, token.Span.Start); isBody {
			code.Tokens[i].First = false
		}
	}
	return code
}

func (l *lexer) literal(s *outline.Scanner, at int) (outline.Kind, int) {
	rest, startsLine := s.Text[at:], at == 0 || s.Text[at-1] == '\n'
	switch c := rest[0]; {
	case len(l.labels) > 0 && at > l.lineEnd:
		return outline.String, l.heredoc(s.Text, at)
	case startsLine && strings.HasPrefix(rest, "=begin"):
		return outline.Comment, s.Through(at, "\n=end")
	case startsLine && strings.HasPrefix(rest, "__END__"):
		return outline.Other, len(s.Text)
	case c == '"' || c == '`':
		return outline.String, delimited(s, at)
	case c == '$' && len(rest) > 1: // a global, such as $' or $stdout
		return outline.Word, max(at+2, s.Word(at+1))
	case c == '<' && heredocStart().MatchString(rest[:min(len(rest), 80)]):
		m := heredocStart().FindStringSubmatch(rest[:min(len(rest), 80)])
		line, _, _ := strings.Cut(rest, "\n")
		l.labels, l.lineEnd = append(l.labels, m[1]+m[2]), at+len(line)
		return outline.Other, at + len(m[0])
	case s.Word(at) > at:
		return outline.Word, wordEnd(s, at)
	case startsValue(s, at):
		return value(s, at)
	}
	return outline.None, 0
}

// value reads the literals that start as an operator does: a regular expression, a character, or %w(...) and its kin.
func value(s *outline.Scanner, at int) (outline.Kind, int) {
	switch start := s.Text[at:min(len(s.Text), at+3)]; {
	case start[0] == '/':
		return outline.Other, delimited(s, at)
	case start[0] == '?' && len(start) > 1 && strings.IndexByte(`"'#(){}[]/`, start[1]) >= 0:
		return outline.String, at + 2
	case start[0] == '%' && percentStart().MatchString(start):
		return outline.String, delimited(s, at+len(percentStart().FindString(start))-1)
	}
	return outline.None, 0
}

// wordEnd takes in the "?" or "!" that ends a method's name.
func wordEnd(s *outline.Scanner, at int) int {
	end := s.Word(at)
	if rest := s.Text[end:]; strings.HasPrefix(rest, "?") || strings.HasPrefix(rest, "!") && !strings.HasPrefix(rest, "!=") {
		return end + 1
	}
	return end
}

// startsValue tells a literal from an operator, as in "split /,/" and "n / 2".
func startsValue(s *outline.Scanner, at int) bool {
	previous := s.At(len(s.Tokens) - 1)
	isSpaced := previous.Span.End < at && at+1 < len(s.Text) && s.Text[at+1] != ' ' && s.Text[at+1] != '='
	switch {
	case previous.Is("def", ".") || previous.Is(":") && previous.Span.End == at:
		return false
	case previous.Kind == outline.None || strings.Contains(s.Text[previous.Span.End:at], "\n"):
		return true
	case previous.Kind == outline.Word:
		return isSpaced || previous.Is("if", "unless", "when", "and", "or", "return")
	}
	return previous.Kind == outline.Sign && !previous.Is(")", "]", "}")
}

// delimited returns the end of the literal that the character at an offset opens, or -1.
func delimited(s *outline.Scanner, at int) int {
	quote := outline.Quote{Mark: s.Text[at : at+1], Multiline: true, Code: "#{"}
	if i := strings.Index("([{<", quote.Mark); i >= 0 {
		quote.Nests, quote.Mark = quote.Mark, ")]}>"[i:i+1]
	}
	return s.StringEnd(at+1, quote)
}

// heredoc returns the end of the label that closes the first heredoc, or -1.
func (l *lexer) heredoc(text string, at int) int {
	label := l.labels[0]
	l.labels, l.bodies = l.labels[1:], append(l.bodies, at)
	for line := range strings.Lines(text[at:]) {
		if strings.TrimSpace(line) == label {
			return at + strings.Index(line, label) + len(label)
		}
		at += len(line)
	}
	return -1
}
