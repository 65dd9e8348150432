package gotest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// readEvents reads "go test -json", in which packages interleave.
func (t *tally) readEvents(text string) {
	packs := map[string]*pack{}
	unbuilt := map[string]bool{}
	building, broken := "", ""
	for _, line := range runlog.Lines(text) {
		action := ""
		if strings.HasPrefix(line, "{") {
			action = field(line, `"Action"`)
		}
		if action == "" { // before Go 1.24 the compiler's lines are not events
			if heading, ok := strings.CutPrefix(line, "# "); ok {
				building = heading
			} else if building != "" && !strings.HasPrefix(line, "FAIL") {
				t.compile(building, line)
			}
			t.cut = t.cut || t.seen && len(line) > 1 && strings.HasPrefix(`{"Time":"`, line[:min(len(line), len(`{"Time":"`))]) && !strings.HasSuffix(line, "}")
			continue
		}
		building = ""
		switch action {
		case "build-output":
			t.compile(field(line, `"ImportPath"`), strings.TrimSuffix(field(line, `"Output"`), "\n"))
			continue
		case "build-fail":
			broken, _, _ = strings.Cut(field(line, `"ImportPath"`), " ")
			continue
		case "start", "run", "output", "pass", "fail", "skip":
		default:
			continue
		}
		name, testName := field(line, `"Package"`), field(line, `"Test"`)
		if name == "" && testName == "" && !t.seen { // some other program's JSON
			continue
		}
		t.seen = true
		if !strings.HasSuffix(strings.TrimSpace(line), "}") {
			t.cut = true
			continue
		}
		p := packs[name]
		if p != nil && action == "start" {
			t.close(p, name, "")
			p = nil
		}
		if p == nil {
			p = newPack()
			p.verbose, packs[name] = true, p
		}
		switch {
		case action == "start":
		case action == "run":
			p.start(testName)
		case action == "output":
			if t.eventOutput(p, testName, strings.TrimSuffix(field(line, `"Output"`), "\n")) {
				unbuilt[name] = true
			}
		case testName != "":
			p.finish(testName, eventStatus(action))
		default:
			t.closeEvent(p, name, line, action, unbuilt[name])
			delete(packs, name)
			delete(unbuilt, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(packs)) {
		t.close(packs[name], name, "")
	}
	if broken != "" && len(t.Errors) == 0 {
		t.unbuilt(broken)
	}
	clear(t.compilers)
}

func (t *tally) closeEvent(p *pack, name, line, action string, unbuilt bool) {
	t.reported[name] = action != "fail"
	if _, elapsed, ok := strings.Cut(line, `"Elapsed":`); ok {
		d, _ := runlog.Duration(elapsed[:max(0, strings.IndexAny(elapsed, ",}"))] + "s")
		t.Duration += d
	}
	switch cause := field(line, `"FailedBuild"`); {
	case cause != "":
		t.compile(cause, "")
		t.unbuilt(name)
	case unbuilt:
		t.unbuilt(name)
	case action == "fail":
		t.close(p, name, "FAIL")
	default:
		t.close(p, name, "ok")
	}
}

// eventOutput records a line of output, and reports whether it says that the package did not build.
func (t *tally) eventOutput(p *pack, testName, line string) bool {
	if runlog.Starts(line, "=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ") {
		return false
	}
	current := p.running[testName]
	if current == nil {
		current = p.done[testName]
	}
	if before, name, status, ok := resultLine(line); ok && name == testName {
		// With -v, a result that follows output on the same line gets no event.
		if strings.TrimSpace(before) != "" && before[0] != ' ' {
			p.print(current, before)
			p.finish(name, status)
		}
		return false
	}
	if result, ok := packageLine(line); ok && testName == "" {
		if p.started > 0 {
			t.cover(line)
		}
		return result.unbuilt
	}
	if line != "" {
		p.print(current, line)
	}
	return false
}

func eventStatus(action string) sdk.Status {
	switch action {
	case "pass":
		return sdk.Passed
	case "skip":
		return sdk.Skipped
	}
	return sdk.Failed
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
