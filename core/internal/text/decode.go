package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary is returned for input that is not text.
var ErrBinary = errors.New("the input is binary, not text: give UTF-8, Windows-1252, or UTF-16 with a byte order mark")

const escape = 0x1b

// Decode turns bytes into clean UTF-8: "\n" line ends, plain spaces, and no
// byte order mark, colour codes or other control characters but tabs. A byte
// that is not UTF-8 is read as Windows-1252.
func Decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("the input does not match its byte order mark: %w", err)
	}
	if isBinary(data) {
		return "", ErrBinary
	}
	var out strings.Builder
	out.Grow(len(data))
	for len(data) > 0 {
		n := plainLength(data)
		out.Write(data[:n])
		if data = data[n:]; len(data) > 0 {
			data = data[decodeSpecial(&out, data):]
		}
	}
	return out.String(), nil
}

// plainLength measures the printable ASCII, line breaks and tabs that data starts with.
func plainLength(data []byte) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for n < len(data) {
		// Eight bytes at a time while all are from space to tilde.
		if len(data)-n >= 8 {
			if word := binary.LittleEndian.Uint64(data[n:]); ((word-' '*ones)|(word+ones)|word)&highs == 0 {
				n += 8
				continue
			}
		}
		if c := data[n]; c-' ' >= 0x7f-' ' && c != '\n' && c != '\t' {
			break
		}
		n++
	}
	return n
}

// decodeSpecial writes the clean form of what data starts with, which is not
// plain ASCII, and returns how many bytes that took.
func decodeSpecial(out *strings.Builder, data []byte) int {
	r, size := utf8.DecodeRune(data)
	if r == utf8.RuneError && size == 1 {
		r = charmap.Windows1252.DecodeByte(data[0])
	}
	switch {
	case r == escape:
		return escapeLength(data)
	case r == '\r':
		size = len(data) - len(bytes.TrimLeft(data, "\r"))
		if size == len(data) || data[size] != '\n' {
			out.WriteString(strings.Repeat("\n", size))
		}
	case isSpace(r):
		out.WriteByte(' ')
	case r < 0xa0 || r == 0xfeff || r == 0x200b || r == 0x2060:
	default:
		out.WriteRune(r)
	}
	return size
}

// isSpace knows the spaces that only look different, or do not break.
func isSpace(r rune) bool {
	return strings.ContainsRune("\u00a0\u202f\u3000", r) || (r >= 0x2000 && r <= 0x200a)
}

// escapeLength measures the terminal sequence at the start of data. One that is
// not closed ends with its line, so that it cannot hide the rest of the input.
// charmbracelet/x/ansi can do this, but the width tables that it builds at every start take longer than a whole read.
func escapeLength(data []byte) int {
	if len(data) < 2 || data[1] < ' ' || data[1] > '~' {
		return 1
	}
	i, parameters := 1, byte('/')
	switch data[1] {
	case ']':
		for i = 2; i < len(data) && data[i] != '\n' && data[i] != escape; i++ {
			if data[i] == '\a' {
				return i + 1
			}
		}
		return i
	case '[':
		i, parameters = 2, '?'
	}
	for i < len(data) && data[i] >= ' ' && data[i] <= parameters {
		i++
	}
	if i < len(data) && data[i] >= '0' && data[i] <= '~' {
		i++
	}
	return i
}

// isBinary allows a few control bytes, since tests do print them into logs.
func isBinary(data []byte) bool {
	head := data[:min(len(data), 8192)]
	controls := 0
	for _, c := range head {
		if c < '\a' || (c > '\r' && c < ' ' && c != escape) {
			controls++
		}
	}
	return controls*50 > len(head)
}
