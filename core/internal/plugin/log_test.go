package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"
)

func TestLastWords(t *testing.T) {
	for stderr, want := range map[string]string{
		"starting\npanic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/a.go:1\n":                      "panic: boom",
		"/a.js:1\n  throw err;\n  ^\n\nError: Cannot find module 'x'\n    at f (a.js)\n}\nNode.js v20\n": "Error: Cannot find module 'x'",
		"Traceback (most recent call last):\n  File \"a.py\"\nKeyError: 'x'\n":                           "KeyError: 'x'",
		"one\n" + `{"@level":"error","@message":"init failed","error":"no room"}`:                        "init failed error no room",
	} {
		var words lastWords
		w := lineWriter{each: words.note}
		for _, b := range []byte(stderr) {
			_, _ = w.Write([]byte{b})
		}
		if w.flush(); words.text != want {
			t.Errorf("got %q, want %q", words.text, want)
		}
	}
}

func FuzzPluginOutput(f *testing.F) {
	for _, seed := range []string{"1|1|unix|s|grpc|", "|", `{"@message":1}`, "[WARNING] \x1b[2J", "time=1 level=INFO msg=x\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		var words lastWords
		w := lineWriter{each: func(line string) {
			words.note(line)
			if _, err := parseHandshake(line); err != nil && strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("%q", err)
			}
		}}
		_, _ = w.Write([]byte(output))
		w.flush()
	})
}

func TestSweep(t *testing.T) {
	base := t.TempDir()
	folders := map[string]struct {
		age   time.Duration
		stays bool
	}{"verdict-plugin-1": {2 * time.Hour, false}, "verdict-plugin-2": {time.Minute, true}, "verdict-plugin-mine": {2 * time.Hour, true}}
	for name, f := range folders {
		path := filepath.Join(base, name)
		if os.Mkdir(path, 0o700) != nil || os.Chtimes(path, time.Time{}, time.Now().Add(-f.age)) != nil {
			t.Fatal("cannot make", path)
		}
	}
	sweep(base)
	for name, f := range folders {
		if _, err := os.Stat(filepath.Join(base, name)); (err == nil) != f.stays {
			t.Errorf("%s: %v", name, err)
		}
	}
}
