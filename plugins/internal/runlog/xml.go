package runlog

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
)

// Element is an XML element with all that it holds. A nil one is empty, so that
// calls can be chained.
type Element struct {
	Name     string
	Children []*Element
	Content  []byte // the start of its own text, as it is written
	Comments []string
	IsClosed bool // only in a malformed document may it not be
	attrs    []xml.Attr
}

// Lookup returns an attribute's value, and whether there is one.
func (e *Element) Lookup(name string) (value string, found bool) {
	for i := 0; e != nil && i < len(e.attrs); i++ {
		if e.attrs[i].Name.Local == name {
			return e.attrs[i].Value, true
		}
	}
	return "", false
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Int returns an attribute's value as a count, or 0.
func (e *Element) Int(name string) int { return Int(e.Attr(name)) }

// Text returns the start of the element's own text.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(string(e.Content), "\r", ""))
}

// Child follows the first child of each name in turn. It returns nil if one is missing.
func (e *Element) Child(names ...string) *Element {
	if len(names) == 0 {
		return e
	}
	for child := range e.All(names[0]) {
		return child.Child(names[1:]...)
	}
	return nil
}

// All yields the children of that name, or all of them if it is "".
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := 0; e != nil && i < len(e.Children); i++ {
			if child := e.Children[i]; (name == "" || child.Name == name) && !yield(child) {
				return
			}
		}
	}
}

// ErrMalformed is wrapped by the error for XML that is cut off or not well formed.
var ErrMalformed = errors.New("cut off or malformed")

// Documents decodes the XML documents in a log whose root has one of the names.
// On an error it also returns what there is of them.
func Documents(text string, roots ...string) ([]*Element, error) {
	var log Element
	for start := rootAt(text, roots); start >= 0; start = rootAt(text, roots) {
		if text = text[start:]; log.Children == nil {
			text = withoutControls(text)
		}
		decoder := xml.NewDecoder(strings.NewReader(text))
		if err := log.decodeChild(decoder); err != nil {
			return log.Children, err
		}
		if text = text[decoder.InputOffset():]; isStub(text, roots) {
			return log.Children, fmt.Errorf("%w: one ends before its first element", ErrMalformed)
		}
	}
	return log.Children, nil
}

// isStub reports whether the text is a declaration, and at most the start of a root's name.
func isStub(text string, roots []string) bool {
	declaration, isXML := strings.CutPrefix(strings.TrimLeft(text, " \t\n"), "<?xml")
	if !isXML {
		return false
	}
	_, rest, _ := strings.Cut(declaration, "?>")
	return strings.HasPrefix("<"+roots[0], strings.TrimLeft(rest, " \t\n"))
}

// rootAt finds a tag with one of the names that starts the text or a line, or follows another tag: an indented one
// after plain text was printed by some test. Starting there leaves out the declaration, whose encoding no longer
// holds: the host has decoded the text.
func rootAt(text string, names []string) int {
	tags := strings.Fields("<" + strings.Join(names, " <"))
	for at := 0; ; at++ {
		i := Index(text[at:], tags...)
		if i < 0 {
			return -1
		}
		at += i
		before := strings.TrimRight(text[:at], " \t\n")
		mayStart := before == "" || strings.HasSuffix(before, ">") || text[at-1] == '\n'
		if mayStart && slices.Contains(tags, tagStart().FindString(text[at:min(len(text), at+32)])) {
			return at
		}
	}
}

var tagStart = scan.Regexp(`^<[^\s/>]*`)

// decodeChild reads one element.
func (e *Element) decodeChild(decoder *xml.Decoder) error {
	const maxText = 1 << 16
	decoder.Entity = xml.HTMLEntity
	for open := []*Element{e}; ; {
		token, err := decoder.RawToken() // which spares the work on namespaces
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrMalformed, err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if len(open) > MaxDepth {
				return errTooDeep
			}
			child := &Element{Name: token.Name.Local, attrs: token.Attr}
			if open = append(open, child); !isOutput(child) {
				parent.Children = append(parent.Children, child)
			}
		case xml.EndElement:
			if parent.IsClosed = token.Name.Local == parent.Name; !parent.IsClosed {
				line, _ := decoder.InputPos()
				return fmt.Errorf("%w: on line %d, <%s> is closed by </%s>", ErrMalformed, line, parent.Name, token.Name.Local)
			}
			if open = open[:len(open)-1]; len(open) == 1 {
				return nil
			}
		case xml.CharData:
			if len(parent.Children) == 0 && len(parent.Content) < maxText && !isOutput(parent) {
				parent.Content = append(parent.Content, token...)
			}
		case xml.Comment:
			parent.Comments = append(parent.Comments, strings.TrimSpace(string(token)))
		}
	}
}

// isOutput spots what JUnit's tests printed. It is most of a large report, and is not kept.
func isOutput(e *Element) bool { return e.Name == "system-out" || e.Name == "system-err" }

var controlReference = scan.Regexp(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcefBCEF]|1[[:xdigit:]]));`)

// withoutControls removes control characters and references to them.
// XML forbids both, and reporters write them for colour codes and binary data.
func withoutControls(text string) string {
	for i := range len(text) {
		if text[i] < ' ' && !isSpace(text[i]) { // most reports have none, and are not copied
			text = string(slices.DeleteFunc([]byte(text), func(c byte) bool { return c < ' ' && !isSpace(c) }))
			break
		}
	}
	if !strings.Contains(text, "&#") {
		return text
	}
	return controlReference().ReplaceAllString(text, "")
}

func isSpace(c byte) bool { return c == '\t' || c == '\n' || c == '\r' }

// nextReport matches what may come before a report, and then the name of its root, and the slash if that is empty.
var nextReport = scan.Regexp(`^(?s:\s|<\?.*?\?>|<!--.*?-->)*(?:<(testsuites?|TestRun|test-run|test-results|assemblies)(?:\s[^>]*?)?(/?)>)?`)

// IsReport reports whether the text is XML reports and nothing else. Any
// runner's lines in it are then only quoted.
func IsReport(text string) bool {
	for found, closed := false, strings.HasPrefix(strings.TrimSpace(text), "<"); closed; found = true {
		m := nextReport().FindStringSubmatch(text)
		if text = text[len(m[0]):]; m[1] == "" {
			return found && text == ""
		} else if m[2] == "" {
			_, text, closed = strings.Cut(text, "</"+m[1]+">")
		}
	}
	return false
}
