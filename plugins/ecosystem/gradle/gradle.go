// Package gradle is the ecosystem of Gradle builds.
package gradle

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/jvm"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// buildProducts is not all of "build", which in another language may be a new package.
const buildProducts = "build/{classes,distributions,generated,intermediates,jacoco,kotlin,libs,outputs,reports,resources,test-results,tmp}"

// Plugin reads the JUnit XML of every test task.
var Plugin = &sdk.Ecosystem{
	Name:    "gradle",
	Doc:     "Gradle builds and their subprojects",
	Markers: []string{"settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"},
	Sources: jvm.Sources,
	Tests:   jvm.Tests,
	Mixed:   []string{"build.gradle", "build.gradle.kts"},
	Clues:   []string{jvm.TestClue, "pom.xml"},
	Caches:  []string{buildProducts, ".gradle", ".kotlin"},
	Detect:  detect,
	Plan:    plan,
	Outline: jvm.Outline,
	Mix:     mix.Parts(testParts),
}

// detect leaves out a subproject, which only its build can run.
func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	files := project.Files
	isNested := layout.IsBelow(files, "settings.gradle", "settings.gradle.kts")
	isBuild := layout.Has(files, "settings.gradle", "settings.gradle.kts") || !isNested && layout.Has(files, "build.gradle", "build.gradle.kts")
	if !isBuild || isNested && !jvm.HasTests(project) {
		return nil, nil
	}
	return &sdk.Detection{
		Commands: [][]string{{"./gradlew", "test"}, {"gradle", "test"}},
		Covers:   included(layout.Text(files, "settings.gradle") + layout.Text(files, "settings.gradle.kts")),
		Guess:    layout.Has(files, "pom.xml"),
	}, nil
}

func scan(script string) *outline.Code {
	quotes := []outline.Quote{{Mark: `"""`, Multiline: true}, {Mark: "'''", Multiline: true}, {Mark: `"`}, {Mark: "'"}}
	return outline.Scan(script, &outline.Syntax{LineComments: []string{"//"}, BlockComments: true, Quotes: quotes})
}

// included returns the folders of the subprojects. Where the settings work them out, it is all folders.
func included(settings string) []string {
	code := scan(settings)
	if code == nil || strings.Contains(settings, "projectDir") {
		return []string{"**"}
	}
	var dirs []string
	for i, token := range code.Tokens {
		if !token.Is("include") {
			continue
		}
		at := i + 1
		if code.At(at).Is("(") {
			at++
		}
		for more := true; more; at += 2 {
			name := code.At(at)
			if name.Kind != outline.String || strings.Contains(name.Text, "$") || code.At(at+1).Is("+") {
				return []string{"**"}
			}
			dirs = append(dirs, layout.Literal(strings.ReplaceAll(strings.Trim(name.Text, `'":`), ":", "/")))
			more = code.At(at+1).Is(",") && !code.At(at+2).Is(")")
		}
	}
	return dirs
}

// valued are the flags that take the next word.
var valued = []string{"-x", "--exclude-task", "-p", "--project-dir", "-I", "--init-script", "-g", "--gradle-user-home", "--tests", "--max-workers", "--warning-mode", "-D", "-P"}

// plan makes the tests run: a task that is up to date writes no results.
func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	at := command.Find(req.Command, "gradle", "gradlew")
	if at < 0 {
		return nil, nil
	}
	args := command.WithoutValued(req.Command[at+1:], "--console")
	args = command.Without(args, "-q", "--quiet", "-i", "--info", "-d", "--debug", "-s", "--stacktrace", "--build-cache", "--no-build-cache", "-t", "--continuous")
	_, tasks := command.Split(args, valued...)
	if !slices.ContainsFunc(tasks, runsTests) {
		return nil, nil
	}
	added := []string{"--console=plain", "--no-build-cache"}
	if req.Scratch != "" {
		args = slices.DeleteFunc(command.Without(args, "--daemon", "--scan"), func(word string) bool { return slices.Contains(tasks, word) && publishes(word) })
		added = append(added, "--no-daemon", "-Pkotlin.compiler.execution.strategy=in-process")
	}
	if req.Scratch != "" || !slices.ContainsFunc(tasks, publishes) {
		added = append(added, "--continue")
	}
	if hasPlainTestTask(&req.Project, tasks) {
		added = append(added, "cleanTest")
	} else {
		added = append(added, "--rerun-tasks")
	}
	p := &sdk.Plan{
		Command: slices.Concat(req.Command[:at+1], added, slices.DeleteFunc(args, func(word string) bool { return slices.Contains(added, word) })),
		Results: "**/build/test-results/**/TEST-*.xml", Env: jvm.Env(req),
	}
	if req.Scratch != "" {
		p.Command = slices.Concat([]string{"sh", "-c", withOwnHome, path.Join(req.Scratch, "gradle")}, p.Command)
	}
	return p, nil
}

// withOwnHome runs a command with $0 as Gradle's home, if the user's cannot be written. That
// one then lends its settings, its downloaded distributions and its dependencies.
const withOwnHome = `home=${GRADLE_USER_HOME:-$HOME/.gradle}
if [ -d "$home" ] && ! touch -c "$home" 2>/dev/null; then
  for file in "$home"/gradle.properties "$home"/init.* "$home"/jdks/*/ "$home"/wrapper/dists/*/*/*/ "$home"/wrapper/dists/*/*/*.ok; do
    link=$0/${file#"$home"/}
    [ ! -e "$file" ] || { mkdir -p "$(dirname "$link")" && ln -sfn "$file" "${link%/}"; }
  done
  export GRADLE_USER_HOME="$0" GRADLE_RO_DEP_CACHE="$home/caches"
fi
exec "$@"`

func taskName(task string) string { return task[strings.LastIndexByte(task, ':')+1:] }

func runsTests(task string) bool {
	name := taskName(task)
	return name == "check" || name == "build" || strings.HasPrefix(name, "test") || strings.HasSuffix(strings.TrimSuffix(name, "s"), "Test")
}

func publishes(task string) bool {
	name := taskName(task)
	return strings.HasPrefix(name, "publish") || strings.HasPrefix(name, "upload") || name == "install"
}

// hasPlainTestTask reports whether cleanTest is enough to run the tests again. In
// Android builds "test" only stands for other tasks.
func hasPlainTestTask(project *sdk.Project, tasks []string) bool {
	for _, script := range project.Files {
		if strings.Contains(script, "android") {
			return false
		}
	}
	return !slices.ContainsFunc(tasks, func(task string) bool { return runsTests(task) && task != "test" && task != "cleanTest" })
}

// testParts finds the blocks that set up test tasks, such as "tasks.named('test') { ... }".
func testParts(script string) []sdk.Span {
	code := scan(script)
	if code == nil {
		return nil
	}
	var spans []sdk.Span
	for i := 0; i < len(code.Tokens); i++ {
		if !code.At(i).First || !code.At(i).Is("test", "tasks") {
			continue
		}
		next := code.Next(i)
		for next < len(code.Tokens) && !code.At(next).First && code.At(next).Parent == code.At(i).Parent {
			next = code.Next(next)
		}
		head, _, _ := strings.Cut(code.Source(i, next-1), "{")
		if strings.Contains(strings.ToLower(head), "test") {
			spans, i = append(spans, code.Span(i, next-1)), next-1
		}
	}
	return spans
}
