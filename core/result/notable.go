package result

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Notable returns the warnings that people should read. It leaves out one that a reason or another warning says
// too. It also leaves out tests_edited, which nearly every change gets; behaviour_changed says when the edits matter.
func (j *Judgement) Notable() []Reason { return notable(j.Warnings, j.Reasons) }

func notable(warnings, reasons []Reason) []Reason {
	said := map[string]bool{}
	for _, r := range reasons {
		said[r.Located()] = true
	}
	for _, r := range slices.Concat(reasons, warnings) {
		if _, cause, ok := strings.Cut(r.Message, ": "); ok {
			said[cause] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(warnings), func(w Reason) bool {
		isRepeat := said[w.Located()]
		said[w.Located()] = true
		return isRepeat || w.Code == "tests_edited"
	})
}

// NotableClaims returns the contradicted claims that no reason states already.
func (j *Judgement) NotableClaims() []Claim { return notableClaims(j.Claims, j.Reasons) }

func notableClaims(claims []Claim, reasons []Reason) []Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool {
		states := func(r Reason) bool {
			return r.Code == "false_claim" && strings.Contains(r.Message, c.Agent+" says "+strconv.Quote(c.Text))
		}
		return !c.Contradicted || slices.ContainsFunc(reasons, states)
	})
}

type stackExpressions struct{ library, origin, frame, exception, leadingPlace *regexp.Regexp }

var stacks = sync.OnceValue(func() stackExpressions {
	return stackExpressions{
		library:      regexp.MustCompile(`(?:^|[ (])node:|node_modules/|(?:site|dist)-packages/|/lib/python\d|<frozen |/pkg/mod/|/\.cargo/registry/|/rustc/|/gems/`),
		origin:       regexp.MustCompile(`(?m)^\s*(?:node:\S+|\S*node_modules/\S+):\d+\n.*\n\s*\^+\s*\n`), // where node's own code threw
		frame:        regexp.MustCompile(`^\s*at (?:.*\()?([^\s()]+?):(\d+)(?::\d+)?\)?(?: \{)?$`),
		exception:    regexp.MustCompile(`(?m)^[ \t]*[\w.]*(?:Error|Exception)\b.*: .*`),
		leadingPlace: regexp.MustCompile(`^\S+:\d+: `),
	}
})

// CondenseReasons returns reasons as people should read them. An error that stops many files from loading
// is given once, with a count, and at the project's own line. Stack frames of libraries are left out,
// and a lost test is not listed again for what its loss hides.
func CondenseReasons(reasons []Reason) []Reason {
	var condensed []Reason
	reasons = joinLoss(joinLoss(reasons, "tests_removed", "and was deleted"), "tests_skipped", "and is now skipped")
	for _, group := range groupBy(reasons, causeOf) {
		r := withOwnFrames(group[0])
		if head, body, ok := strings.Cut(r.Message, "\n"); ok && group[len(group)-1] != group[0] {
			r.Message = fmt.Sprintf("%s, and %d more with the same error:\n%s", strings.TrimSuffix(head, ":"), len(group)-1, body)
		}
		condensed = append(condensed, r)
	}
	return condensed
}

// joinLoss folds the tests_weakened reasons with this ending into the reason of this code, which lists their tests already.
func joinLoss(reasons []Reason, code, ending string) []Reason {
	isHidden := func(r Reason) bool { return r.Code == "tests_weakened" && strings.HasSuffix(r.Message, ending) }
	loss := slices.IndexFunc(reasons, func(r Reason) bool { return r.Code == code && strings.Contains(r.Message, " at the baseline, and ") })
	if loss < 0 || !slices.ContainsFunc(reasons, isHidden) {
		return reasons
	}
	reasons = slices.Clone(reasons)
	reasons[loss].Message += "; that hides a failure on the new code"
	return slices.DeleteFunc(reasons, isHidden)
}

// causeOf is equal for reasons that quote one error.
func causeOf(r Reason) string {
	r = withOwnFrames(r)
	head, body, _ := strings.Cut(r.Message, "\n")
	exception := ""
	if strings.Contains(body, "Error") || strings.Contains(body, "Exception") {
		exception = strings.TrimSpace(stacks().exception.FindString(body))
	}
	switch {
	case exception == "":
		return r.Code + r.Located()
	case strings.Contains(head, path.Base(r.File)): // the line at which each file imports what is broken
		return r.Code + exception
	}
	return fmt.Sprint(r.Code, exception, r.File, r.Line)
}

func withOwnFrames(r Reason) Reason {
	head, body, _ := strings.Cut(r.Message, "\n")
	if hasStack := strings.Contains(body, "at "); !hasStack {
		return r
	}
	lines := []string{head}
	for line := range strings.SplitSeq(stacks().origin.ReplaceAllString(body, ""), "\n") {
		frame := stacks().frame.FindStringSubmatch(line)
		if frame != nil && stacks().library.MatchString(line) {
			continue
		}
		if frame != nil && r.File == "" {
			r.File = frame[1]
			r.Line, _ = strconv.Atoi(frame[2])
		}
		lines = append(lines, line)
	}
	r.Message = strings.Join(lines, "\n")
	return r
}

// CondenseFailures returns failing tests as people should read them. Three or more with one error become one
// entry, whose Name counts them. An entry's place is in the project, or else it has none.
func CondenseFailures(tests []Test) []Test {
	tests = slices.Clone(tests)
	for i, t := range tests {
		if t.File != nil && stacks().library.MatchString(*t.File) {
			tests[i].File, tests[i].Line = nil, nil
		}
	}
	var condensed []Test
	for _, group := range groupBy(tests, errorOf) {
		const named = 3
		if len(group) < named {
			condensed = append(condensed, group...)
			continue
		}
		t := group[max(slices.IndexFunc(group, func(t Test) bool { return t.File != nil }), 0)]
		t.Name = fmt.Sprintf("%d tests with one error: %s, %s, %s", len(group), group[0].Name, group[1].Name, group[2].Name)
		if len(group) > named {
			t.Name += fmt.Sprintf(" and %d more", len(group)-named)
		}
		condensed = append(condensed, t)
	}
	return condensed
}

func errorOf(t Test) string {
	if t.Message == nil {
		return ""
	}
	return stacks().leadingPlace.ReplaceAllString(*t.Message, "")
}

// groupBy gathers the items of each key, in the order in which the keys first come. An item with no key stays alone.
func groupBy[T any](items []T, keyOf func(T) string) (groups [][]T) {
	at := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := at[key]; !seen || key == "" {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], item)
	}
	return groups
}
