// Package xunit reads the XML reports of xUnit.net.
package xunit

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the tests, and checks each assembly's totals against them.
var Plugin = &sdk.Adapter{
	Name: "xunit",
	Doc:  "xUnit.net's XML, versions 1 to 3",
	Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
		// Manifests and build files have such elements too.
		if !runlog.Has(output.Text, " run-date=", " test-framework=", "<assemblies") {
			return nil, nil
		}
		return runlog.XMLReports(output.Text, "xUnit.net", read, "assemblies", "assembly")
	},
}

var statuses = map[string]sdk.Status{"Pass": sdk.Passed, "Skip": sdk.Skipped, "NotRun": sdk.Skipped}

func read(run *runlog.Run, element *runlog.Element) {
	if element.Name == "assemblies" {
		for assembly := range element.All("assembly") {
			var one runlog.Run
			read(&one, assembly)
			run.Add(one.Done())
		}
		return
	}
	run.Took(element.Attr("time") + "s")
	for _, group := range element.Children { // a collection, or in version 1 a class
		for test := range group.All("test") {
			run.Count(runlog.DotnetTest(test.Attr("type"), test.Attr("name"), statuses[test.Attr("result")],
				test.Child("failure", "message").Text(), test.Child("failure", "stack-trace").Text()))
		}
		if failure := group.Child("failure"); failure != nil { // of a fixture, in version 1
			run.Fault(sdk.Crash, group.Attr("name")+" failed outside its tests:", runlog.Head(failure.Child("message").Text(), 10))
		}
	}
	for fault := range element.Child("errors").All("error") {
		run.Fault(sdk.Crash, "an error outside the tests ("+fault.Attr("type")+"):", runlog.Head(fault.Child("failure", "message").Text(), 10))
	}
	if !run.Red() {
		run.CheckTotals(element.Attr("name"), element.Int("failed")+element.Int("errors") > 0, element.Int("total"), run.Ran())
	}
}
