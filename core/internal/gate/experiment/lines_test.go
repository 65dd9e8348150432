package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/sdk"
)

// model is a trial.Runner whose tests are given by lines of cart.go. "3 4!" reaches both, and fails when 4 is altered.
// "4?" fails although it does not reach the line, "4x" crashes the run, and "4~" reaches it with no environment.
type model struct {
	tests   map[string]string
	needy   string // a test that fails if it is picked out by its name
	control string // words to add to a run with no alteration, as in round
	took    time.Duration
	jobs    int // with alterations
}

func (m *model) Run(_ context.Context, spec trial.Spec) (trial.Result, error) {
	if spec.Stage == stageControl {
		return scripted("TestFee TestNew"), nil
	} else if spec.Jobs == nil { // the proof
		return scripted("TestFee !TestNew"), nil
	}
	numbers := map[string][]int{}
	for i, line := range strings.Split(*spec.Edits[0].Text, "\n") {
		for _, found := range regexp.MustCompile(`probe\((\d+)\)`).FindAllStringSubmatch(line, -1) {
			number, _ := strconv.Atoi(found[1])
			numbers[strconv.Itoa(i+1)] = append(numbers[strconv.Itoa(i+1)], number)
		}
	}
	all := trial.Result{Took: m.took}
	for _, job := range spec.Jobs {
		all.Jobs = append(all.Jobs, m.run(job, numbers))
	}
	return all, nil
}

func (m *model) run(job trial.Job, numbers map[string][]int) trial.Result {
	var words []string
	var hits []trial.Hit
	for _, name := range slices.Sorted(maps.Keys(m.tests)) {
		test, word := sdk.Selection{File: "cart_test.go", Name: name}, name
		if job.Only != nil && !slices.Contains(job.Only, test) && !slices.Contains(job.Only, sdk.Selection{File: test.File}) {
			continue
		}
		for step := range strings.FieldsSeq(m.tests[name]) {
			line := strings.TrimRight(step, "!?x~")
			for _, number := range numbers[line] {
				mark := step[len(line):]
				if mark != "?" {
					hits = append(hits, trial.Hit{Probe: number, Test: test, IsStray: mark == "~"})
				}
				if slices.Contains(job.Alter, number) {
					word = cmp.Or(map[string]string{"!": "!" + name, "?": "!" + name, "x": "BUILD"}[mark], word)
				}
			}
		}
		if name == m.needy && slices.Contains(job.Only, test) {
			word = "!" + name
		}
		if words = append(words, word); word == "BUILD" {
			break
		}
	}
	if m.jobs += min(len(job.Alter), 1); job.Alter == nil && m.control != "" {
		words = []string{m.control}
	}
	r := scripted(strings.Join(words, " "))
	r.Hits = hits
	return r
}

func TestLines(t *testing.T) {
	const added = `func Ship(n int) int {
		if n > 20 {
			n--
			n *= 2
		}
		return n + 1
	}
	` // lines 3 to 9
	for _, c := range []struct {
		name string
		model
		want string
		jobs int
	}{
		{name: "all noticed", model: model{tests: map[string]string{"TestNew": "3! 4! 5! 6! 8!"}}, want: "4-8 noticed TestNew", jobs: 4},
		{name: "a branch that is not taken", model: model{tests: map[string]string{"TestNew": "3! 4! 8!"}},
			want: "4-4 noticed TestNew; 5-6 not_run; 8-8 noticed TestNew", jobs: 2},
		{name: "two unnoticed lines are confirmed in one run", model: model{tests: map[string]string{"TestNew": "3! 4! 5 6 8!"}},
			want: "4-4 noticed TestNew; 5-6 unnoticed it is left out; 8-8 noticed TestNew", jobs: 5},
		{name: "what different tests reach shares a run", model: model{tests: map[string]string{"TestFee": "5! 6!", "TestNew": "3! 4! 8!"}},
			want: "4-4 noticed TestNew; 5-6 noticed TestFee; 8-8 noticed TestNew", jobs: 2},
		{name: "a crash in a shared run is blamed on its own line", model: model{tests: map[string]string{"TestFee": "6x", "TestNew": "3! 4! 8"}},
			want: "4-4 noticed TestNew; 5-5 not_run; 6-6 noticed the go suite; 8-8 unnoticed it returns 0", jobs: 6},
		{name: "noticed by a test that does not reach it", model: model{tests: map[string]string{"TestFee": "8?", "TestNew": "3! 4! 8"}},
			want: "4-4 noticed TestNew; 5-6 not_run; 8-8 noticed TestFee", jobs: 4},
		{name: "reached where it cannot be altered", model: model{tests: map[string]string{"TestNew": "3! 4! 5! 6! 8~"}},
			want: "4-6 noticed TestNew; 8-8 unchecked a test runs it with the environment cleared, so it cannot be altered", jobs: 5},
		{name: "a test fails with the probes in", model: model{tests: map[string]string{"TestNew": "3! 4! 8!"}, control: "!TestFee TestNew"},
			want: "4-4 noticed TestNew; 5-6 unchecked TestFee does not pass in a copy of the workspace with probes in the changed code; 8-8 noticed TestNew", jobs: 2},
		{name: "a test that fails alone notices nothing by that", model: model{tests: map[string]string{"TestFee": "5", "TestNew": "3! 4! 8!"}, needy: "TestFee"},
			want: "4-4 noticed TestNew; 5-5 unnoticed it is left out; 6-6 not_run; 8-8 noticed TestNew", jobs: 4},
		{name: "the probes do not build", model: model{control: "BUILD"}, want: "4-8 unchecked the tests do not run with probes in the changed code: BUILD"},
		{name: "the time runs out", model: model{tests: map[string]string{"TestNew": "3! 4! 5! 6! 8!"}, took: 5 * time.Second},
			want: "4-6 unchecked " + noTime + "; 8-8 noticed TestNew", jobs: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, s := round{
				oldSource: fee2, newSource: fee2 + added, oldTests: testFee6, newTests: testFee6 + "func TestNew(t *T) { Ship(1) }\n",
				before: "TestFee", now: "TestFee TestNew", hasProbes: true,
			}.bench(t)
			b.Runner, c.tests = &c.model, maps.Collect(maps.All(c.tests))
			c.tests["TestFee"] += ""
			b.Time = time.Minute
			proof, err := Prove(t.Context(), b, []Subject{s}, "")
			var got []string
			for _, l := range proof.Lines {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%d-%d %s %s%s", l.Line, l.EndLine, l.Status, l.Test, l.Detail)))
			}
			if strings.Join(got, "; ") != c.want || c.model.jobs != c.jobs || err != nil {
				t.Errorf("got %q in %d runs (%v)\nwant %q in %d", strings.Join(got, "; "), c.model.jobs, err, c.want, c.jobs)
			}
		})
	}
}
