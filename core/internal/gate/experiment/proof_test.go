package experiment

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/verdict/verdict/sdk"
)

func TestProve(t *testing.T) {
	const oldSource, emptied, control = "old source, new tests", "edited source, new tests", "new source, new tests"
	const whole = ", whole suite"
	fix := func(trials map[string]string) round {
		return round{oldSource: fee2, newSource: fee3, oldTests: testFee6, newTests: testFee9, before: "TestFee", now: "TestFee", trials: trials}
	}
	feature := func(trials map[string]string) round {
		return round{oldSource: fee2, newSource: fee2 + bulk, oldTests: testFee6, newTests: testFee6 + testBulk, before: "TestFee", now: "TestFee TestBulk", trials: trials}
	}
	untested := func(trials map[string]string) round {
		return round{oldSource: fee2, newSource: fee3, before: "TestFee", now: "TestFee", trials: trials}
	}
	for _, c := range []struct {
		name string
		round
		kind     sdk.TaskKind
		thorough bool
		limit    time.Duration
		want     string
	}{
		{name: "a fix with its test", round: fix(map[string]string{control: "TestFee", oldSource: "!TestFee"}), want: "proven TestFee; Fee: true"},
		{name: "the test fails only at times", round: fix(map[string]string{control: "TestFee", oldSource: "!TestFee | TestFee", emptied: "!TestFee"}),
			want: "unchecked TestFee fails only at times without the change; Fee: unknown"},
		{name: "a required proof fails three times", round: fix(map[string]string{control: "TestFee", oldSource: "!TestFee | !TestFee | TestFee", emptied: "!TestFee"}), thorough: true,
			want: "unchecked TestFee fails only at times without the change; Fee: unknown"},
		{name: "a refactor's test fails only at times", round: untested(map[string]string{emptied: "!TestFee | TestFee"}), kind: sdk.RefactorTask,
			want: "unchecked TestFee fails only at times without the change; Fee: true"},
		{name: "the test fails only because it runs alone",
			round: feature(map[string]string{control: "!TestBulk", emptied + whole: "TestFee TestBulk"}), want: "unproven; Bulk: false"},
		{name: "the test needs another to run first, and notices the change",
			round: feature(map[string]string{control: "!TestBulk", control + whole: "TestFee TestBulk", emptied + whole: "TestFee !TestBulk"}), want: "proven TestBulk; Bulk: true"},
		{name: "the test passes on the old source", round: fix(map[string]string{control: "TestFee", oldSource: "TestFee", emptied: "!TestFee"}), want: "unproven; Fee: true"},
		{name: "a new function with its test", round: feature(map[string]string{control: "TestBulk", emptied: "TestFee !TestBulk"}), want: "proven TestBulk; Bulk: true"},
		{name: "its test asserts nothing", round: feature(map[string]string{control: "TestBulk", emptied: "TestFee TestBulk"}), want: "unproven; Bulk: false"},
		{name: "no test was edited", round: untested(map[string]string{emptied: "TestFee"}), want: "unproven; Fee: false"},
		{name: "a refactor that tests use", round: untested(map[string]string{emptied: "!TestFee"}), kind: sdk.RefactorTask, want: "proven TestFee; Fee: true"},
		{name: "a failure to build proves nothing", round: fix(map[string]string{control: "TestFee", oldSource: "BUILD", emptied: "BUILD"}),
			want: "unchecked the tests do not run with the new functions emptied: BUILD; Fee: unknown"},
		{name: "to be cut off from a server proves nothing",
			round: feature(map[string]string{emptied: "TestFee !TestBulk CUTOFF", control: "TestFee !TestBulk CUTOFF"}),
			want:  "unchecked TestBulk does not pass in a copy of the workspace; CUTOFF; Bulk: unknown"},
		{name: "to skip for want of a server disproves nothing", round: feature(map[string]string{control: "~TestBulk CUTOFF", emptied: "TestFee ~TestBulk CUTOFF"}),
			want: "unchecked TestBulk does not pass in a copy of the workspace; CUTOFF; Bulk: unknown"},
		{name: "a refusal that does not matter", round: feature(map[string]string{emptied: "TestFee !TestBulk CUTOFF", control: "TestFee TestBulk CUTOFF"}),
			want: "proven TestBulk; Bulk: true"},
		{name: "the time runs out", round: fix(map[string]string{control: "TestFee", oldSource: "TIMEOUT", emptied: "TIMEOUT"}), limit: time.Second,
			want: "unchecked the time ran out: raise timeouts { proof }; Fee: unknown"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, s := c.bench(t)
			b.Thorough = c.thorough
			b.Time = cmp.Or(c.limit, time.Minute)
			proof, err := Prove(t.Context(), b, []Subject{s}, c.kind)
			got := strings.TrimSpace(string(proof.Status) + " " + strings.Join(proof.Tests, " ") + proof.Cause)
			for _, f := range proof.Functions {
				var noticed any = "unknown"
				if f.Noticed != nil {
					noticed = *f.Noticed
				}
				got += fmt.Sprintf("; %s: %v", f.Name, noticed)
			}
			if got != c.want || err != nil {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}
