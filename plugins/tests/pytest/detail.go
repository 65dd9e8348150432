package pytest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// detail is the traceback under a "___ name ___" heading.
type detail struct {
	head       string
	collecting bool
	native     bool     // a traceback in Python's own layout
	errors     []string // the "E" lines
	body       []string // its last other lines
	frames     []frame
}

type frame struct {
	file string
	line int
}

func (s *session) reportLine(line string) {
	if head := ruled(line, '_'); strings.Trim(head, "_ ") != "" {
		s.captured, s.detail = false, nil
		if (s.section == "FAILURES" || s.section == "ERRORS") && !strings.HasPrefix(head, "coverage: ") {
			s.startDetail(head)
		}
		return
	}
	if title := ruled(line, '-'); title != "" {
		s.captured, s.detail = s.captured && !strings.HasPrefix(title, "coverage: ") || strings.HasPrefix(title, "Captured "), nil
	}
	d := s.detail
	if d == nil {
		return
	}
	if f, ok := readFrame(line); ok {
		if d.frames = append(d.frames, f); line[0] == ' ' {
			d.native, d.body = true, nil
		}
	} else if d.native && len(d.body) == 0 && strings.HasPrefix(line, "    ") {
		return // the frame's source
	} else if line == "E" || strings.HasPrefix(line, "E  ") {
		if len(d.errors) < runlog.MessageLines {
			d.errors = append(d.errors, line[1:])
		}
	} else if d.body = append(d.body, line); len(d.body) > 8 {
		d.body = d.body[1:]
	}
}

func (s *session) startDetail(head string) {
	d := new(detail)
	head, d.collecting = strings.CutPrefix(head, "ERROR collecting ")
	for _, prefix := range [...]string{"ERROR at setup of ", "ERROR at teardown of ", "[doctest] "} {
		head = strings.TrimPrefix(head, prefix)
	}
	// A subtest's heading is the test's name and a space before its label.
	if i := strings.IndexAny(head, " ["); i > 0 && head[i] == ' ' && !d.collecting {
		head = head[:i]
	}
	d.head, s.detail = head, d
	s.details = append(s.details, d)
	s.byHead[head] = append(s.byHead[head], d)
}

// readFrame reads "file.py:6: ..." or, from --tb=native, `  File "file.py", line 6`.
func readFrame(line string) (frame, bool) {
	if rest, ok := strings.CutPrefix(line, `  File "`); ok {
		file, rest, _ := strings.Cut(rest, `", line `)
		n, _, ok := runlog.Number(rest)
		return frame{file, n}, ok
	}
	file, rest, _ := strings.Cut(line, ".py:")
	n, rest, ok := runlog.Number(rest)
	isPlace := ok && (rest == "" || rest[0] == ':')
	if !isPlace || scan.Starts(line, " ", ">", "E ") || strings.Contains(file, " = ") {
		return frame{}, false
	}
	return frame{line[:len(file)+len(".py")], n}, true
}

// headOf gives the heading that pytest prints for a node id: "TestA.test_b[c::d]".
func headOf(id string) string {
	_, name, _ := strings.Cut(id, "::")
	return replaceInName(name, "::", ".")
}

// replaceInName leaves a test's parameters as they are.
func replaceInName(id, old, with string) string {
	name, _, _ := strings.Cut(id, "[")
	return strings.ReplaceAll(name, old, with) + id[len(name):]
}

// listTests joins the outcomes with their details, and returns how many files could not be collected.
func (s *session) listTests() (uncollected int) {
	named := false
	for _, test := range s.outcomes {
		if test.Status == sdk.Failed {
			named = true
			s.explain(&test)
		}
		s.List(test)
	}
	listed := map[[2]string]bool{}
	for _, d := range s.details {
		switch {
		case d.collecting:
			uncollected++
			test := sdk.Test{Suite: d.head}
			if d.explain(&test); test.Line > 0 {
				test.Message += fmt.Sprintf("\nat %s:%d", test.File, test.Line)
			}
			s.Fault(sdk.BuildError, d.head+" could not be collected:", test.Message)
		case !named: // -r left the failures out of the short summary
			test := sdk.Test{Name: replaceInName(d.head, ".", "::")}
			if len(d.frames) > 0 {
				test.Suite = d.frames[0].file
			}
			if key := [2]string{test.Suite, test.Name}; !listed[key] {
				listed[key] = true
				d.explain(&test)
				s.List(test)
			}
		}
	}
	return uncollected
}

// explain gives a failure its detail. Files may share a test's name; their details come in the same order.
func (s *session) explain(test *sdk.Test) {
	head := headOf(test.Suite + "::" + test.Name)
	if s.byHead[head] == nil {
		head = test.Suite // xdist's heading for a worker that died
	}
	if queue := s.byHead[head]; len(queue) > 0 {
		i := max(0, slices.IndexFunc(queue[:min(len(queue), 50)], func(d *detail) bool { return d.frameIn(test.Suite) != nil }))
		queue[i].explain(test)
		queue[i], s.byHead[head] = queue[0], queue[1:]
	}
}

// innermost returns the last frame whose file is wanted, or nil.
func (d *detail) innermost(isWanted func(file string) bool) *frame {
	for _, f := range slices.Backward(d.frames) {
		if isWanted(f.file) {
			return &f
		}
	}
	return nil
}

func (d *detail) frameIn(suite string) *frame {
	return d.innermost(func(file string) bool {
		return file == suite || strings.HasSuffix(file, "/"+suite) || file == path.Base(suite)
	})
}

// explain takes the place from the test's file, else from one that is not a library's, else from the innermost frame.
func (d *detail) explain(test *sdk.Test) {
	if f := d.frameIn(test.Suite); f != nil {
		test.File, test.Line = test.Suite, f.line
	} else if len(d.frames) > 0 {
		own := d.innermost(func(file string) bool { return !runlog.Has(file, "-packages/", "/lib/python", "<frozen ") })
		f := cmp.Or(own, &d.frames[len(d.frames)-1])
		test.File, test.Line = f.file, f.line
	}
	if strings.HasSuffix(test.Message, "...") && len(d.body) > 0 { // cut to the terminal's width
		test.Message = ""
	}
	test.Message = cmp.Or(runlog.Message(strings.Join(d.errors, "\n")), test.Message, runlog.Message(strings.Join(d.body, "\n")))
}
