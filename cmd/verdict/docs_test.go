package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	examples, _ := filepath.Glob("../../examples/*/README.md")
	texts := map[string]string{}
	for _, path := range append(append(paths, examples...), "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// TestDocsShowRealOutput runs each "$ " line of a console block from the top of
// the checkout. In its output, a line of "..." stands for any lines.
func TestDocsShowRealOutput(t *testing.T) {
	t.Parallel()
	for path, text := range pages(t) {
		for _, block := range strings.Split(text, "```console\n")[1:] {
			block, _, _ = strings.Cut(block, "```\n")
			env := append(os.Environ(), isolation(t)...)
			for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
				command, want, _ := strings.Cut(step, "\n")
				cmd := exec.Command("sh", "-c", command)
				cmd.Dir, cmd.Env = "../..", env
				if got, _ := cmd.CombinedOutput(); !shows(want, string(got)) {
					t.Errorf("%s: $ %s\nshows:\n%s\ngot:\n%s", path, command, want, got)
				}
			}
		}
	}
}

func shows(want, got string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(strings.TrimSpace(want)) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*?`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(strings.TrimSuffix(line, "\n")) + `\n`)
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `\s*$`).MatchString(strings.TrimSpace(got) + "\n")
}

func TestDemoIsTheReadmesTranscript(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("sh", "../../examples/demo/demo.sh")
	cmd.Env = append(os.Environ(), isolation(t)...)
	got, err := cmd.CombinedOutput()
	for _, phrase := range []string{"$ verdict judge", "2 of 3 done"} {
		want := fenceWith(t, pages(t)["../../README.md"], phrase)
		if err != nil || !shows("...\n"+want+"...", string(got)) {
			t.Errorf("the demo ended with %v, lacks the block with %q, and printed:\n%s", err, phrase, got)
		}
	}
}

// TestWalkthroughShowsRealOutput plays the page's shell blocks, and compares each block of text with the output before it.
func TestWalkthroughShowsRealOutput(t *testing.T) {
	t.Parallel()
	played, _, _ := strings.Cut(readDoc(t, "walkthrough.md"), "## 7. ")
	home, _ := filepath.EvalSymlinks(t.TempDir())
	dir, env := home, append(os.Environ(), isolation(t)...)
	var got []byte
	for _, fence := range regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(played, -1) {
		if fence[1] == "sh" {
			cmd := exec.Command("sh", "-c", fence[2])
			cmd.Dir, cmd.Env = dir, env
			got, _ = cmd.CombinedOutput()
			dir = filepath.Join(home, "cart")
		} else if want := strings.ReplaceAll(fence[2], "/home/you", home); !shows(want, string(got)) {
			t.Errorf("the page shows:\n%s\ngot:\n%s", want, got)
		}
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	link, unlinked := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile("[^a-z0-9 #\n-]")
	for path, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			page, _ := os.ReadFile(target)
			headings := strings.ReplaceAll(unlinked.ReplaceAllString(strings.ToLower(string(page)), ""), " ", "-")
			if _, err := os.Stat(target); err != nil || (m[2] != "" && !strings.Contains(headings, "#-"+m[2]+"\n")) {
				t.Errorf("%s: %s leads nowhere", path, m[0])
			}
		}
	}
}

// TestCommandsPageNamesEveryFlag walks the help of every command.
func TestCommandsPageNamesEveryFlag(t *testing.T) {
	t.Parallel()
	page := readDoc(t, "commands.md") + readDoc(t, "cfn-loop.md")
	subcommand, flag := regexp.MustCompile(`(?m)^  ([a-z][a-z0-9-]+)  +[A-Z]`), regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z0-9-]+)`)
	var walk func(path ...string)
	walk = func(path ...string) {
		help, err := exec.Command("verdict", append(path, "--help")...).Output()
		if err != nil {
			t.Fatalf("%v: %v", path, err)
		}
		for _, m := range flag.FindAllStringSubmatch(string(help), -1) {
			if !strings.Contains(page, m[1]) {
				t.Errorf("%v %s is not in docs/commands.md", path, m[1])
			}
		}
		for _, m := range subcommand.FindAllStringSubmatch(string(help), -1) {
			if m[1] != "help" && m[1] != "completion" && m[1] != "verdict" && len(path) < 2 {
				walk(append(path, m[1])...)
			}
		}
	}
	walk()
}
