package rules

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/result"
)

func TestLinesNameTheGapsThatMatter(t *testing.T) {
	at := func(file string, line, count int, status result.LineStatus, detail string) Lines {
		return Lines{Lines: result.Lines{File: file, Line: line, EndLine: line + count - 1, Status: status, Detail: detail}, Count: count}
	}
	many := []Lines{
		at("bench.go", 1, 9, result.LineNotRun, ""), at("cart.go", 1, 4, result.LineNoticed, ""), at("cart.go", 10, 1, result.LineNotRun, ""),
		at("cart.go", 20, 1, result.LineUnnoticed, "it is left out"), at("cart.go", 31, 4, result.LineNotRun, ""),
	}
	const summary = "4 of 19 changed lines checked; no test runs cart.go:31-34 (and 11 lines elsewhere)"
	for _, c := range []struct {
		name, setting string
		proof         Proof
		want          []string
	}{
		{name: "all checked", proof: Proof{Lines: many[1:2]}, want: []string{"4 of 4 changed lines checked"}},
		{name: "another language", proof: Proof{NotProbed: []string{"lib.rs"}}, want: []string{"lines are not checked in lib.rs, only functions"}},
		{name: "three warnings", proof: Proof{Lines: many}, want: []string{summary, "warns of cart.go:31", "warns of cart.go:10", "warns of cart.go:20"}},
		{name: "required", setting: LinesRequired, proof: Proof{Lines: many},
			want: []string{summary, "fails for cart.go:31", "fails for cart.go:10", "fails for cart.go:20", "fails for bench.go:1"}},
		{name: "what was not tried is no gap", proof: Proof{Lines: []Lines{at("cart.go", 1, 2, result.LineUnchecked, "no time")}},
			want: []string{"0 of 2 changed lines checked; 2 not found out: no time"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := &Evidence{Proof: &c.proof}
			e.Gate.Lines = c.setting
			o := lines(e)
			got := []string{o.Detail}
			for _, r := range o.Reasons {
				got = append(got, fmt.Sprintf("fails for %s:%d", r.File, r.Line))
			}
			for _, r := range o.Warnings {
				got = append(got, fmt.Sprintf("warns of %s:%d", r.File, r.Line))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
