// Package members outlines the languages that declare classes and functions in
// braces, with a type or a keyword before each name: Java, Kotlin, C#, PHP and C.
package members

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// Language says what differs between them.
type Language struct {
	Syntax   outline.Syntax
	Imports  []string // the words that start a statement which only brings names in
	Newlines bool     // a declaration needs no semicolon

	// Test returns the name of the test that a function is, or "".
	Test func(*Member) string

	// Mark says whether an annotation or an attribute turns tests off. It may be nil.
	Mark func(*Member, Mark) Skipping

	// Calls holds those that skip the test that makes them. The most exact key counts:
	// "name(argument", "owner.name", "name" or "owner.".
	Calls map[string]Skipping

	// Zero returns the value that an emptied function returns, which is "" for
	// none, and false if the function cannot be emptied.
	Zero func(*Member) (string, bool)
}

// Skipping says how sure a skip is.
type Skipping int

// The zero value is no skip.
const (
	Runs Skipping = iota
	Always
	Sometimes
)

// Member is a declaration. Its numbers are indexes of tokens.
type Member struct {
	*outline.Code
	Name       string // of a function
	Class      string // the innermost around it
	Marks      []Mark
	First      int // with its marks
	Head       int // after its marks
	Parameters int // a function's "("
	Body, Last int // Body is "{", "=", "=>" or ";"
}

// Mark is an annotation or an attribute.
type Mark struct {
	Name        string // without its package
	First, Last int    // with its arguments
}

// Before reports whether one of the words comes before a function's parameters.
func (m *Member) Before(words ...string) bool { return m.Find(m.Head, m.Parameters, words...) >= 0 }

// Within reports whether these tokens follow each other somewhere from first to last.
func (m *Member) Within(first, last int, texts ...string) bool {
	for i := first; i <= last; i++ {
		if m.Reads(i, texts...) {
			return true
		}
	}
	return false
}

// NameIfMarked returns a function's name if the name of one of its marks matches a glob, or else "".
func (m *Member) NameIfMarked(glob string) string {
	if slices.ContainsFunc(m.Marks, func(mark Mark) bool { return doublestar.MatchUnvalidated(glob, mark.Name) }) {
		return m.Name
	}
	return ""
}

type reader struct {
	*Language
	*outline.Code
	out *sdk.Outline
}

// Outline returns nil for a text that does not scan.
func (l *Language) Outline(text string) *sdk.Outline {
	code := outline.Scan(text, &l.Syntax)
	if code == nil {
		return nil
	}
	r := reader{l, code, code.Outline()}
	r.block(0, len(code.Tokens), nil)
	return r.out
}

func (r reader) block(i, end int, classes []string) {
	for i < end {
		if r.At(i).Kind == outline.Other { // a directive
			i++
			continue
		}
		m := r.member(i, end)
		if len(classes) > 0 {
			m.Class = classes[len(classes)-1]
		}
		r.add(m, classes)
		i = m.Last + 1
	}
}

// member reads the declaration that starts at i.
func (r reader) member(i, end int) *Member {
	m := &Member{Code: r.Code, First: i, Parameters: -1}
	m.Marks, m.Head = r.marks(i, end)
	at := min(m.Head, end-1)
	for ; at < end-1 && !r.At(at).Is("{", "=", "=>", ";"); at = min(r.Next(at), end-1) {
		if m.Parameters < 0 && r.At(at).Is("(") {
			r.nameFunction(m, at)
		}
		if r.endsLine(r.At(at).Match, m.Head) {
			at = r.At(at).Match
			break
		}
	}
	m.Body, m.Last = at, max(at, r.At(at).Match)
	if r.At(at).Is("=", "=>") {
		m.Last = r.expressionEnd(m, end)
	}
	return m
}

// nameFunction takes the parentheses for parameters if a name comes before them.
func (r reader) nameFunction(m *Member, open int) {
	name := open - 1
	if r.At(name).Is(">") {
		for name > m.Head && r.Angled(name) != open-1 && open-name < 40 {
			name--
		}
		name--
	}
	token := r.At(name)
	isModifier := token.Is("public", "private", "protected", "internal", "static", "async", "override", "virtual", "__attribute__")
	if name >= m.Head && !isModifier && (token.Kind == outline.Word || strings.HasPrefix(token.Text, "`")) {
		m.Name, m.Parameters = strings.Trim(token.Text, "`"), open
	}
}

// endsLine reports whether a declaration with no semicolon ends at this token.
func (r reader) endsLine(i, head int) bool {
	next := r.At(i + 1)
	goesOn := r.At(i).Is(":", ",") || next.Is(":", ",", "{", "=", "where")
	return r.Newlines && i >= head && next.First && !goesOn
}

func (r reader) expressionEnd(m *Member, end int) int {
	for i := m.Body + 1; i < end; i = r.Next(i) {
		if r.At(i).Is(";") {
			return i
		}
		if token := r.At(i); r.Newlines && token.First && token.Column <= r.At(m.First).Column {
			return i - 1
		}
	}
	return end - 1
}

// marks reads "@Name(...)", "[Name(...), Name]" and "#[Name]", and returns the token after them.
func (r reader) marks(i, end int) ([]Mark, int) {
	var marks []Mark
	for i < end {
		switch {
		case r.At(i).Is("@") && !r.At(i+1).Is("interface"):
			mark := r.mark(i + 1)
			mark.First = i
			marks, i = append(marks, mark), mark.Last+1
		case r.Reads(i, "#", "["):
			i++
		case r.At(i).Is("["):
			for at := i + 1; at < r.At(i).Match; at = marks[len(marks)-1].Last + 2 {
				marks = append(marks, r.mark(at))
			}
			i = r.Next(i)
		default:
			return marks, i
		}
	}
	return marks, end
}

func (r reader) mark(i int) Mark {
	mark := Mark{First: i}
	if r.At(i).Is(`\`) {
		i++
	}
	for r.At(i+1).Is(".", `\`, ":") && r.At(i+2).Kind == outline.Word {
		i += 2
	}
	mark.Name, mark.Last = r.At(i).Text, i
	if r.At(i + 1).Is("(") {
		mark.Last = r.At(i + 1).Match
	}
	return mark
}

func (r reader) add(m *Member, classes []string) {
	keyword := r.Find(m.Head, m.Body, "class", "interface", "enum", "record", "struct", "trait", "object", "namespace", "extern")
	hasBlock := r.At(m.Body).Is("{")
	hasExpression := r.At(m.Body).Is("=>") || r.Newlines && r.At(m.Body).Is("=")
	switch {
	case hasBlock && r.declaresType(m, keyword):
		r.addMarks(m)
		if name := r.At(keyword + 1); name.Kind == outline.Word && !r.At(keyword).Is("namespace") {
			classes = append(slices.Clip(classes), name.Text)
		}
		r.block(m.Body+1, m.Last, classes)
	case len(classes) == 0 && r.At(m.Head).Is(r.Imports...) && !r.At(m.Head+1).Is("(", "var"):
		r.out.Imports = append(r.out.Imports, r.Span(m.First, m.Last))
	case m.Parameters >= 0 && (hasBlock || hasExpression) && !slices.Contains(statements, m.Name):
		r.addFunction(m, classes)
	}
}

// declaresType tells "record Cart(int n)" from C's "struct cart *open(void)" and Java's "void record(int n)".
func (r reader) declaresType(m *Member, keyword int) bool {
	if keyword < 0 || m.Parameters < 0 {
		return keyword >= 0
	}
	if r.At(keyword).Is("record") {
		return keyword < m.Parameters-1
	}
	hasConstructor := r.At(keyword).Is("class", "object") && keyword < m.Parameters-1 && !r.At(m.Head).Is("template")
	return hasConstructor || r.Newlines && r.At(keyword).Is("enum")
}

// statements start the top-level code of a script, which looks like a function.
var statements = []string{"if", "elseif", "for", "foreach", "while", "switch", "catch", "using", "declare", "function", "constructor"}

func (r reader) addFunction(m *Member, classes []string) {
	whole := r.Span(m.First, m.Last)
	if name := r.Test(m); name != "" {
		r.out.Tests = append(r.out.Tests, sdk.TestDefinition{Name: name, Group: strings.Join(classes, " "), Span: whole})
		r.addMarks(m)
		r.addCalls(m)
		return
	}
	f := sdk.Function{Name: strings.Join(append(slices.Clip(classes), m.Name), "."), Span: whole, Body: r.Span(m.Body, m.Last)}
	if zero, ok := r.Zero(m); ok && zero == "" {
		f.Empty = "{}"
	} else if ok {
		f.Empty, f.Returns = "{ return "+zero+"; }", zero
	}
	r.out.Functions = append(r.out.Functions, f)
}

func (r reader) addMarks(m *Member) {
	for _, mark := range m.Marks {
		if r.Mark != nil {
			r.addSkip(r.Mark(m, mark), r.Span(mark.First, mark.Last), m)
		}
	}
}

// addCalls takes a skip to be conditional unless it is a statement of the test's own that nothing can pass by.
func (r reader) addCalls(m *Member) {
	branched, mayReturn := false, false
	for i := m.Body; i < m.Last; i++ {
		token := r.At(i)
		if token.Parent == m.Body && token.Is(";", "}") {
			branched = false
		}
		branched = branched || token.Is("if", "else", "?", "&&", "||")
		mayReturn = mayReturn || token.Is("return")
		if !r.At(i + 1).Is("(") {
			continue
		}
		owner := r.At(i-2).Text + "."
		skipping := cmp.Or(r.Calls[token.Text+"("+r.At(i+2).Text], r.Calls[owner+token.Text], r.Calls[token.Text], r.Calls[owner])
		if skipping == Always && (branched || mayReturn || token.Parent != m.Body) {
			skipping = Sometimes
		}
		r.addSkip(skipping, r.Span(i, r.At(i+1).Match), m)
	}
}

func (r reader) addSkip(skipping Skipping, mark sdk.Span, over *Member) {
	if skipping != Runs {
		r.out.Skips = append(r.out.Skips, sdk.Skip{Span: mark, Over: r.Span(over.First, over.Last), Conditional: skipping == Sometimes})
	}
}

// Directive reads a preprocessor's line, with those that continue it, as one token.
func Directive(s *outline.Scanner, at int) (outline.Kind, int) {
	if s.Text[at] != '#' {
		return outline.None, 0
	}
	for line := range strings.Lines(s.Text[at:]) {
		content := strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(content, `\`) {
			return outline.Other, at + len(content)
		}
		at += len(line)
	}
	return outline.Other, at
}
