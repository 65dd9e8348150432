package experiment

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const stageLines = "lines"

// survey finds out, for one suite, which probes its tests reach and which alterations they notice.
//
// It goes through the edited tests first, and through the whole suite only for what those leave open. Each pass starts
// with a control, which alters nothing and so shows what each test reaches, and that it passes with the probes in.
type survey struct {
	*lab
	tree       probed
	trails     []*trail
	clock      *clock
	isRequired bool // also make the runs that seldom change the answer

	control     trial.Result // of the latest pass
	inControl   compare.Run  // its tests
	canOverlap  bool
	byFile      bool            // some test needs the others of its file, so none is picked out by name
	passesAlone map[string]bool // by selection: its tests pass with nothing altered
	doubt       string          // why it cannot be said that no test runs or notices something
}

// anyTest stands for a test that a probe could not name, so that only the whole suite is sure to include it.
var anyTest = sdk.Selection{}

// trail is what a survey has learnt of one probe. Once it is reached, it is altered for the tests that reach it. If none
// fails, it awaits confirming, which alters all such probes in one run of the whole suite. That either settles it,
// or makes it a suspect, which gets such a run to itself. It leaves this course as soon as it has noticers.
type trail struct {
	probe
	isReached bool
	isBlind   bool // it is reached where alterations have no effect
	reachers  map[sdk.Selection]bool
	untried   []sdk.Selection // the reachers that have not yet run with it altered

	attempts  int
	isAlone   bool // it may share no run
	tookPlace bool // its alteration has been reached, so the altered copy is what the tests load
	isSuspect bool
	isSettled bool
	noticers  []result.Test

	// A function's last changed statement is tried in its place, since a test that notices that notices the function.
	standIn   *trail
	isStandIn bool
}

// isReady reports whether there are tests to try it on.
func (t *trail) isReady() bool {
	waits := t.standIn != nil && t.standIn.attempts == 0 && len(t.standIn.untried) > 0
	return t.isOpen() && len(t.untried) > 0 && !waits && !t.awaitsConfirming()
}

// awaitsConfirming reports whether some tests have passed with it altered, and only the whole suite can say more.
func (t *trail) awaitsConfirming() bool {
	isTried := len(t.untried) == 0 || (t.attempts > 0 && slices.Contains(t.untried, anyTest))
	isPastConfirming := t.isSettled || t.isSuspect
	return t.isOpen() && t.isReached && isTried && !isPastConfirming
}

func (t *trail) isOpen() bool {
	return len(t.noticedBy()) == 0 && (t.Alteration != "" || !t.isReached)
}

func (t *trail) noticedBy() []result.Test {
	if len(t.noticers) == 0 && t.standIn != nil {
		return t.standIn.noticers
	}
	return t.noticers
}

// clock says what there is still time for. It counts what trials say that they took, as trial.Budget does.
type clock struct{ forLines, forFunctions time.Duration }

func (c *clock) spend(took time.Duration) {
	c.forLines, c.forFunctions = c.forLines-took, c.forFunctions-took
}

func (c *clock) allows(t *trail) bool {
	return c.forLines > 0 || ((t.Kind == sdk.FunctionProbe || t.isStandIn) && c.forFunctions > 0)
}

const noTime = `there was no time, which gate { lines = "required" } would give`

func (s *survey) run() {
	if edited := s.editedTests(); edited != nil {
		if !s.watch(edited) {
			return
		}
		s.alter()
	}
	// One run answers for all that no test reaches, so it is worth more time than an alteration.
	isWorthIt := func(t *trail) bool {
		return t.isOpen() && (s.clock.allows(t) || (!t.isReached && s.clock.forFunctions > 0))
	}
	s.doubt = noTime // until the whole suite has run
	if slices.ContainsFunc(s.trails, isWorthIt) && s.watch(nil) {
		s.alter()
		s.confirm()
	}
}

// runJobs gives a result for each job, even if there was no copy to run them in.
func (l *lab) runJobs(tree probed, usual trial.Usual, jobs ...trial.Job) trial.Result {
	r := l.try(trial.Spec{Stage: stageLines, Edits: tree.files, Jobs: jobs, Usual: usual})
	if len(r.Jobs) == 0 {
		r.Jobs = slices.Repeat([]trial.Result{r}, len(jobs))
	}
	return r
}

// runAltered bounds jobs by what the latest control took.
func (s *survey) runAltered(jobs ...trial.Job) []trial.Result {
	usual := usualOf(s.Subject)
	usual.Time = max(s.control.Took, time.Millisecond)
	r := s.runJobs(s.tree, usual, jobs...)
	s.clock.spend(r.Took)
	return r.Jobs
}

// watch makes a pass's control, and notes who reaches what. It reports whether any test passed.
func (s *survey) watch(only []sdk.Selection) bool {
	r := s.runJobs(s.tree, trial.Usual{}, trial.Job{Only: only})
	control := r.Jobs[0]
	control.Took, s.doubt = r.Took, s.faultOf(control, only == nil)
	if control.Run.Passed == 0 && !control.Run.Green {
		s.doubt = cmp.Or(s.doubt, "no test passes in a copy of the workspace")
		return false
	}
	s.control, s.inControl = control, compare.Index(&control.Run.Suite)
	s.passesAlone[fmt.Sprint(only)] = !s.isRequired
	s.canOverlap = r.CanOverlap && !s.isRequired
	byNumber := map[int]*trail{}
	for _, t := range s.trails {
		byNumber[t.number] = t
	}
	for _, hit := range control.Hits {
		if t := byNumber[hit.Probe]; t != nil {
			t.note(hit, only)
		}
	}
	for _, t := range s.trails {
		t.untried = slices.Concat(list.Split(t.untried, s.isFresh))
	}
	return true
}

// isFresh reports whether a test is new or edited, and so the likeliest to notice the change.
func (s *survey) isFresh(test sdk.Selection) bool {
	return slices.ContainsFunc(s.edits, func(e change.TestEdit) bool {
		isNamed := func(d compare.Definition) bool { return compare.HasWord(test.Name, d.Name) }
		return e.File.Path == path.Join(s.Suite.Dir, test.File) && (e.Beside || test.Name == "" || slices.ContainsFunc(e.Fresh, isNamed))
	})
}

// note adds a hit from a run of these tests.
func (t *trail) note(hit trial.Hit, only []sdk.Selection) {
	t.isReached = true
	if hit.IsStray {
		t.isBlind = true
		return
	}
	tests := []sdk.Selection{hit.Test}
	if hit.Test.File == "" && only != nil {
		tests = only
	}
	t.isAlone = t.isAlone || hit.Test.File == ""
	for _, test := range tests {
		if !t.reachers[test] {
			t.reachers[test], t.untried = true, append(t.untried, test)
		}
	}
}

// faultOf says how a control falls short of the round's own run, if it does.
func (s *survey) faultOf(control trial.Result, isWhole bool) string {
	o := s.outcomeOf(control, nil, nil)
	switch lost := slices.Concat(s.noticers(o), s.skippedByCopy(o)); {
	case !o.Whole && s.now.Whole:
		return "the tests do not run with probes in the changed code: " + o.cause()
	case len(lost) > 0:
		return o.copyFault(lost) + " with probes in the changed code"
	case isWhole && o.Suite.Passed < s.Now.Passed:
		return o.withObstacle("fewer tests pass in a copy of the workspace")
	}
	return ""
}

// confirm runs the whole suite with all that has gone unnoticed altered at once. A test can depend on code that it does
// not reach itself, as through a cache or a shared fixture. If a test fails, each alteration is tried on all the tests.
func (s *survey) confirm() {
	survivors := list.Where(s.trails, (*trail).awaitsConfirming)
	if s.doubt != "" || len(survivors) == 0 || s.clock.forFunctions <= 0 {
		return
	}
	if len(survivors) > 1 {
		r := s.runAltered(s.jobFor(share{trails: survivors}))[0]
		if failures, isKnown := s.failuresIn(r); isKnown && len(failures) == 0 {
			for _, t := range survivors {
				t.isSettled, t.untried = true, nil
			}
			return
		}
	}
	for _, t := range survivors {
		t.untried, t.isAlone, t.isSuspect = []sdk.Selection{anyTest}, true, true
	}
	// What has come this far is likely to be a warning, which is worth more than the next line.
	s.clock.forLines = max(s.clock.forLines, min(s.clock.forFunctions, s.control.Took))
	s.alter()
}

// failuresIn lists the tests that fail in a job and passed in the control. A crash or an endless loop is a failure too.
func (s *survey) failuresIn(r trial.Result) (failures []result.Test, isKnown bool) {
	run := compare.Follow(&r.Run.Suite, &s.Now)
	failures = list.Where(run.Failures, func(test result.Test) bool { return s.inControl.Of(test).Failed == 0 })
	switch isBroken := !compare.Index(run).Whole || run.Failed > s.control.Run.Failed; {
	case r.HasError(trial.NotRun) || (r.HasError(result.RunTimeout) && !r.IsStopped) || len(r.Hits) == 0:
		return nil, false
	case len(failures) == 0 && isBroken:
		return s.wholeSuite(), s.inControl.Whole
	}
	return failures, true
}

// statusOf gives the answer for a probe, and why if it is unchecked.
func (s *survey) statusOf(t *trail) (status result.LineStatus, cause string) {
	switch {
	case len(t.noticedBy()) > 0:
		return result.LineNoticed, ""
	case s.doubt != "":
		return result.LineUnchecked, s.doubt
	case !t.isReached:
		return result.LineNotRun, ""
	case t.isBlind:
		return result.LineUnchecked, "a test runs it with the environment cleared, so it cannot be altered"
	case t.isSettled && t.tookPlace:
		return result.LineUnnoticed, ""
	case t.attempts > 0 && !t.tookPlace:
		return result.LineUnchecked, "the tests do not run it every time"
	}
	return result.LineUnchecked, noTime
}
