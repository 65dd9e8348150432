package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/plugins"
)

func readDoc(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// fenceWith returns the content of the first fenced block that holds a phrase.
func fenceWith(t *testing.T, doc, phrase string) string {
	for i, part := range strings.Split(doc, "```") {
		if _, content, _ := strings.Cut(part, "\n"); i%2 == 1 && strings.Contains(content, phrase) {
			return content
		}
	}
	t.Fatalf("no code block holds %q", phrase)
	return ""
}

// TestPluginTutorial does what docs/plugins.md tells a reader to.
func TestPluginTutorial(t *testing.T) {
	doc, dir := readDoc(t, "plugins.md"), t.TempDir()
	repo, _ := filepath.Abs("../..")
	save := func(name, phrase string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(fenceWith(t, doc, phrase)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := func(phrase, want string) {
		cmd := exec.Command("sh", "-ec", strings.ReplaceAll(fenceWith(t, doc, phrase), "~/src/verdict", `"$REPO"`))
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "REPO="+repo)
		if out, err := cmd.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(out) {
			t.Fatalf("%s: %v, want %s in:\n%s", phrase, err, want, out)
		}
	}
	save("verdict.hcl", `pattern "confidence" "grade"`)
	run("**Grade:** B", `0\.8.*grade`)

	run("plugin new stars", `plugin "stars"`)
	save("stars/main.go", "package main")
	save("stars/testdata/example.txtar", "-- want --")
	run("go test", "PASS")
	save("verdict.hcl", `plugin "stars"`)
	run("echo 'Stars", `0\.8.*stars\.stars`)
}

func TestConfigDocNamesEveryDefault(t *testing.T) {
	host, err := core.Open(core.Options{Plugins: plugins.All(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	doc := readDoc(t, "config.md")
	for _, name := range regexp.MustCompile(`(?m)^ *(\w+) +[={"]`).FindAllStringSubmatch(host.ShowConfig(), -1) {
		if !regexp.MustCompile("`" + name[1] + "`|### " + name[1] + `\n|\b` + name[1] + ` +[={"]`).MatchString(doc) {
			t.Errorf("docs/config.md does not describe %s", name[1])
		}
	}
}
