package runlog

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// MessageLines is how many lines of a failure's text an adapter keeps.
const MessageLines = 40

var (
	excerpt    = scan.Regexp(`^(?:[>\d][> \d]*\||\|[|^ \t]*$)`) // the numbered source lines that jest and vitest print
	framePlace = scan.Regexp(`^(?:at )?(?:async )?(?:file://)?(.+?):(\d{1,9})(?::\d{1,9})?$`)
)

// Explain sets a failed test's message and place from a JavaScript error and its
// stack. The place is the first frame in the test's file, else in a file named
// like a test, else in any of the project's own.
func Explain(test *sdk.Test, text string) {
	var message strings.Builder
	best := 0
	for _, line := range Lines(text) {
		body := strings.TrimSpace(line)
		if !isFrame(body) {
			if !excerpt().MatchString(body) && (best == 0 || scan.Starts(body, "Caused by", "[cause]")) {
				message.WriteString(line)
				message.WriteByte('\n')
			}
			continue
		}
		best = max(best, 1)
		file, number, ok := Frame(body)
		if rank := frameRank(file, test.Suite); ok && rank > best {
			best, test.File, test.Line = rank, file, number
		}
	}
	test.Message = strings.TrimSpace(Message(message.String()))
}

func isFrame(line string) bool {
	line = strings.TrimSuffix(line, " {")
	return scan.Starts(line, "at ", "❯ ") && (strings.HasSuffix(line, ")") || line[len(line)-1]-'0' < 10 && strings.Contains(line, ":"))
}

func frameRank(file, suite string) int {
	switch {
	case strings.Contains(file, "node_modules") || scan.Starts(file, "node:", "internal/"):
		return 0
	case suite != "" && path.Base(file) == path.Base(suite):
		return 4
	case Has(file, ".test.", ".spec.", "_test.", "test/", "tests/", "__tests__"):
		return 3
	}
	return 2
}

// Frame reads "at f (file:3:40)", "❯ f file:3:40" or "file:3:40".
func Frame(frame string) (file string, line int, ok bool) {
	frame = strings.TrimSuffix(frame, " {")
	if i := strings.Index(frame, " ("); i >= 0 && strings.HasSuffix(frame, ")") {
		frame = frame[i+2 : len(frame)-1]
	} else if strings.HasPrefix(frame, "❯ ") {
		frame = scan.AfterLast(frame, " ")
	}
	if m := framePlace().FindStringSubmatch(frame); m != nil {
		return m[1], Int(m[2]), true
	}
	return "", 0, false
}

// IsScript reports whether a name ends like that of a JavaScript or TypeScript file.
func IsScript(name string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
}

// Cause returns the message of a JavaScript error, without its stack.
func Cause(text string) string {
	var test sdk.Test
	Explain(&test, text)
	return test.Message
}

// CheckHook records a failure that mocha names after a hook. It silently leaves out the tests after one.
func (r *Run) CheckHook(failure sdk.Test) {
	if Has(failure.Name, `"before all" hook`, `"before each" hook`, `"after each" hook`, `"after all" hook`, "Uncaught error outside test suite") {
		r.Fault(sdk.Crash, failure.Name+" failed:", Head(failure.Message, 5))
	}
}

// Uncaught records an error with a stack between a runner's summary, with whose
// last line the tail starts, and the next run. A global teardown leaves those.
func (r *Run) Uncaught(tail string) {
	_, tail, _ = strings.Cut(tail, "\n")
	if next := RunnerAt(tail); next >= 0 {
		tail = tail[:next]
	}
	start := -1
	for at, line := range Lines(tail) {
		indent, body := Indent(line)
		name, _, _ := strings.Cut(body, " ")
		switch {
		case indent < 2 && (strings.HasSuffix(name, "Error:") || strings.HasSuffix(name, "Error") || strings.Contains(body, "Error: ")):
			start = at
		case strings.HasPrefix(line, "Node.js v") && !strings.Contains(line[len("Node.js v"):], " "): // ends whatever was thrown, with a stack or not
			r.Fault(sdk.Crash, "node crashed after the summary:", Head(tail[max(0, start):at], 10))
			return
		case start >= 0 && isFrame(body):
			r.Fault(sdk.Crash, "an error followed the summary:", Head(tail[start:at], 10))
			return
		}
	}
}

// ClassOf returns the class in a .NET test's full name, as in "Shop.CartTests.Adds(1.5)".
func ClassOf(name string) string {
	method, _, _ := strings.Cut(name, "(")
	return method[:max(0, strings.LastIndexByte(method, '.'))]
}

// DotnetTest names a test within its class, and explains a failure. The place is
// the last frame that has one, since the test calls the rest.
func DotnetTest(class, name string, status sdk.Status, message, stack string) sdk.Test {
	test := sdk.Test{Suite: Title(class), Name: name, Status: status}
	if class != "" {
		test.Name = strings.TrimPrefix(name, class+".")
	}
	if status != sdk.Failed {
		return test
	}
	test.Message = Message(message)
	for _, frame := range Lines(stack) {
		_, place, _ := strings.Cut(frame, ") in ")
		file, digits, _ := strings.Cut(place, ":line ")
		if line, _, ok := Number(digits); ok {
			test.File, test.Line = file, line
		}
	}
	return test
}

// ExplainStack sets a failure's message and place from a text whose frames start with "file:line".
// The place is the last frame outside the libraries' folder, since the test calls the rest.
func ExplainStack(test *sdk.Test, text string, isFrame func(file, line string) bool, libraries string) {
	var message []string
	for _, line := range Lines(text) {
		file, number, ok := CutPlace(strings.TrimSpace(line))
		if !ok || !isFrame(file, line) {
			message = append(message, line)
		} else if !strings.Contains(file, libraries) {
			test.File, test.Line = file, number
		}
	}
	test.Message = Message(strings.Join(message, "\n"))
}
