// Package maven is the ecosystem of Maven projects.
package maven

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/jvm"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads the reports of Surefire and Failsafe.
var Plugin = &sdk.Ecosystem{
	Name:     "maven",
	Doc:      "Maven projects and their modules",
	Markers:  []string{"pom.xml"},
	Sources:  jvm.Sources,
	Tests:    jvm.Tests,
	Settings: []string{".mvn/maven.config"},
	Mixed:    []string{"pom.xml"},
	Clues:    []string{jvm.TestClue},
	Caches:   []string{"target"},
	Detect:   detect,
	Plan:     plan,
	Outline:  jvm.Outline,
	Mix:      mix.Parts(testParts),
}

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	if !layout.Has(project.Files, "pom.xml") || layout.IsBelow(project.Files, "pom.xml") && !jvm.HasTests(project) {
		return nil, nil
	}
	found := &sdk.Detection{Commands: [][]string{{"./mvnw", "test"}, {"mvn", "test"}}}
	poms, _ := runlog.Documents(project.Files["pom.xml"], "project") // Maven says what is wrong with a broken one
	for _, pom := range poms {
		for module := range pom.Child("modules").All("module") {
			dir := layout.Literal(strings.TrimSuffix(module.Text(), "/pom.xml"))
			found.Covers = append(found.Covers, dir, dir+"/**")
		}
	}
	return found, nil
}

// valued are the flags that take the next word.
var valued = []string{"-D", "--define", "-P", "--activate-profiles", "-pl", "--projects", "-f", "--file", "-s", "--settings", "-gs", "-t", "-T", "--threads", "-rf", "--resume-from", "-l"}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	at := command.Find(req.Command, "mvn", "mvnw", "mvnd")
	if at < 0 {
		return nil, nil
	}
	head := slices.Clone(req.Command[:at+1])
	flags, goals := command.Split(req.Command[at+1:], valued...)
	runsTests := func(goal string) bool {
		return slices.Contains([]string{"test", "surefire:test", "package", "integration-test", "verify", "install", "deploy"}, goal)
	}
	if !slices.ContainsFunc(goals, runsTests) {
		return nil, nil
	}
	flags = command.Without(flags, "-B", "--batch-mode", "-q", "--quiet", "-X", "--debug", "-e", "--errors", "-ntp", "--no-transfer-progress", "-V")
	added := []string{"--batch-mode"}
	p := &sdk.Plan{Results: "**/target/{surefire,failsafe}-reports/TEST-*.xml", Env: jvm.Env(req)}
	if req.Scratch != "" {
		if command.Name(head[at]) == "mvnd" { // which would leave a daemon
			head[at] = "mvn"
		}
		goals = withoutPublishing(goals)
		added = append(added, "-Djacoco.skip=true", "-Dcheckstyle.skip=true", "-Dspotless.check.skip=true", "-Dpmd.skip=true", "-Dspotbugs.skip=true")
	}
	// A failure would stop the modules that follow, and their tests would seem lost.
	// But a build that publishes must stop.
	if slices.Equal(goals, withoutPublishing(goals)) {
		added = append(added, "-Dmaven.test.failure.ignore=true")
	}
	if classes := layout.Selected(req.Only, classOf); classes != nil && !strings.Contains(strings.Join(flags, " "), "test=") {
		added = append(added, "-Dtest="+strings.Join(classes, ","), "-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false")
		p.Selected = true
	}
	flags = slices.DeleteFunc(flags, func(flag string) bool { return slices.Contains(added, flag) })
	p.Command = slices.Concat(head, added, flags, goals)
	return p, nil
}

// withoutPublishing stops before the phases and goals that write to a repository.
func withoutPublishing(goals []string) []string {
	var kept []string
	for _, goal := range goals {
		switch {
		case goal == "install" || goal == "deploy":
			kept = append(kept, "verify")
		case !runlog.Has(goal, "install", "deploy", "publish", "release:"):
			kept = append(kept, goal)
		}
	}
	return kept
}

// classOf selects a class with those nested in it, if Surefire runs it by default.
func classOf(test sdk.Selection) (string, bool) {
	class, isJava := strings.CutSuffix(path.Base(test.File), ".java")
	return class + "," + class + "$*", isJava && strings.HasSuffix(strings.TrimSuffix(class, "s"), "Test")
}

var testElement = scan.Regexp(`(?s)<plugin>.*?</plugin>|<(?:skipTests|skipITs|test|argLine|testSourceDirectory|(?:maven\.test|surefire)\.[\w.]+)>[^<]*</[\w.]+>`)

// testParts finds the settings of Surefire and Failsafe, and the properties that they read.
func testParts(pom string) []sdk.Span {
	var spans []sdk.Span
	for _, at := range testElement().FindAllStringIndex(pom, -1) {
		element := pom[at[0]:at[1]]
		if !strings.HasPrefix(element, "<plugin>") || runlog.Has(element, "maven-surefire-plugin", "maven-failsafe-plugin") {
			spans = append(spans, sdk.Span{Start: at[0], End: at[1]})
		}
	}
	return spans
}
