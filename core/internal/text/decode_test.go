package text

import (
	"errors"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, in := range []string{
		"é 1\nb", "\xef\xbb\xbfé 1\r\nb", "\xe9\xa01\rb", "\x1b[1;31mé\x1b[0m\u00a01\n\x1b]8;;x\ab",
		"\xff\xfe\xe9\x00 \x001\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00 \x001\x00\n\x00b",
	} {
		if got, err := Decode([]byte(in)); err != nil || got != "é 1\nb" {
			t.Errorf("Decode(%q) = %q, %v", in, got, err)
		}
	}
	if _, err := Decode([]byte("\x7fELF\x02\x01\x00\x00")); !errors.Is(err, ErrBinary) {
		t.Errorf("got %v, want ErrBinary", err)
	}
}
