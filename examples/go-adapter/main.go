// Go-adapter teaches verdict the output of Perl's prove. See README.md.
package main

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/sdk"
)

var plugin = &sdk.Adapter{
	Name:  "prove",
	Doc:   "Perl's prove, with each test file as one test",
	Parse: parse,
}

func main() { sdk.Serve(plugin) }

var (
	progress = regexp.MustCompile(`^(\S+\.t) \.+ ?(ok|skipped: .*)?$`)
	place    = regexp.MustCompile(`^# +(?:Failed test.* )?at (\S+) line (\d+)\.$`)
	problem  = regexp.MustCompile(`^(\S+\.t) +\(Wstat: `)
)

// parse only reports what it read. verdict decides whether that is green.
func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	r := reader{places: map[string]int{}}
	for line := range strings.SplitSeq(output.Text, "\n") {
		r.read(line)
	}
	if len(r.run.Tests) == 0 {
		return nil, nil
	}
	for i, test := range r.run.Tests {
		switch test.Status {
		case sdk.Passed:
			r.run.Passed++
		case sdk.Skipped:
			r.run.Skipped++
		case sdk.Failed:
			r.run.Failed++
			r.run.Tests[i].File, r.run.Tests[i].Line = test.Name, r.places[test.Name]
		}
	}
	return &r.run, nil
}

type reader struct {
	run      sdk.Run
	places   map[string]int // the line of each file's first failure
	reported *sdk.Test      // the file that the summary report is describing
}

func (r *reader) read(line string) {
	if m := progress.FindStringSubmatch(line); m != nil {
		r.start(m[1], m[2])
	} else if m := place.FindStringSubmatch(line); m != nil && r.places[m[1]] == 0 {
		r.places[m[1]], _ = strconv.Atoi(m[2])
	} else if m := problem.FindStringSubmatch(line); m != nil {
		r.reported = r.find(m[1])
	} else if strings.HasPrefix(line, "  ") && r.reported != nil {
		r.reported.Message += strings.TrimSpace(line) + "\n"
	} else if line == "ok" && len(r.run.Tests) > 0 { // the file printed something first
		r.run.Tests[len(r.run.Tests)-1].Status = sdk.Passed
	} else if outcome, ok := strings.CutPrefix(line, "Result: "); ok {
		r.finish(outcome)
	}
}

// start lists a file. One with no outcome has failed, which is the zero status.
func (r *reader) start(file, outcome string) {
	test := sdk.Test{Name: file}
	if outcome == "ok" {
		test.Status = sdk.Passed
	} else if outcome != "" {
		test.Status = sdk.Skipped
	}
	r.run.Tests, r.run.Finished, r.reported = append(r.run.Tests, test), false, nil
}

// find returns the failed file of that name, or nil.
func (r *reader) find(file string) *sdk.Test {
	for i, test := range r.run.Tests {
		if test.Name == file && test.Status == sdk.Failed {
			return &r.run.Tests[i]
		}
	}
	return nil
}

// finish makes sure that a run which prove calls failed is never green.
func (r *reader) finish(outcome string) {
	named := slices.ContainsFunc(r.run.Tests, func(test sdk.Test) bool { return test.Status == sdk.Failed })
	if outcome == "FAIL" && !named {
		r.run.Errors = append(r.run.Errors, sdk.RunError{Kind: sdk.Crash, Message: "prove failed, and named no file"})
	}
	r.run.Finished, r.reported = true, nil
}
