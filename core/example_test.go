package core_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/plugins"
)

func ExampleHost_Read() {
	host, err := core.Open(core.Options{Plugins: plugins.All()})
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()

	review := "**Confidence:** 85%\n\nCRITICAL: the token is logged\n\nDecision: ITERATE\n"
	reading, err := host.Read(context.Background(), strings.NewReader(review), core.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	// What the review does not state would be nil.
	fmt.Println(reading.Confidence.Value, reading.Decision.Value)
	for _, finding := range reading.Findings {
		fmt.Println(finding.Severity, finding.Text)
	}
	// Output:
	// 0.85 ITERATE
	// CRITICAL the token is logged
}

func ExampleHost_ReadTests() {
	host, err := core.Open(core.Options{Plugins: plugins.All()})
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()

	output := "--- PASS: TestAdd (0.00s)\n--- FAIL: TestDivide (0.00s)\nFAIL\nFAIL\texample.com/calc\t0.002s\n"
	run, err := host.ReadTests(context.Background(), strings.NewReader(output), "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Green, run.Failed, run.Failures[0].Name)
	// Output: false 1 TestDivide
}
