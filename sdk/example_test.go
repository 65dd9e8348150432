package sdk_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// This is the whole of a plugin's main function.
func ExampleServe() {
	sdk.Serve(&sdk.Pattern{
		Name: "stars",
		Doc:  `a rating out of five, such as "Rating: 4/5 stars"`,
		Kind: sdk.Confidence,
		Find: sdk.Regexp(`(?i)\brating: (?P<value>[0-5]/5) stars\b`),
	})
}

func ExampleRegexp() {
	find := sdk.Regexp(`(?i)\brating: (?P<value>[0-5]/5) stars\b`)
	report := &sdk.Report{Blocks: []sdk.Block{{Line: 1, Parent: -1, Text: "Rating: 4/5 stars"}}}
	matches, err := find(context.Background(), report)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range matches {
		fmt.Println(m.Label, m.Value, m.Start, m.End)
	}
	// Output: Rating 4/5 8 11
}

func ExampleAdapter() {
	adapter := &sdk.Adapter{
		Name: "probes",
		Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
			if !strings.HasPrefix(output.Text, "probing\n") {
				return nil, nil // not this runner's output
			}
			return &sdk.Run{
				Passed:   strings.Count(output.Text, "\ngood "),
				Failed:   strings.Count(output.Text, "\nbad "),
				Finished: strings.HasSuffix(output.Text, "\ndone\n"),
			}, nil
		},
	}
	run, err := adapter.Parse(context.Background(), &sdk.Output{Text: "probing\ngood login\nbad logout\ndone\n"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Passed, run.Failed, run.Finished)
	// Output: 1 1 true
}

func ExampleReport_Children() {
	report := &sdk.Report{Blocks: []sdk.Block{
		{Kind: sdk.Heading, Parent: -1, Text: "Findings"},
		{Kind: sdk.Item, Parent: 0, Text: "The token is logged"},
		{Kind: sdk.Item, Parent: 1, Text: "in auth.go"},
		{Kind: sdk.Item, Parent: 0, Text: "The lock is never released"},
	}}
	for _, i := range report.Children(0) {
		fmt.Println(report.Blocks[i].Text)
	}
	// Output:
	// The token is logged
	// The lock is never released
}
