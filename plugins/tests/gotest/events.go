package gotest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

var resultActions = []string{sdk.Failed: "fail", sdk.Passed: "pass", sdk.Skipped: "skip"}

// stream follows "go test -json", in which packages interleave.
type stream struct {
	*tally
	packs    map[string]*pack
	building string // the package under whose "# name" heading we are
	broken   string // the latest package with a build-fail event
}

func (t *tally) readEvents(text string) {
	s := &stream{tally: t, packs: map[string]*pack{}}
	for _, line := range runlog.Lines(text) {
		s.line(line)
	}
	for _, name := range slices.Sorted(maps.Keys(s.packs)) {
		t.close(s.packs[name], name, "")
	}
	if s.broken != "" && len(t.Errors) == 0 {
		t.unbuilt(s.broken)
	}
	clear(t.compilers)
}

func (s *stream) line(line string) {
	action := ""
	if strings.HasPrefix(line, "{") {
		action = field(line, `"Action"`)
	}
	switch action {
	case "":
		s.textLine(line)
		return
	case "build-output":
		s.compile(field(line, `"ImportPath"`), strings.TrimSuffix(field(line, `"Output"`), "\n"))
	case "build-fail":
		s.broken, _, _ = strings.Cut(field(line, `"ImportPath"`), " ")
	case "start", "run", "output", "pass", "fail", "skip":
		s.event(action, line)
	}
	s.building = ""
}

// textLine reads a line that is no event: a compiler's before Go 1.24, or an event that was cut.
func (s *stream) textLine(line string) {
	if heading, ok := strings.CutPrefix(line, "# "); ok {
		s.building = heading
	} else if s.building != "" && !strings.HasPrefix(line, "FAIL") {
		s.compile(s.building, line)
	}
	const opening = `{"Time":"`
	opensEvent := len(line) > 1 && strings.HasPrefix(opening, line[:min(len(line), len(opening))])
	if s.seen && opensEvent && !strings.HasSuffix(line, "}") {
		s.cut = true
	}
}

func (s *stream) event(action, line string) {
	name, testName := field(line, `"Package"`), field(line, `"Test"`)
	if name == "" && testName == "" && !s.seen { // some other program's JSON
		return
	}
	s.seen = true
	if !strings.HasSuffix(strings.TrimSpace(line), "}") {
		s.cut = true
		return
	}
	p := s.packs[name]
	if p != nil && action == "start" {
		s.close(p, name, "")
		p = nil
	}
	if p == nil {
		p = newPack()
		p.verbose, s.packs[name] = true, p
	}
	switch {
	case action == "start":
	case action == "run":
		p.start(testName)
	case action == "output":
		s.eventOutput(p, testName, strings.TrimSuffix(field(line, `"Output"`), "\n"))
	case testName != "":
		p.finish(testName, sdk.Status(slices.Index(resultActions, action)))
	default:
		s.closeEvent(p, name, line, action)
		delete(s.packs, name)
	}
}

func (t *tally) closeEvent(p *pack, name, line, action string) {
	t.reported[name] = action != "fail"
	t.Took(strings.TrimRight(runlog.Between(line, `"Elapsed":`, ","), "} ") + "s")
	switch cause := field(line, `"FailedBuild"`); {
	case cause != "":
		t.compile(cause, "")
		t.unbuilt(name)
	case p.unbuilt:
		t.unbuilt(name)
	case action == "fail":
		t.close(p, name, "FAIL")
	default:
		t.close(p, name, "ok")
	}
}

// eventOutput records a line of output. With -v, a marker that follows output on
// the same line gets no event, and nor may the results after it.
func (t *tally) eventOutput(p *pack, testName, line string) {
	if scan.Starts(line, "=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ") {
		return
	}
	current := p.running[testName]
	if current == nil {
		current = p.done[testName]
	}
	if i := markerAt(line, true); i > 0 {
		name, starts := strings.CutPrefix(line[i:], "=== RUN   ")
		if root, _, _ := strings.Cut(name, "/"); starts && p.running[root] != nil && p.running[name] == nil {
			p.start(name).guessed = true
			line = line[:i]
		}
	}
	if before, name, status, ok := resultLine(line); ok && (name == testName || p.running[name] != nil) {
		if open := p.running[name]; open != nil {
			open.printed = new(status)
		}
		line = strings.TrimRight(before, " ")
	}
	if result, ok := packageLine(line); ok && testName == "" {
		if p.started > 0 {
			t.cover(line)
		}
		p.unbuilt = p.unbuilt || result.unbuilt
	} else if line != "" {
		p.print(current, line)
	}
}

// field returns the string under a quoted key of a flat JSON object. Quotes in
// values are escaped, so the key cannot be mistaken. This is several times
// faster than decoding each event.
func field(object, key string) string {
	for {
		// The letter after the quote is far rarer than the quote.
		i := strings.Index(object, key[1:])
		if i < 1 {
			return ""
		}
		quoted := object[i-1] == '"'
		if object = strings.TrimLeft(object[i+len(key)-1:], " "); quoted && strings.HasPrefix(object, ":") {
			break
		}
	}
	object = strings.TrimLeft(object[1:], " ")
	if !strings.HasPrefix(object, `"`) {
		return ""
	}
	escapes := 0
	for i := 1; i < len(object); i++ {
		switch object[i] {
		case '\\':
			escapes++
			i++
		case '"':
			if escapes == 0 {
				return object[1:i]
			}
			if escapes == 1 && object[i-2:i] == `\n` {
				return object[1 : i-2] // callers drop the line end
			}
			var value string
			if json.Unmarshal([]byte(object[:i+1]), &value) != nil {
				return ""
			}
			return value
		}
	}
	return ""
}
