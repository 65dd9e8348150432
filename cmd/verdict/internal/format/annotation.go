package format

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/codes"
)

// level is the weight of an annotation, the heaviest first.
type level int

const (
	levelError level = iota
	levelWarning
	levelNotice
)

// proofCode is the code of the annotation that carries the proof.
const proofCode = "proof"

// annotation is one thing that a judgement has to say, for a CI system to show
// beside the code. Its File starts from the repository's top, or is empty.
type annotation struct {
	result.Reason
	level level
}

// annotations lists all that a judgement has to say, the heaviest first.
func annotations(j *result.Judgement) []annotation {
	var all []annotation
	add := func(weight level, reasons ...result.Reason) {
		for _, r := range reasons {
			r.Message = ascii.OneLineIn(r.Message, r.File, r.Test)
			if r.File = fromTop(j, r.File); r.File == "" {
				r.Line = 0
			}
			all = append(all, annotation{r, weight})
		}
	}
	// What a PROCEED has accepted is no error.
	blocking := levelError
	if j.Decision == result.Proceed {
		blocking = levelWarning
	}
	add(levelError, j.Reasons...)
	add(levelWarning, j.Notable()...)
	if j.Proof != nil {
		add(levelNotice, proofReason(j.Proof))
	}
	for _, c := range j.Criteria {
		if c.IsMet() || c.Optional { // any other is a reason or a warning
			add(levelNotice, result.Reason{Code: codes.Criterion.String(), Message: c.Summary()})
		}
	}
	for _, t := range j.Feedback.FailingTests {
		message := strings.TrimSpace(t.Name + " failed\n" + orZero(t.Message))
		add(blocking, result.Reason{Code: "failing_test", Message: message, File: orZero(t.File), Line: orZero(t.Line), Test: t.Name})
	}
	for _, c := range j.Claims {
		if c.Contradicted {
			add(levelWarning, result.Reason{Code: "contradicted_claim", Message: contradiction(c)})
		}
	}
	levels := map[result.Severity]level{result.Critical: blocking, result.Warning: levelWarning, result.Suggestion: levelNotice}
	for _, f := range j.Feedback.Findings {
		add(levels[f.Severity], result.Reason{Code: "review_finding", Message: f.Text, File: orZero(f.File), Line: orZero(f.FileLine)})
	}
	slices.SortStableFunc(all, func(a, b annotation) int { return cmp.Compare(a.level, b.level) })
	return all
}

// fromTop turns a path from the workspace's root into one from the repository's
// top. It is empty for a file outside the repository.
func fromTop(j *result.Judgement, file string) string {
	joined := path.Join(j.WorkspaceDir, file)
	if file == "" || path.IsAbs(file) || !filepath.IsLocal(joined) {
		return ""
	}
	return joined
}

// proofReason places the proof at the first function that no test notices.
func proofReason(p *result.Proof) result.Reason {
	reason := result.Reason{Code: proofCode, Message: proofLine(p)}
	if missed := unnoticed(p); len(missed) > 0 {
		reason.File, reason.Line = missed[0].File, missed[0].Line
	}
	return reason
}

// proofLine sums up a proof, as in "proven: TestHalf fails without the change".
func proofLine(p *result.Proof) string {
	return strings.TrimSuffix(strings.ReplaceAll(string(p.Status), "_", " ")+": "+ascii.OneLine(p.Detail), ": ")
}

func unnoticed(p *result.Proof) []result.Function {
	return slices.DeleteFunc(slices.Clone(p.Functions), func(f result.Function) bool { return f.Noticed == nil || *f.Noticed })
}

func contradiction(c result.Claim) string {
	return ascii.OneLine(fmt.Sprintf("%s:%d says %q, but %s", c.Agent, c.Line, c.Text, c.Evidence))
}

// text returns the message and its fix. The message is cut so that the fix fits too.
func (a annotation) text() string {
	text := fitWidth(strings.TrimSpace(a.Message), 800)
	if a.Fix != "" {
		text += "\nTo fix: " + fitWidth(a.Fix, 200)
	}
	return screen.Safe(strings.ReplaceAll(text, "\r\n", "\n"))
}

// placed gives a file and line to the annotations that lack them, for formats
// that demand both: line 1 of the first changed file that still exists.
func placed(j *result.Judgement, all []annotation) []annotation {
	fallback := fromTop(j, "verdict.hcl")
	for _, c := range orZero(j.Changes).Files {
		if c.Status != "deleted" {
			fallback = fromTop(j, c.Path)
			break
		}
	}
	for i := range all {
		all[i].File, all[i].Line = cmp.Or(all[i].File, fallback), max(all[i].Line, 1)
	}
	return all
}

// atMost keeps the proof and the heaviest annotations, with a last one that
// counts the rest, so that there are no more than limit in all.
func atMost(all []annotation, limit int) []annotation {
	if len(all) <= limit {
		return all
	}
	kept := slices.Clone(all[:limit-1])
	if i := slices.IndexFunc(all, func(a annotation) bool { return a.Code == proofCode }); i >= len(kept) {
		kept[len(kept)-1] = all[i]
	}
	rest := result.Reason{Code: "not_shown", Message: fmt.Sprintf("%d more are not shown: the json format has them all", len(all)-len(kept))}
	return append(kept, annotation{rest, all[limit-1].level})
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
