package php

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/members"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	language := members.Language{
		Syntax: outline.Syntax{
			LineComments: []string{"//", "#"}, BlockComments: true, WordSigns: "$", Literal: literal,
			Quotes: []outline.Quote{{Mark: "'", Multiline: true}, {Mark: `"`, Multiline: true, Code: "{$"}},
		},
		Imports: []string{"use", "namespace", "declare"},
		Test:    testName, Mark: mark, Zero: zero,
		Calls: map[string]members.Skipping{"markTestSkipped": members.Always, "markTestIncomplete": members.Always},
	}
	o := language.Outline(file.Text)
	if o != nil { // PHPUnit reads a comment's annotations
		o.Comments = slices.DeleteFunc(o.Comments, func(c sdk.Span) bool { return annotation().MatchString(file.Text[c.Start:c.End]) })
	}
	return o, nil
}

var annotation = scan.Regexp(`\s@(?:test|dataProvider|testWith|group|requires|depends)(?:\s|$)`)

// literal reads attributes, heredocs, and the markup around the code.
func literal(s *outline.Scanner, at int) (outline.Kind, int) {
	rest := s.Text[at:]
	switch {
	case len(s.Tokens) == 0 && strings.TrimSpace(strings.TrimPrefix(s.Text[:at], "\ufeff")) == "", strings.HasPrefix(rest, "?>"):
		end := s.Through(at, "<?")
		if end < 0 {
			return outline.Other, len(s.Text)
		}
		return outline.Other, s.Word(end)
	case strings.HasPrefix(rest, "#["):
		return outline.Sign, at + 1
	case strings.HasPrefix(rest, "<<<"):
		return outline.String, heredocEnd(s, at)
	}
	return outline.None, 0
}

func heredocEnd(s *outline.Scanner, at int) int {
	first, body, _ := strings.Cut(s.Text[at:], "\n")
	label := strings.Trim(first, "<'\" \r")
	at += len(first) + 1
	for line := range strings.Lines(body) {
		start := at + len(line) - len(strings.TrimLeft(line, " \t"))
		if end := s.Word(start); s.Text[start:end] == label {
			return end
		}
		at += len(line)
	}
	return -1
}

func testName(m *members.Member) string {
	isNamed := strings.HasPrefix(m.Name, "test") && strings.Contains(m.Class, "Test") && !m.Before("private", "protected", "static")
	comments := m.Text[m.At(m.First-1).Span.End:m.At(m.First).Span.Start]
	if isNamed || slices.Contains(strings.Fields(comments), "@test") {
		return m.Name
	}
	return m.NameIfMarked("Test")
}

func mark(_ *members.Member, mark members.Mark) members.Skipping {
	if strings.HasPrefix(mark.Name, "Requires") {
		return members.Sometimes
	}
	return members.Runs
}

// zero leaves alone a function that must return an object: any test would notice the TypeError.
func zero(m *members.Member) (string, bool) {
	colon := m.Next(m.Parameters)
	if !m.At(colon).Is(":") {
		return "", true
	}
	if m.Find(colon, m.Body, "?", "null", "mixed") >= 0 {
		return "null", true
	}
	value, known := map[string]string{"void": "", "int": "0", "float": "0.0", "bool": "false", "string": "''", "array": "[]", "iterable": "[]"}[m.At(colon+1).Text]
	return value, known
}
