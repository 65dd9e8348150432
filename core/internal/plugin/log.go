package plugin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/go-hclog"
)

// longestLine bounds what is kept of one line of a plugin's output.
const longestLine = 16 << 10

// lineWriter calls each for every line that is not blank.
type lineWriter struct {
	each func(line string)
	line []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		w.line = append(w.line, part[:min(len(part), longestLine-len(w.line))]...)
		if part[len(part)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if line := strings.TrimRight(string(w.line), " \t\r\n"); line != "" {
		w.each(line)
	}
	w.line = w.line[:0]
}

// logLine passes a line of the plugin's output to the user's log.
func (p *process) logLine(line string) {
	level, message, fields := parseLogLine(line)
	p.log.Log(level, printable(message), fields...)
}

// parseLogLine reads the JSON of hclog and slog, and text that has a level such
// as WARN or [WARN] among its first words. Any other line is for debugging.
func parseLogLine(line string) (level hclog.Level, message string, fields []any) {
	var entry map[string]any
	if line[0] == '{' && json.Unmarshal([]byte(line), &entry) == nil {
		level = hclog.Debug
		for _, key := range slices.Sorted(maps.Keys(entry)) {
			switch value := fmt.Sprint(entry[key]); key {
			case "@level", "level":
				level, _ = levelNamed(strings.ToUpper(value))
			case "@message", "msg":
				message = value
			case "@timestamp", "time":
			default:
				fields = append(fields, printable(key), printable(value))
			}
		}
		return level, message, fields
	}
	rest := line
	for range 3 { // a date and a time may come first
		word, after, _ := strings.Cut(rest, " ")
		if level, ok := levelNamed(strings.Trim(strings.TrimPrefix(word, "level="), "[]:")); ok {
			return level, strings.TrimSpace(after), nil
		}
		if !strings.ContainsAny(word, "0123456789") {
			break
		}
		rest = after
	}
	return hclog.Debug, line, nil
}

func levelNamed(word string) (hclog.Level, bool) {
	switch word {
	case "TRACE", "DEBUG", "INFO", "WARN", "ERROR":
		return hclog.LevelFromString(word), true
	case "WARNING":
		return hclog.Warn, true
	}
	return hclog.Debug, false
}

// lastWords picks the line of stderr that best says why a process died: Go's
// panic line, else the last exception, else the last line outside a stack trace.
type lastWords struct {
	text string
	rank int
}

func (w *lastWords) note(line string) {
	const plain, exception, goPanic = 0, 1, 2
	rank := plain
	switch name, _, _ := strings.Cut(line, ":"); {
	case w.rank == goPanic || line[0] == ' ' || line[0] == '\t':
		return
	case name == "panic" || name == "fatal error":
		rank = goPanic
	case strings.HasSuffix(name, "Error") || strings.HasPrefix(name, "Error") || strings.HasSuffix(name, "Exception"):
		rank = exception
	}
	if rank >= w.rank {
		_, message, fields := parseLogLine(line)
		w.text, w.rank = strings.TrimSpace(fmt.Sprintln(append([]any{message}, fields...)...)), rank
	}
}

// brief makes a plugin's words fit for one line of an error.
func brief(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	const longest = 300
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return printable(text)
}

// printable replaces what could steer a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
