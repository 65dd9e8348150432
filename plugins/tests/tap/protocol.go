package tap

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/scan"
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
	framed bool // a version or a plan was seen

	// One stream's state. A log may hold several.
	started        bool
	plan, points   int // at the top level; plan is -1 until it is seen
	failedAtStart  int
	declaredFailed int
	isTitled       bool   // it opens with a comment and has its plan last, as tape's does
	title          string // the latest comment, which is then the test that makes the assertions

	latest     point
	point      *point // the latest, until it is added
	yaml       int    // the indent of the open YAML block, or -1
	comments   int    // where the latest run of comments starts
	commentEnd int
	braces     []point // parents that came before their children, as in "ok 1 - a {"
}

func readTAP(text string) *sdk.Run {
	r := reader{plan: -1, yaml: -1}
	r.Follow(text, r.line, "\nTAP version ", "\n1..", "\nnot ok", "\nok 1 ", "\nok 1\n", "\nBail out!")
	if !r.Seen || !r.framed && r.isSomeTestsOutput() {
		return nil
	}
	r.endPoint()
	r.endStream()
	r.Open = r.yaml >= 0
	return r.result()
}

// isSomeTestsOutput reports whether bare results lie in another runner's output.
func (r *reader) isSomeTestsOutput() bool {
	isLone, after := r.First == r.Last && r.points == 1, r.Text[r.Last:]
	return r.IsPrinted() || isLone && (runlog.RunnerAt(after) >= 0 || runlog.Has(after, "Test Files "))
}

// line reports whether the line is surely TAP.
func (r *reader) line(line string) bool {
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
		r.endPoint()
		r.endStream()
		r.started, r.framed, r.isTitled = true, true, strings.HasPrefix(r.Rest(), "# ")
		return true
	case strings.HasPrefix(body, "Bail out!"):
		r.Fault(sdk.CutOff, body)
		return true
	case strings.HasPrefix(body, "1.."):
		return r.planLine(indent, body[len("1.."):])
	case body[0] == '#':
		r.comment(indent, line)
	case body == "}" && len(r.braces) > 0 && r.braces[len(r.braces)-1].indent == indent:
		r.endPoint()
		p := &r.braces[len(r.braces)-1]
		r.braces, p.under = r.braces[:len(r.braces)-1], r.leave(indent)
		p.under.children = true
		r.add(p, "")
	default:
		return r.pointLine(indent, body)
	}
	return false
}

func (r *reader) planLine(indent int, count string) bool {
	n, rest, ok := runlog.Number(count)
	if !ok || rest != "" && !scan.Starts(rest, " #", "#") {
		return false
	}
	r.endPoint()
	if indent == 0 {
		if r.plan >= 0 {
			r.endStream()
		}
		r.plan, r.started, r.framed, r.isTitled = n, true, true, false
	}
	return r.started
}

func (r *reader) comment(indent int, line string) {
	body := strings.TrimSpace(line[indent+1:])
	if name, ok := strings.CutPrefix(body, "Subtest: "); ok {
		r.endPoint()
		r.enter(indent, unescape(name))
		r.isTitled = false
		return
	}
	if indent == 0 {
		r.title = runlog.Title(body)
	}
	if r.At != r.commentEnd+1 {
		r.comments = r.At
	}
	r.commentEnd = r.End
	if indent > 0 || !r.started || r.plan < 0 && !strings.HasPrefix(body, "fail ") {
		return
	}
	switch word, value, _ := strings.Cut(body, " "); word {
	case "fail", "cancelled":
		if n, rest, _ := runlog.Number(strings.TrimSpace(value)); rest == "" && r.points > 0 {
			r.declaredFailed += n
		}
	case "duration_ms":
		r.Took(value + "ms")
	}
}

// cutPoint reads "not ok 2 - title", and leaves out what only looks like it.
func (r *reader) cutPoint(indent int, body string) (failed bool, number int, title string, ok bool) {
	rest, failed := strings.CutPrefix(body, "not ")
	if rest != "ok" && !strings.HasPrefix(rest, "ok ") {
		return false, 0, "", false
	}
	number, title, numbered := runlog.Number(strings.TrimPrefix(rest[len("ok"):], " "))
	if !numbered { // it may be go test's "ok  	pkg", or a failure's message
		isMessage := r.point != nil && r.point.test.Status == sdk.Failed && indent > r.point.indent
		return failed, 0, title, r.started && !strings.HasPrefix(rest, "ok  ") && !isMessage
	}
	mayStart := (number == 1 || failed) && (indent == 0 || len(r.levels) > 0)
	return failed, number, title, (title == "" || title[0] == ' ') && (r.started || mayStart)
}

func (r *reader) pointLine(indent int, body string) bool {
	failed, number, title, ok := r.cutPoint(indent, body)
	if !ok {
		return false
	}
	r.endPoint()
	if indent == 0 {
		if number == 1 && r.plan >= 0 && r.points >= max(1, r.plan) {
			r.endStream()
		}
		r.points++
	}
	p := &r.latest
	*p = point{indent: indent, start: r.End, before: r.Text[r.comments:max(r.comments, r.commentEnd)]}
	r.started, r.comments, r.commentEnd = true, 0, 0
	title, opens := strings.CutSuffix(title, " {")
	name, directive := cutDirective(title)
	if name == "" {
		name = "test " + strconv.Itoa(number)
	}
	if r.isTitled && !strings.HasPrefix(title, " - ") { // other producers set a dash before a whole name
		name = r.title + " > " + name
	}
	switch p.test.Name = name; {
	case directive == "todo" || directive == "skip" && !failed:
		p.test.Status = sdk.Skipped
	case !failed:
		p.test.Status = sdk.Passed
	}
	// A brace that ends a name is not followed by an indented plan or result.
	if next, after := runlog.Indent(r.Rest()); opens && (next <= indent || !scan.Starts(after, "1..", "ok", "not ok")) {
		p.test.Name, opens = name+" {", false
	}
	p.under = r.place(indent, &p.test)
	if opens {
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
		if word = strings.ToLower(word[:min(len(word), 5)]); scan.Starts(word, "skip", "todo", "time=") {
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

func (r *reader) endPoint() {
	if p := r.point; p != nil {
		r.point = nil
		r.add(p, r.Text[p.start:r.At])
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
		if failed {
			r.CheckHook(p.test)
		}
	}
}

func (r *reader) endStream() {
	switch {
	case !r.started:
	case r.plan < 0 || len(r.braces) > 0:
		r.Cut = true
	case r.plan != r.points:
		r.Fault(sdk.CutOff, fmt.Sprintf("the plan is %d tests, but %d have a result", r.plan, r.points))
	case r.declaredFailed > 0 && r.Failed == r.failedAtStart && len(r.Errors) == 0:
		r.Failed += r.declaredFailed
	}
	r.started, r.plan, r.points, r.declaredFailed, r.failedAtStart = false, -1, 0, 0, r.Failed
	r.levels, r.braces, r.isTitled = nil, nil, false
}
