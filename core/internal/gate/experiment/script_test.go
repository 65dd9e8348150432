package experiment

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/sdk"
)

// The parts of a Go package, cart.go and cart_test.go, that the cases are made of.
const (
	fee2     = "func Fee(n int) int { return n * 2 }\n"
	fee3     = "func Fee(n int) int { return n * 3 }\n"
	bulk     = "func Bulk(n int) int { return n - 1 }\n"
	testFee6 = "func TestFee(t *T) { if Fee(3) != 6 { t.Fail() } }\n"
	testFee9 = "func TestFee(t *T) { if Fee(3) != 9 { t.Fail() } }\n"
	looseFee = "func TestFee(t *T) { if Fee(3) < 0 { t.Fail() } }\n"
	testBulk = "func TestBulk(t *T) { if Bulk(5) != 4 { t.Fail() } }\n"
)

// round is a change, with what the tests do on each tree.
//
// A run is written as words: "TestFee" passes, "!TestFee" fails and "~TestFee" is skipped. "BUILD",
// "TIMEOUT" and "NOCOPY" are errors, and "CUTOFF" says that a server was refused. "a | b" is two runs in turn.
type round struct {
	oldSource, newSource string // with no new version a file is unchanged
	oldTests, newTests   string
	before, now          string // with no before there is no baseline run
	// trials holds the runs by tree, as in "old source, new tests". A version that is
	// neither "old" nor "new" is "edited". Any other trial fails the test, and so does one that is not made.
	// A name that ends in ", whole suite" holds where no tests are selected.
	trials map[string]string

	hasProbes bool
}

// blobs makes each file's text its own id.
type blobs struct{}

func (blobs) Read(_ context.Context, all []tree.Blob, _ int) (map[string]string, error) {
	content := map[string]string{}
	for _, b := range all {
		content[b.ID] = b.ID
	}
	return content, nil
}

func (r round) bench(t *testing.T) (Bench, Subject) {
	var changes []tree.Change
	for _, f := range [][3]string{{"cart.go", r.oldSource, r.newSource}, {"cart_test.go", r.oldTests, r.newTests}} {
		if f[2] != "" {
			changes = append(changes, tree.Change{Path: f[0], Old: tree.Blob{ID: "package cart\n" + f[1]}, New: tree.Blob{ID: "package cart\n" + f[2]}})
		}
	}
	language := *golang.Plugin
	if !r.hasProbes {
		language.Probes = nil
	}
	layout := project.Find([]*sdk.Ecosystem{&language}, t.TempDir(), []string{"go.mod", "cart.go", "cart_test.go"})
	set, err := change.Read(t.Context(), change.Input{Layout: layout, Blobs: blobs{}, Changes: change.Sieve{Layout: layout}.Sort(changes, nil)})
	if err != nil {
		t.Fatal(err)
	}
	s := Subject{Suite: record.Suite{Name: "go"}, Runs: rules.Runs{Now: scripted(r.now).Run.Suite}}
	if r.before != "" {
		s.Before = new(scripted(r.before).Run.Suite)
	}
	runner := &script{t: t, trials: r.trials, made: map[string]bool{}}
	t.Cleanup(func() {
		for name := range r.trials {
			if !runner.made[name] {
				t.Errorf("no trial was made on the %s", name)
			}
		}
	})
	return Bench{Change: set, Runner: runner}, s
}

// script is a trial.Runner that starts nothing.
type script struct {
	t      *testing.T
	trials map[string]string
	made   map[string]bool
}

func (s *script) Run(_ context.Context, spec trial.Spec) (trial.Result, error) {
	versions := map[string]string{}
	for _, f := range spec.Edits {
		if versions[f.Path] = "old"; f.Text != nil {
			versions[f.Path] = "edited"
		}
	}
	name := cmp.Or(versions["cart.go"], "new") + " source, " + cmp.Or(versions["cart_test.go"], "new") + " tests"
	if _, differs := s.trials[name+", whole suite"]; differs && spec.Only == nil {
		name += ", whole suite"
	}
	runs, isExpected := s.trials[name]
	if s.made[name] = true; !isExpected {
		s.t.Errorf("a trial was made on the %s", name)
	}
	turns := strings.Split(runs, "|")
	return scripted(turns[min(spec.Repeat, len(turns)-1)]), nil
}

func scripted(words string) trial.Result {
	r := trial.Result{Took: time.Second}
	run := &r.Run.TestRun
	run.Counted = true
	for word := range strings.FieldsSeq(words) {
		kind, isError := map[string]string{"BUILD": result.RunBuild, "TIMEOUT": result.RunTimeout, "NOCOPY": trial.NotRun}[strings.Split(word, ":")[0]]
		test := result.Test{Name: strings.TrimLeft(word, "!~"), Status: result.Passed}
		switch {
		case isError:
			run.Errors = append(run.Errors, result.RunError{Kind: kind, Message: word})
			continue
		case word == "CUTOFF":
			r.Obstacle, r.Doubtful = "CUTOFF", true
			continue
		case word[0] == '!':
			test.Status, run.Failed = result.Failed, run.Failed+1
			run.Failures = append(run.Failures, test)
		case word[0] == '~':
			test.Status, run.Skipped = result.Skipped, run.Skipped+1
		default:
			run.Passed++
		}
		run.Tests = append(run.Tests, test)
	}
	return r
}
