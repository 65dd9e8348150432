package experiment

import (
	"cmp"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// answer is what all the suites say of one probe.
type answer struct {
	probe
	status      result.LineStatus
	cause       string // why it is unchecked
	isReached   bool
	isWitnessed bool // one of the proof's tests is known to run it
	noticers    []result.Test
	isWatched   bool // the tests do run with it in
}

// weight orders statuses by which prevails when two suites differ.
func weight(status result.LineStatus) int {
	return slices.Index([]result.LineStatus{"", result.LineNotRun, result.LineUnnoticed, result.LineUnchecked, result.LineNoticed}, status)
}

// surveyAll surveys each suite for what the earlier ones did not notice. It returns an answer for each probe.
func (s search) surveyAll(tree probed, found finding) (answers []answer) {
	isRequired := s.Lines == rules.LinesRequired
	clock := s.clockFor(isRequired)
	for _, p := range breadthFirst(tree.probes) {
		a := answer{probe: p}
		if p.Kind == sdk.FunctionProbe && s.noticed[p.function] != nil && s.Lines == rules.LinesOff {
			a.status = result.LineNoticed
		}
		answers = append(answers, a)
	}
	for _, l := range s.labs {
		one, asked := &survey{lab: l, tree: tree, clock: clock, isRequired: isRequired, passesAlone: map[string]bool{}}, []*answer{}
		for i, a := range answers {
			if a.Kind != sdk.FileProbe && a.status != result.LineNoticed && l.Layout.SharesLanguage(l.Suite, a.file.Path) {
				one.trails, asked = append(one.trails, &trail{probe: a.probe, reachers: map[sdk.Selection]bool{}}), append(asked, &answers[i])
			}
		}
		chooseStandIns(one.trails)
		if len(asked) > 0 {
			one.run()
		}
		for i, t := range one.trails {
			a := asked[i]
			a.isReached, a.isWatched = a.isReached || t.isReached, a.isWatched || one.doubt == "" || one.doubt == noTime
			a.isWitnessed = a.isWitnessed || slices.ContainsFunc(found.witnesses, t.isRunBy)
			if status, cause := one.statusOf(t); weight(status) > weight(a.status) {
				a.status, a.cause, a.noticers = status, cause, t.noticedBy()
			}
		}
	}
	return answers
}

// isRunBy reports whether a test is known to notice the probe, or to reach its statement.
func (t *trail) isRunBy(test result.Test) bool {
	isTest := func(reacher sdk.Selection) bool { return reacher.Name != "" && isSelected(test, reacher) }
	return compare.Has(t.noticers, test) || (t.Kind == sdk.StatementProbe && t.hasReacher(isTest))
}

func chooseStandIns(trails []*trail) {
	for _, t := range list.Where(trails, func(t *trail) bool { return t.Kind == sdk.FunctionProbe }) {
		at := slices.IndexFunc(trails, func(other *trail) bool {
			return other.Kind == sdk.StatementProbe && other.function == t.function && other.Alteration != ""
		})
		if at >= 0 {
			t.standIn, trails[at].isStandIn = trails[at], true
		}
	}
}

// breadthFirst puts the functions first, then the last statement of each, and so on backwards.
func breadthFirst(probes []probe) []probe {
	turn, taken := map[int]int{}, map[*sdk.Function]int{}
	for _, p := range slices.SortedStableFunc(slices.Values(probes), func(a, b probe) int { return cmp.Compare(b.Span.Start, a.Span.Start) }) {
		if p.Kind == sdk.StatementProbe {
			taken[p.function]++
			turn[p.number] = taken[p.function]
		}
	}
	return slices.SortedStableFunc(slices.Values(probes), func(a, b probe) int { return cmp.Compare(turn[a.number], turn[b.number]) })
}

// clockFor shares out what is left after the proof. Lines are only information, unless they are required, so they get a few times the suites' own time.
func (s search) clockFor(isRequired bool) *clock {
	left, usual := s.budget.Left, time.Duration(0)
	if isRequired {
		return &clock{forLines: left, forFunctions: left}
	}
	for _, l := range s.labs {
		usual += usualOf(l.Subject).Time
	}
	return &clock{forLines: min(2*time.Second+usual, left/2), forFunctions: min(timeForParts(usual), left/2)}
}

// timeForParts is how long the parts of a change may be tried one at a time, given how long the tests take.
func timeForParts(usual time.Duration) time.Duration { return 10*time.Second + 3*usual }

// answerFor returns the zero answer for a function that has no probe.
func answerFor(f change.Function, answers []answer) answer {
	return *cmp.Or(list.Find(answers, func(a answer) bool { return a.Kind == sdk.FunctionProbe && a.function == f.New }), new(answer))
}

// ranges joins the statements that are neighbours and have one answer.
func ranges(answers []answer) (all []rules.Lines) {
	const mostBetween = 2 // lines, such as a closing brace and a blank
	statements := list.Where(answers, func(a answer) bool {
		isOnlyWatched := a.Alteration == "" && a.isReached
		return a.Kind == sdk.StatementProbe && a.status != "" && !isOnlyWatched
	})
	type place struct {
		answer
		line int
	}
	places := list.FlatMap(statements, func(a answer) []place { return list.Map(a.lines, func(line int) place { return place{a, line} }) })
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), cmp.Compare(a.line, b.line))
	})
	for _, p := range places {
		next := rules.Lines{Lines: result.Lines{File: p.file.Path, Line: p.line, EndLine: p.line, Status: p.status, Detail: p.cause}, Count: 1}
		next.Function = cmp.Or(p.function, new(sdk.Function)).Name
		switch p.status {
		case result.LineNoticed:
			next.Test = p.noticers[0].Name
		case result.LineUnnoticed:
			next.Detail = p.Alteration
		}
		n := len(all) - 1
		if n >= 0 && p.line-all[n].EndLine <= mostBetween+1 && all[n].IsLike(next) {
			all[n].EndLine, all[n].Count = p.line, all[n].Count+1
			if all[n].Detail != next.Detail {
				all[n].Detail = ""
			}
		} else {
			all = append(all, next)
		}
	}
	return all
}
