package runlog

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
)

// Element is an XML element with all that it holds. A nil one is empty, so that
// calls can be chained.
type Element struct {
	Name     string
	Children []*Element
	attrs    []xml.Attr
	text     []byte
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// Int returns an attribute's value as a count, or 0.
func (e *Element) Int(name string) int {
	n, _, _ := Number(strings.TrimSpace(e.Attr(name)))
	return n
}

// Text returns the start of the element's own text.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(string(e.text), "\r", ""))
}

// Child returns the first child of that name, or nil.
func (e *Element) Child(name string) *Element {
	for child := range e.All(name) {
		return child
	}
	return nil
}

// All yields the children of that name, or all of them if it is "".
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if (name == "" || child.Name == name) && !yield(child) {
				return
			}
		}
	}
}

// ErrMalformed is wrapped by the error for XML that is cut off or not well formed.
var ErrMalformed = errors.New("cut off or malformed")

// Documents decodes the XML documents in a log whose root has one of the names.
// On an error it also returns those that came before.
func Documents(text string, roots ...string) ([]*Element, error) {
	var documents []*Element
	for {
		start := RootAt(text, roots...)
		if start < 0 {
			return documents, nil
		}
		source := NewXML(text[start:])
		root, err := source.element()
		if err != nil {
			return documents, err
		}
		documents, text = append(documents, root), text[start+source.Offset():]
	}
}

// RootAt finds a tag with one of the names that starts the text or a line, or
// follows another tag. Starting there leaves out the declaration, whose encoding
// no longer holds: the host has decoded the text.
func RootAt(text string, names ...string) int {
	tags := make([]string, len(names))
	for i, name := range names {
		tags[i] = "<" + name
	}
	for at := 0; ; at++ {
		i := Index(text[at:], tags...)
		if i < 0 {
			return -1
		}
		if at += i; mayStartDocument(text[:at]) && opensTag(text[at:], tags) {
			return at
		}
	}
}

// mayStartDocument leaves out an indented tag after plain text, which some test printed.
func mayStartDocument(before string) bool {
	trimmed := strings.TrimRight(before, " \t\n")
	return trimmed == "" || strings.HasSuffix(trimmed, ">") || strings.HasSuffix(before, "\n")
}

func opensTag(text string, tags []string) bool {
	for _, tag := range tags {
		if rest, ok := strings.CutPrefix(text, tag); ok && (rest == "" || strings.IndexByte(" \t\n/>", rest[0]) >= 0) {
			return true
		}
	}
	return false
}

// XML decodes a text as reporters really write it.
type XML struct {
	decoder *xml.Decoder
	source  lenient
}

// NewXML starts at the text's first byte.
func NewXML(text string) *XML {
	x := &XML{source: lenient{text: text}}
	x.decoder = xml.NewDecoder(&x.source)
	x.decoder.Entity = xml.HTMLEntity
	return x
}

// Offset is how much of the text has been read.
func (x *XML) Offset() int { return x.source.at }

// Token returns the next token. The end of the text is an error: callers stop at the root's end.
func (x *XML) Token() (xml.Token, error) {
	token, err := x.decoder.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, malformed{err}
	}
	return token, nil
}

type malformed struct{ cause error }

func (m malformed) Error() string { return ErrMalformed.Error() + ": " + m.cause.Error() }
func (m malformed) Unwrap() error { return ErrMalformed }

func (x *XML) element() (*Element, error) {
	const maxText = 1 << 16
	open := []*Element{{}} // the first holds the root
	for {
		token, err := x.Token()
		if err != nil {
			return nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > MaxDepth {
				return nil, TooDeep()
			}
			child := &Element{Name: token.Name.Local, attrs: token.Attr}
			parent.Children, open = append(parent.Children, child), append(open, child)
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return parent, nil
			}
		case xml.CharData:
			if len(parent.Children) == 0 && len(parent.text) < maxText {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

// lenient reads a text without its control characters and references to them.
// XML forbids both, and reporters write them for colour codes and binary data.
type lenient struct {
	text string
	at   int
}

func (l *lenient) ReadByte() (byte, error) {
	for l.at < len(l.text) {
		c := l.text[l.at]
		if c == '&' {
			if n := controlReference(l.text[l.at:]); n > 0 {
				l.at += n
				continue
			}
		}
		if l.at++; !isControl(uint64(c)) {
			return c, nil
		}
	}
	return 0, io.EOF
}

// Read is never called: the decoder prefers ReadByte.
func (l *lenient) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func isControl(c uint64) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }

// controlReference returns the length of the "&#27;" or "&#x1b;" that starts the text, or 0.
func controlReference(text string) int {
	reference, _, closed := strings.Cut(text[:min(len(text), len("&#x001b;"))], ";")
	digits, numeric := strings.CutPrefix(reference, "&#")
	if !closed || !numeric {
		return 0
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if c, err := strconv.ParseUint(digits, base, 32); err == nil && isControl(c) {
		return len(reference) + 1
	}
	return 0
}

// IsReport reports whether the text is XML reports and nothing else. Any
// runner's lines in it are then only quoted.
func IsReport(text string) bool {
	found := false
	for {
		text = strings.TrimLeft(text, " \t\n")
		var closed bool
		switch {
		case text == "":
			return found
		case strings.HasPrefix(text, "<?"):
			_, text, closed = strings.Cut(text, "?>")
		case strings.HasPrefix(text, "<!--"):
			_, text, closed = strings.Cut(text, "-->")
		default:
			text, closed = skipReport(text)
			found = true
		}
		if !closed {
			return false
		}
	}
}

// skipReport returns what follows the report that starts the text.
func skipReport(text string) (rest string, ok bool) {
	for _, root := range [...]string{"testsuites", "testsuite", "TestRun", "test-run", "test-results", "assemblies"} {
		if !opensTag(text, []string{"<" + root}) {
			continue
		}
		if tag, after, _ := strings.Cut(text, ">"); strings.HasSuffix(tag, "/") {
			return after, true
		}
		_, rest, ok = strings.Cut(text, "</"+root+">")
		return rest, ok
	}
	return "", false
}
