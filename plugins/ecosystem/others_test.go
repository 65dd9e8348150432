package ecosystem_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/cmake"
	"github.com/verdict/verdict/plugins/ecosystem/dotnet"
	"github.com/verdict/verdict/plugins/ecosystem/gradle"
	"github.com/verdict/verdict/plugins/ecosystem/maven"
	"github.com/verdict/verdict/plugins/ecosystem/php"
	"github.com/verdict/verdict/plugins/ecosystem/ruby"
	"github.com/verdict/verdict/sdk"
)

func TestExperimentsWithBuildTools(t *testing.T) {
	for name, c := range map[string]struct {
		ecosystem     *sdk.Ecosystem
		command, only string
		has, lacks    []string // words of the plan's command and variables
	}{
		"maven installs nothing":    {maven.Plugin, "mvnd -q clean install deploy:deploy", "", []string{"mvn", "verify"}, []string{"mvnd", "install", "deploy:deploy", "-q"}},
		"maven selects a class":     {maven.Plugin, "./mvnw test", "src/test/java/CartTest.java", []string{"-Dtest=CartTest,CartTest$*"}, nil},
		"maven selects no helper":   {maven.Plugin, "mvn test", "src/test/java/Builder.java", nil, []string{"-DfailIfNoTests=false"}},
		"gradle leaves no daemon":   {gradle.Plugin, "./gradlew --daemon test publishToMavenLocal", "", []string{"--no-daemon", "cleanTest"}, []string{"--daemon", "publishToMavenLocal"}},
		"gradle reruns other tasks": {gradle.Plugin, "gradle check", "", []string{"--rerun-tasks"}, nil},
		"dotnet builds its copy":    {dotnet.Plugin, "dotnet test --no-build -o /out", "", []string{"MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false"}, []string{"--no-build", "/out"}},
		"ctest builds its copy":     {cmake.Plugin, "ctest --test-dir /out -R cart", "", []string{"--build-and-test", "cart"}, []string{"/out"}},
		"rspec selects a file":      {ruby.Plugin, "bundle exec rspec -f d --fail-fast", "spec/cart_spec.rb", []string{"spec/cart_spec.rb", "json"}, []string{"d", "--fail-fast"}},
		"rspec keeps its paths":     {ruby.Plugin, "rspec spec/unit", "spec/cart_spec.rb", []string{"spec/unit"}, []string{"spec/cart_spec.rb"}},
		"phpunit selects a class":   {php.Plugin, "php vendor/bin/phpunit", "tests/CartTest.php", []string{"/(CartTest)::/", "--no-coverage"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			request := &sdk.PlanRequest{Command: strings.Fields(c.command), Temp: "/temp", Scratch: "/scratch"}
			if c.only != "" {
				request.Only = []sdk.Selection{{File: c.only}}
			}
			plan, err := c.ecosystem.Plan(t.Context(), request)
			if plan == nil || err != nil {
				t.Fatalf("got no plan, and the error %v", err)
			}
			words := slices.Concat(plan.Command, plan.Env)
			for _, word := range slices.Concat(c.has, c.lacks) {
				if want := slices.Contains(c.has, word); slices.Contains(words, word) != want {
					t.Errorf("%q in %q: want %v", word, words, want)
				}
			}
		})
	}
}

func TestMavenStopsBeforePublishingAFailure(t *testing.T) {
	plan, _ := maven.Plugin.Plan(t.Context(), &sdk.PlanRequest{Command: []string{"mvn", "deploy"}})
	if slices.Contains(plan.Command, "-Dmaven.test.failure.ignore=true") {
		t.Errorf("%q would deploy what fails its tests", plan.Command)
	}
}

func TestBuildsCoverTheirModules(t *testing.T) {
	for name, c := range map[string]struct {
		ecosystem  *sdk.Ecosystem
		file, text string
		want       []string
	}{
		"maven":           {maven.Plugin, "pom.xml", "<project><modules><module>cart</module><!-- <module>old</module> --></modules></project>", []string{"cart", "cart/**"}},
		"gradle":          {gradle.Plugin, "settings.gradle", "include ':cart', 'lib:tax'\ninclude(\"web\")\nincludeBuild 'tools'", []string{"cart", "lib/tax", "web"}},
		"gradle computed": {gradle.Plugin, "settings.gradle", "names.each { include it }", []string{"**"}},
		"solution":        {dotnet.Plugin, "Shop.slnx", `<Project Path="src\Cart\Cart.csproj" />`, []string{"src/Cart"}},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := c.ecosystem.Detect(t.Context(), &sdk.Project{Files: map[string]string{c.file: c.text}})
			if found == nil || err != nil || !slices.Equal(found.Covers, c.want) {
				t.Errorf("got %+v and %v, want it to cover %q", found, err, c.want)
			}
		})
	}
}

func TestBuildFilesAreMixed(t *testing.T) {
	const surefire = "<plugin>\n<artifactId>maven-surefire-plugin</artifactId>\n<argLine>-Drate=%</argLine>\n</plugin>\n"
	withRate := func(rate string) string { return strings.Replace(surefire, "%", rate, 1) }
	for name, c := range map[string]struct {
		ecosystem           *sdk.Ecosystem
		source, tests, want string
	}{
		"cmake": {
			cmake.Plugin,
			"add_library(shop cart.c tax.c)\nadd_test(NAME a\n  COMMAND true)\nset_tests_properties(a PROPERTIES WILL_FAIL TRUE)\n",
			"add_library(shop cart.c)\nadd_test(NAME a\n  COMMAND cart_test)\n",
			"add_library(shop cart.c tax.c)\nadd_test(NAME a\n  COMMAND cart_test)\n",
		},
		"maven":         {maven.Plugin, "<version>2</version>\n" + withRate("4"), "<version>1</version>\n" + withRate("5"), "<version>2</version>\n" + withRate("5")},
		"gradle":        {gradle.Plugin, "version = 2\ntasks.named('test') {\n  exclude 'Cart*'\n}\n", "version = 1\n", "version = 2\n"},
		"only a layout": {gradle.Plugin, "version = 2\ntest { }", "version = 1\ntest {\n}\n", "version = 2\ntest { }"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := c.ecosystem.Mix(t.Context(), &sdk.MixRequest{Source: c.source, Tests: c.tests}); got != c.want || err != nil {
				t.Errorf("got %q and %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestSkipsKnowTheirCondition(t *testing.T) {
	for name, c := range map[string]struct {
		ecosystem   *sdk.Ecosystem
		path, text  string
		conditional bool
	}{
		"ruby, plain":        {ruby.Plugin, "a_spec.rb", "it 'a' do\n  skip 'later'\nend\n", false},
		"ruby, a modifier":   {ruby.Plugin, "a_spec.rb", "it 'a' do\n  skip 'later' if windows?\nend\n", true},
		"ruby, a branch":     {ruby.Plugin, "a_spec.rb", "it 'a' do\n  unless online\n    skip\n  end\nend\n", true},
		"ruby, metadata":     {ruby.Plugin, "a_spec.rb", "it 'a', skip: windows? do\nend\n", true},
		"php, plain":         {php.Plugin, "ATest.php", "<?php class ATest { function testA() { if ($a) { f(); } self::markTestSkipped(); } }", false},
		"php, a branch":      {php.Plugin, "ATest.php", "<?php class ATest { function testA() { if ($a) $this->markTestSkipped(); } }", true},
		"java, false":        {maven.Plugin, "ATest.java", "class ATest { @Test void a() { assumeTrue(false); } }", false},
		"java, a platform":   {maven.Plugin, "ATest.java", "class ATest { @Test @DisabledOnOs(WINDOWS) void a() {} }", true},
		"c#, after a return": {dotnet.Plugin, "ATests.cs", "class A { [Test] void B() { if (ok) { return; } Assert.Ignore(); } }", true},
	} {
		t.Run(name, func(t *testing.T) {
			outline, err := c.ecosystem.Outline(t.Context(), &sdk.File{Path: c.path, Text: c.text})
			if outline == nil || err != nil || len(outline.Skips) != 1 || outline.Skips[0].Conditional != c.conditional {
				t.Errorf("got %+v and %v, want one skip with Conditional %v", outline, err, c.conditional)
			}
		})
	}
}
