package rules

import (
	"fmt"
	"slices"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// The values of gate { proof }.
const (
	ProofOff      = "off"
	ProofRequired = "required"
)

// Proof is the outcome of the search for a test that notices the change.
type Proof struct {
	Status    result.ProofStatus
	Cause     string // why it is unchecked or not needed, or why failing tests do not count
	Tests     []string
	Functions []Function
	Lines     []Lines
	NotProbed []string // the changed files of source whose lines cannot be checked

	// Deferred says that it was not sought because the round fails anyway.
	Deferred bool
}

// Function is an added or changed function.
type Function struct {
	result.Function
	New      bool
	Returns  string // when it is emptied; "" for nothing
	IsNotRun bool
}

// OwesProof reports whether a task of this kind must show that a test notices its change.
func OwesProof(kind sdk.TaskKind) bool {
	return slices.Contains([]sdk.TaskKind{"", sdk.FeatureTask, sdk.FixTask, sdk.RefactorTask}, kind)
}

// TestsHold reports whether the test runs give no reason against the round.
func TestsHold(e *Evidence) bool { return len(tests(e).Reasons)+len(regression(e).Reasons) == 0 }

// ProofWithoutRuns returns the proof where it takes no experiment, or else nil. noCode says that the work holds nothing to prove.
func ProofWithoutRuns(e *Evidence, noCode bool) *Proof {
	switch {
	case e.KindStated && !OwesProof(e.Kind):
		return &Proof{Status: result.ProofNotNeeded, Cause: fmt.Sprintf("a task of the kind %q owes no proof", e.Kind)}
	case e.Returned != "":
		return &Proof{Status: result.ProofNotNeeded, Cause: "the files are back at " + e.Returned}
	case noCode:
		return &Proof{Status: result.ProofNotNeeded, Cause: NothingToProve}
	case e.Gate.Proof == ProofOff && e.Gate.Lines != LinesRequired:
		return &Proof{Status: result.ProofUnchecked, Cause: ProofIsOff}
	case !TestsHold(e):
		return &Proof{Status: result.ProofUnchecked, Cause: TestsFailFirst, Deferred: true}
	}
	return nil
}

// The causes of a proof that is not sought.
const (
	NothingToProve = "nothing changed that a test could notice"
	ProofIsOff     = `the gate has proof = "off"`
	TestsFailFirst = "no proof is sought while the tests fail"
)

func proof(e *Evidence) (o Outcome) {
	p := e.Proof
	if p == nil {
		return o.skipped("no proof was sought")
	}
	detail, required := e.proofDetail(), e.Gate.Proof == ProofRequired
	switch {
	case p.Status == result.ProofNotNeeded || e.Gate.Proof == ProofOff:
		return o.skipped(detail)
	case p.Deferred:
		return o.unknown(detail)
	case p.Status == result.ProofUnchecked && required:
		o.fail(codes.ProofUnchecked, e.proofAdvice("add a test that fails without the change, and needs no new name to build"), "a proof is required, and %s", p.Cause)
	case p.Status == result.ProofUnchecked:
		o = o.unchecked("that a test notices the change", p.Cause, "see for yourself that a test fails without the change")
	case p.Status == result.Unproven:
		reason := Reason(codes.Unproven, e.proofAdvice("add a test that fails without the change and passes with it"), "%s", detail)
		if len(p.Functions) > 0 {
			reason = in(p.Functions[0].File, p.Functions[0].Line, reason)
		}
		o = o.unknown(detail)
		o.addOrWarn(required, reason)
	default:
		o = o.holds(detail)
	}
	for _, f := range list.Where(p.Functions, Function.isUnnoticed) {
		o.addWarning(in(f.File, f.Line, Reason(codes.FunctionUnnoticed, fmt.Sprintf("add a test that checks what `%s` does", f.Name), "%s", f.unnoticed())))
	}
	return o
}

func (e *Evidence) proofAdvice(fix string) string {
	switch {
	case e.Kind == sdk.RefactorTask:
		return "add a test of the changed functions"
	case !e.KindStated && !e.Hook && !changesBehaviour(e.Kind):
		return fix + "; if the task is no feature or fix, say what it is with --kind"
	}
	return fix
}

func (f Function) isUnnoticed() bool { return f.Noticed != nil && !*f.Noticed }

func (f Function) unnoticed() string {
	if f.IsNotRun {
		return fmt.Sprintf("no test runs `%s` in %s:%d", f.Name, f.File, f.Line)
	}
	does := "does nothing"
	if f.Returns != "" {
		does = "returns " + f.Returns
	}
	return fmt.Sprintf("no test fails when `%s` in %s:%d %s", f.Name, f.File, f.Line, does)
}

func (e *Evidence) proofDetail() string {
	p := e.Proof
	switch {
	case p.Status == result.Proven && e.Kind == sdk.RefactorTask:
		return text.Subject(p.Tests, "fails", "fail") + " when the changed code is emptied"
	case p.Status == result.Proven:
		return text.Subject(p.Tests, "fails", "fail") + " without the change"
	case p.Status != result.Unproven || p.Cause != "":
		return p.Cause
	}
	if f := list.Find(p.Functions, Function.isUnnoticed); f != nil {
		return "no test notices the change: " + f.unnoticed()
	}
	if f := list.Find(p.Functions, func(f Function) bool { return !f.New }); f != nil && e.Kind != sdk.RefactorTask {
		return fmt.Sprintf("no test notices the change to `%s` in %s:%d: none fails on the old code", f.Name, f.File, f.Line)
	}
	return "no test notices the change: none fails without it"
}

func (e *Evidence) proofResult() *result.Proof {
	if e.Proof == nil {
		return nil
	}
	return &result.Proof{
		Status: e.Proof.Status, Detail: e.proofDetail(), Tests: append([]string{}, e.Proof.Tests...),
		Functions: list.Map(e.Proof.Functions, func(f Function) result.Function { return f.Function }),
		Lines:     list.Map(e.Proof.Lines, func(l Lines) result.Lines { return l.Lines }),
	}
}
