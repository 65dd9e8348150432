package node

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// testCall is a call such as describe.skip("title", ...) or it.each(cases)("title", ...).
type testCall struct {
	first, open int      // its first token, and the bracket of its last arguments
	modifiers   []string // the names after the first
	isGroup     bool
}

func (r *reader) testCall(i int) (testCall, bool) {
	call := testCall{first: i, isGroup: r.At(i).Is("describe", "context", "suite", "xdescribe", "xcontext", "fdescribe")}
	isDenos := r.Reads(i-2, "Deno", ".", "test")
	if (r.At(i-1).Is(".", "?.", "function") && !isDenos) || (!call.isGroup && !r.At(i).Is(r.testers...)) {
		return call, false
	}
	for i++; r.At(i).Is("."); {
		name := r.At(i + 1)
		switch i += 2; {
		case name.Is("each", "for", "skipIf", "runIf", "if"):
			i = r.Next(i)
		case name.Is("describe", "suite"):
			call.isGroup = true
		case !name.Is("only", "skip", "ignore", "todo", "failing", "fails", "fixme", "concurrent", "sequential", "serial", "test", "it"):
			return call, false
		}
		call.modifiers = append(call.modifiers, name.Text)
	}
	call.open = i
	hasTitle := r.At(i+1).Kind == outline.String
	return call, r.At(i).Is("(") && (hasTitle || isDenos || r.Find(i+1, r.At(i).Match, "=>", "function") >= 0)
}

func (c testCall) has(modifiers ...string) bool {
	return slices.ContainsFunc(c.modifiers, func(m string) bool { return slices.Contains(modifiers, m) })
}

func (r *reader) addTest(call testCall, groups []string) {
	last := r.At(call.open).Match
	span, title := r.Span(call.first, last), r.title(call)
	r.addMarks(call, span)
	if call.isGroup {
		r.block(call.open+1, last, append(slices.Clip(groups), title))
		return
	}
	// A title that is computed says nothing, but the runner's name also has the group's.
	if title == "" && len(groups) > 0 {
		title, groups = groups[len(groups)-1], groups[:len(groups)-1]
	}
	if title != "" {
		r.out.Tests = append(r.out.Tests, sdk.TestDefinition{Name: title, Group: strings.Join(groups, " "), Span: span})
	}
	r.addSkipsWithin(call.open, span)
}

var placeholder = scan.Regexp(`\$\{[^}]*\}|\$[\w.#]+|%[a-zA-Z#$%]|\\[a-z]`)

// title returns the longest part of a title that the runner prints as it is written.
func (r *reader) title(call testCall) string {
	token := r.At(call.open + 1)
	switch { // Deno also takes a named function, or the name among the options
	case r.Reads(call.open+1, "function"), r.Reads(call.open+1, "async", "function"):
		if name := r.At(r.Find(call.open+1, r.At(call.open).Match, "function") + 1); name.Kind == outline.Word {
			return name.Text
		}
	case token.Is("{"):
		if key := r.Find(call.open+2, token.Match, "name"); key >= 0 {
			token = r.At(key + 2)
		}
	}
	if token.Kind != outline.String {
		return ""
	}
	title := unquote(token.Text)
	if !call.has("each", "for") && token.Text[0] != '`' && !strings.Contains(token.Text, `\`) {
		return title
	}
	return strings.TrimSpace(slices.MaxFunc(placeholder().Split(title+" ", -1), func(a, b string) int { return len(a) - len(b) }))
}

// addMarks reads how a test or group is called.
func (r *reader) addMarks(call testCall, span sdk.Span) {
	name := r.At(call.first)
	skip := sdk.Skip{Span: r.Span(call.first, call.open-1), Over: span, Conditional: r.isConditional(call.first, -1)}
	hasNoBody := !call.isGroup && r.At(call.open).Match == call.open+2 && r.At(call.open+1).Kind == outline.String
	switch {
	case call.has("only") || name.Is("fit", "fdescribe"): // it turns off the rest of the file
		r.out.Skips = append(r.out.Skips,
			sdk.Skip{Span: skip.Span, Over: sdk.Span{End: span.Start}},
			sdk.Skip{Span: skip.Span, Over: sdk.Span{Start: span.End, End: len(r.Text)}})
	case call.has("skip", "ignore", "todo", "fixme") || name.Is("xit", "xtest", "xspecify", "xdescribe", "xcontext") || hasNoBody:
		r.out.Skips = append(r.out.Skips, skip)
	case call.has("failing", "fails"):
		skip.Failing = true
		r.out.Skips = append(r.out.Skips, skip)
	case call.has("skipIf", "runIf", "if"):
		skip.Conditional = !r.Reads(call.first+2, "skipIf", "(", "true") && !r.Reads(call.first+2, "runIf", "(", "false")
		r.out.Skips = append(r.out.Skips, skip)
	}
	r.addOptions(call.open, span)
}

// addOptions reads an argument such as { skip: true }.
func (r *reader) addOptions(open int, over sdk.Span) {
	options := r.Find(open+1, r.At(open).Match, "{")
	if options < 0 || !r.At(options-1).Is(",", "(") {
		return
	}
	key := r.Find(options+1, r.At(options).Match, "skip", "ignore", "todo", "fails")
	if key < 0 || r.At(key+2).Is("false") {
		return
	}
	value := r.At(key + 2)
	always := r.At(key+1).Is(":") && (value.Is("true") || value.Kind == outline.String) && r.At(key+3).Is(",", "}")
	r.out.Skips = append(r.out.Skips, sdk.Skip{
		Span: r.At(key).Span, Over: over, Failing: r.At(key).Is("fails"),
		Conditional: !always || r.isConditional(open, -1),
	})
}

// addSkipsWithin finds calls such as t.skip() in a test, and subtests that are turned off.
func (r *reader) addSkipsWithin(open int, test sdk.Span) {
	for i := open + 1; i < r.At(open).Match; i++ {
		if !r.At(i).Is("t", "st", "this", "ctx", "context") || r.At(i-1).Is(".") || !r.At(i+1).Is(".") || !r.At(i+3).Is("(") {
			continue
		}
		call := r.Span(i, r.At(i+3).Match)
		switch method := r.At(i + 2); {
		case method.Is("test"):
			r.addOptions(i+3, call)
		case method.Is("skip", "todo"):
			hasCondition := !r.At(i+4).Is(")") && r.At(i+4).Kind != outline.String
			r.out.Skips = append(r.out.Skips, sdk.Skip{Span: call, Over: test, Conditional: hasCondition || r.isConditional(i, open)})
		}
	}
}

// isConditional reports whether a token is in a branch, within the bracket at outer.
func (r *reader) isConditional(i, outer int) bool {
	for ; i > outer; i = r.At(i).Parent {
		if r.At(i - 1).Is("return") {
			i--
		}
		before := r.At(i - 1)
		if before.Is("else", "catch", "&&", "||", "?", ":") || (before.Is(")") && r.At(before.Match-1).Is("if", "catch", "switch")) {
			return true
		}
	}
	return false
}
