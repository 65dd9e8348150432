// Package secret masks the values of secret-looking variables, and credentials in URLs.
//
// Mask what was read from a command's output, and not the output itself. Then a
// mask cannot change a count or a decision, the escapes of a results file
// are undone, and the cost does not grow with the log.
package secret

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Lengths in bytes.
const (
	shortest    = 8 // of a secret, and of the windows by which one is found
	half        = shortest / 2
	randomPiece = 12 // a piece of a secret this long is masked if it has a digit
	longPiece   = 20 // and one this long in any case
)

// Masker knows the secrets of one environment. It is safe for concurrent use.
type Masker struct {
	forms   []form
	windows map[uint64][]window
	maybe   [1 << 16]bool   // by slot: spares nearly every byte of a text the look-up in windows
	halves  map[string]bool // of each window: a secret that has a gap has one of them beside it
}

// form is one way in which a variable's secret may be written.
type form struct{ variable, text string }

// window is where some eight bytes are in a form.
type window struct{ form, at int }

// span is a part of a text to mask. variable is "" if it is not known.
type span struct {
	start, end int
	variable   string
}

// Own returns the Masker of this process's environment, which its commands inherit.
var Own = sync.OnceValue(func() *Masker { return New(os.Environ()) })

// New takes variables as NAME=value.
func New(environment []string) *Masker {
	m := &Masker{windows: map[uint64][]window{}, halves: map[string]bool{}}
	for _, variable := range slices.Sorted(slices.Values(environment)) {
		name, value, _ := strings.Cut(variable, "=")
		for _, secret := range secretsOf(name, value) {
			for _, text := range formsOf(secret) {
				m.add(form{name, text})
			}
		}
	}
	return m
}

// formsOf returns each line of a secret as it is, and as JSON, repr, XML and URLs escape it.
// Other escapes leave pieces, which are found too.
func formsOf(secret string) (forms []string) {
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) < shortest {
			continue
		}
		quoted, _ := json.Marshal(line)
		escaped := strings.ReplaceAll(line, `\`, `\\`)
		forms = append(forms, line, string(quoted[1:len(quoted)-1]), html.EscapeString(line), url.QueryEscape(line),
			escaped, strings.ReplaceAll(escaped, `"`, `\"`), strings.ReplaceAll(escaped, `'`, `\'`),
			strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(line))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func (m *Masker) add(f form) {
	for at := 0; at+shortest <= len(f.text); at++ {
		key := keyAt(f.text, at)
		m.windows[key], m.maybe[slot(key)] = append(m.windows[key], window{len(m.forms), at}), true
		m.halves[f.text[at:at+half]], m.halves[f.text[at+half:at+shortest]] = true, true
	}
	m.forms = append(m.forms, f)
}

func keyAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[at : at+shortest]))
}

func slot(key uint64) uint16 { return uint16(key * 0x9e3779b97f4a7c15 >> 48) }

// Text masks secrets, whole or in pieces.
func (m *Masker) Text(text string) string {
	pieces := m.find(text, func(piece, whole string) bool { return piece == whole || len(piece) >= longPiece || looksRandom(piece) })
	return mask(text, slices.Concat(pieces, m.around(text, "..."), m.around(text, "…"), m.around(text, "\n"), credentials(text), assignments(text)))
}

// Name masks only whole secrets of the environment that look random. Runs are compared by
// their tests' names, so test_password_reset must keep its name when a password is "test_password".
func (m *Masker) Name(name string) string {
	return mask(name, m.find(name, func(piece, whole string) bool { return piece == whole && looksRandom(piece) }))
}

func looksRandom(text string) bool { return len(text) >= randomPiece && hasDigit(text) }

// Fields applies Text to each exported string that can be reached from a pointer or a slice.
// A named type, such as a status, is left alone.
func (m *Masker) Fields(value any) { m.walk(reflect.ValueOf(value)) }

func (m *Masker) walk(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		m.walk(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			m.walk(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			m.walk(v.Field(i))
		}
	case v.CanSet() && v.Type() == reflect.TypeFor[string]():
		v.SetString(m.Text(v.String()))
	}
}

// find returns the stretches that text shares with a form, if they tell enough of it.
func (m *Masker) find(text string, tells func(piece, whole string) bool) (found []span) {
	for i := 0; len(m.forms) > 0 && i+shortest <= len(text); i++ {
		key := keyAt(text, i)
		if !m.maybe[slot(key)] {
			continue
		}
		for _, w := range m.windows[key] {
			f := m.forms[w.form]
			if i > 0 && w.at > 0 && text[i-1] == f.text[w.at-1] {
				continue // it was seen from its start
			}
			n := shortest
			for i+n < len(text) && w.at+n < len(f.text) && text[i+n] == f.text[w.at+n] {
				n++
			}
			if tells(text[i:i+n], f.text) {
				found = append(found, span{i, i + n, f.variable})
			}
		}
	}
	return found
}

// around finds the start and the end of a secret on either side of a gap. At an ellipsis
// its middle may be missing, as in "made-up-01...6789", but not at a line break.
func (m *Masker) around(text, gap string) (found []span) {
	for at := 0; len(m.forms) > 0; {
		i := strings.Index(text[at:], gap)
		if i < 0 {
			break
		}
		before, after := strings.TrimRight(text[:at+i], " \n"), strings.TrimLeft(text[at+i:], gap+" \t\n")
		at = len(text) - len(after)
		if !m.halves[before[max(len(before)-half, 0):]] && !m.halves[after[:min(len(after), half)]] {
			continue
		}
		for _, f := range m.forms {
			least, most := shortest, min(len(f.text), longPiece)
			if gap == "\n" {
				least = len(f.text)
			}
			if least > 2*most {
				continue // one side is a long piece
			}
			head, tail := most, most
			for !strings.HasSuffix(before, f.text[:head]) {
				head--
			}
			for head+tail >= least && !strings.HasPrefix(after, f.text[len(f.text)-tail:]) {
				tail--
			}
			if head+tail >= least {
				found = append(found, span{len(before) - head, len(before), f.variable}, span{at, at + tail, f.variable})
			}
		}
	}
	return found
}

// mask replaces the spans. Those that overlap become one.
func mask(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start == s.end {
			continue
		}
		if s.start >= done {
			out.WriteString(text[done:s.start] + strings.TrimSpace("[masked "+s.variable) + "]")
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}
