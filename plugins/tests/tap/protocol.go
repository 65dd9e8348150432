package tap

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// point is an "ok" or "not ok" line.
type point struct {
	test   sdk.Test
	indent int
	under  level
	start  int    // of the diagnostics after it
	before string // the comments before it
}

type reader struct {
	tree
	text        string
	first, last int // offsets of the protocol's lines; first is -1 until one is seen
	cut         bool
	framed      bool // a version or a plan was seen

	// One stream's state. A log may hold several.
	started        bool
	plan, points   int // at the top level; plan is -1 until it is seen
	failedAtStart  int
	declaredFailed int

	latest     point
	point      *point // the latest, until it is added
	yaml       int    // the indent of the open YAML block, or -1
	comments   int    // where the latest run of comments starts
	commentEnd int
	braces     []point // parents that came before their children, as in "ok 1 - a {"
}

func readTAP(text string) *sdk.Run {
	if !runlog.Has(text, "\nTAP version ", "\n1..", "\nnot ok", "\nok 1 ", "\nok 1\n", "\nBail out!") {
		return nil
	}
	r := &reader{text: text, first: -1, plan: -1, yaml: -1}
	for at, line := range runlog.Lines(text) {
		if r.line(at, line) {
			if r.last = at; r.first < 0 {
				r.first = at
			}
		}
	}
	if r.first < 0 {
		return nil
	}
	// Bare results in another runner's output were printed by a test.
	if after := text[r.last:]; !r.framed && (runlog.Printed(text, r.first, r.last) || r.first == r.last && r.points == 1 && (runlog.RunnerAt(after) >= 0 || runlog.Has(after, "Test Files "))) {
		return nil
	}
	r.endPoint(len(text))
	r.endStream()
	r.Finished = !r.cut && r.yaml < 0
	return runlog.Own(r.done(), text, r.first, r.last)
}

// line reports whether the line is surely TAP.
func (r *reader) line(at int, line string) bool {
	indent, body := runlog.Indent(line)
	if r.yaml >= 0 && (indent >= r.yaml || body == "") {
		if indent == r.yaml && body == "..." {
			r.yaml = -1
		}
		return false
	}
	r.yaml = -1
	switch {
	case body == "":
	case body == "---" && r.point != nil && indent > r.point.indent:
		r.yaml = indent
	case strings.HasPrefix(line, "TAP version "):
		r.endPoint(at)
		r.endStream()
		r.started, r.framed = true, true
		return true
	case strings.HasPrefix(body, "Bail out!"):
		r.Fault(sdk.CutOff, body)
		return true
	case strings.HasPrefix(body, "1.."):
		n, rest, ok := runlog.Number(body[len("1.."):])
		if !ok || rest != "" && !runlog.Starts(rest, " #", "#") {
			return false
		}
		if r.endPoint(at); indent == 0 {
			if r.plan >= 0 {
				r.endStream()
			}
			r.plan, r.started, r.framed = n, true, true
		}
		return r.started
	case body[0] == '#':
		r.comment(at, indent, line)
	case body == "}" && len(r.braces) > 0 && r.braces[len(r.braces)-1].indent == indent:
		r.endPoint(at)
		p := &r.braces[len(r.braces)-1]
		r.braces, p.under = r.braces[:len(r.braces)-1], r.leave(indent)
		p.under.children = true
		r.add(p, "")
	default:
		return r.pointLine(at, indent, body)
	}
	return false
}

func (r *reader) comment(at, indent int, line string) {
	body := strings.TrimSpace(line[indent+1:])
	if name, ok := strings.CutPrefix(body, "Subtest: "); ok {
		r.endPoint(at)
		r.enter(indent, unescape(name))
		return
	}
	if at != r.commentEnd+1 {
		r.comments = at
	}
	r.commentEnd = at + len(line)
	if indent > 0 || !r.started || r.plan < 0 && !strings.HasPrefix(body, "fail ") {
		return
	}
	switch word, value, _ := strings.Cut(body, " "); word {
	case "fail", "cancelled":
		if n, rest, _ := runlog.Number(strings.TrimSpace(value)); rest == "" && r.points > 0 {
			r.declaredFailed += n
		}
	case "duration_ms":
		ms, _ := strconv.ParseFloat(value, 64)
		r.Duration += time.Duration(ms * float64(time.Millisecond))
	}
}

func (r *reader) pointLine(at, indent int, body string) bool {
	rest, failed := strings.CutPrefix(body, "not ")
	rest, ok := strings.CutPrefix(rest, "ok")
	if !ok || rest != "" && rest[0] != ' ' {
		return false
	}
	number, title, numbered := runlog.Number(strings.TrimPrefix(rest, " "))
	switch {
	case numbered && title != "" && title[0] != ' ':
		return false
	case !r.started && (!numbered || number != 1 && !failed || indent > 0 && len(r.levels) == 0):
		return false
	case !numbered && (strings.HasPrefix(rest, "  ") || r.point != nil && r.point.test.Status == sdk.Failed && indent > r.point.indent):
		return false // go test's "ok  	pkg", or a failure's message
	}
	r.endPoint(at)
	if indent == 0 {
		if number == 1 && r.points > 0 && r.plan >= 0 && r.points >= r.plan {
			r.endStream()
		}
		r.points++
	}
	r.started = true
	title, opens := strings.CutSuffix(title, " {")
	p := &r.latest
	*p = point{indent: indent, start: at + indent + len(body), before: r.text[r.comments:max(r.comments, r.commentEnd)]}
	r.comments, r.commentEnd = 0, 0
	name, skipped := cutDirective(title)
	if name == "" {
		name = "test " + strconv.Itoa(number)
	}
	switch p.test.Name = name; {
	case skipped == "todo" || skipped == "skip" && !failed:
		p.test.Status = sdk.Skipped
	case !failed:
		p.test.Status = sdk.Passed
	}
	// A brace that ends a name is not followed by an indented plan or result.
	if next, after := runlog.Indent(strings.TrimPrefix(r.text[p.start:], "\n")); opens && (next <= indent || !runlog.Starts(after, "1..", "ok", "not ok")) {
		p.test.Name, opens = name+" {", false
	}
	if p.under = r.place(indent, &p.test); opens {
		r.enter(indent, name)
		r.braces = append(r.braces, *p)
	} else {
		r.point = p
	}
	return true
}

// cutDirective splits "- name # SKIP why" into the name and "skip", "todo" or "".
func cutDirective(title string) (name, directive string) {
	name = title
	for at := 0; ; {
		i := strings.Index(title[at:], " #")
		if i < 0 {
			break
		}
		at += i + len(" #")
		word := strings.TrimLeft(title[at:], " ")
		if word = strings.ToLower(word[:min(len(word), 5)]); runlog.Starts(word, "skip", "todo", "time=") {
			name = title[:min(len(name), at-len(" #"))]
			if word != "time=" {
				directive = word[:4]
				break
			}
		}
	}
	return unescape(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "- "))), directive
}

func unescape(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return strings.ReplaceAll(strings.ReplaceAll(name, `\#`, "#"), `\\`, `\`)
}

func (r *reader) endPoint(end int) {
	if p := r.point; p != nil {
		r.point = nil
		r.add(p, r.text[p.start:end])
	}
}

func (r *reader) add(p *point, diagnostics string) {
	failed := p.test.Status == sdk.Failed
	if failed {
		explain(&p.test, diagnostics)
	}
	// node counts a test that has subtests; for other producers it is only a group.
	byNode := strings.Contains(diagnostics, " duration_ms: ")
	switch {
	case strings.Contains(diagnostics, " type: 'suite'\n") || p.under.children && !byNode:
		if failed && (!p.under.failed || strings.Contains(diagnostics, "'hookFailed'")) {
			r.Fault(sdk.Crash, p.test.Name+" failed outside its tests:", p.test.Message)
		}
	case isFile(p.indent, p.test.Name) && failed && !p.under.failed:
		r.Fault(sdk.BuildError, p.test.Name+" failed to run:", uncomment(p.before), p.test.Message)
	default:
		if byNode && p.test.Status == sdk.Passed && (p.under.children || isFile(p.indent, p.test.Name)) {
			r.hollow++
		}
		r.Count(p.test)
		if failed && runlog.IsHook(p.test.Name) {
			r.Fault(sdk.Crash, p.test.Name+" failed:", runlog.Head(p.test.Message, 5))
		}
	}
}

func (r *reader) endStream() {
	switch {
	case !r.started:
	case r.plan < 0 || len(r.braces) > 0:
		r.cut = true
	case r.plan != r.points:
		r.Fault(sdk.CutOff, fmt.Sprintf("the plan is %d tests, but %d have a result", r.plan, r.points))
	case r.declaredFailed > 0 && r.Failed == r.failedAtStart && len(r.Errors) == 0:
		r.Failed += r.declaredFailed
	}
	r.started, r.plan, r.points, r.declaredFailed, r.failedAtStart = false, -1, 0, 0, r.Failed
	r.levels, r.braces = nil, nil
}
