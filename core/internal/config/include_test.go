package config

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// project holds files by their paths from /p.
type project map[string]string

func (p project) loader() Loader {
	return Loader{Version: "v1.4.2", ReadFile: func(path string) ([]byte, error) {
		text, ok := p[strings.TrimPrefix(path, "/p/")]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}}
}

func (p project) load(t *testing.T) *Config {
	t.Helper()
	c, err := p.loader().Load("/p", "", "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func layered() project {
	return project{
		"verdict.hcl": `gate { mode = "mvp" }
include "org" { source = "policy/org.hcl" }
include "team" { source = "policy/team.hcl" }
tests "unit" { retries = 2 }
ladder "confidence" { rungs = ["json", "score"] }
`,
		"policy/org.hcl": `include "base" { source = "base.hcl" }
gate {
  mode         = "enterprise"
  stall_rounds = 7
}`,
		"policy/team.hcl": `include "base" { source = "./base.hcl" }`,
		"policy/base.hcl": "\ufeffrequired_version = \">= 1.2\"\r\ngate { stall_rounds = 5 }\r\ntests \"unit\" { command = [\"make\"] }\r\n" +
			"ladder \"confidence\" { weak = [\"score\", \"words\"] }\r\n",
	}
}

func TestIncludesLieBeneathTheirFile(t *testing.T) {
	c := layered().load(t)
	got := []any{c.Gate.Mode, c.Gate.StallRounds, c.Tests[0].Command, c.Tests[0].Retries, c.Confidence, c.Files()}
	want := []any{
		"mvp", 7, []string{"make"}, 2, Ladder{Rungs: []string{"json", "score"}, Weak: []string{"words"}},
		[]string{"/p/verdict.hcl", "/p/policy/org.hcl", "/p/policy/base.hcl", "/p/policy/team.hcl"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	shown := strings.Join(strings.Fields(string(c.Show())), " ")
	for _, line := range []string{`required_version = ">= 1.2" # policy/base.hcl:1`, `mode = "mvp" # verdict.hcl:1`, `stall_rounds = 7 # policy/org.hcl:4`} {
		if !strings.Contains(shown, line) {
			t.Errorf("config show lacks %s:\n%s", line, c.Show())
		}
	}
}

func TestTheDigestCoversEveryFile(t *testing.T) {
	alone := project{"verdict.hcl": "gate {}", "verdict.lock.hcl": "# not in use"}
	if got := alone.load(t).SHA256; got != Digest([]byte("gate {}")) {
		t.Errorf("a config of one file has the digest %s, which is not the file's", got)
	}
	before := layered().load(t).SHA256
	for name := range layered() {
		changed := layered()
		changed[name] += "\n"
		if _, err := changed.loader().Load("/p", "", before); err == nil || !strings.Contains(err.Error(), "--config-sha256") {
			t.Errorf("a change to %s gave %v", name, err)
		}
	}
}

func TestALaterCommandReplacesARelease(t *testing.T) {
	c := project{
		"verdict.hcl": "include \"org\" { source = \"org.hcl\" }\nplugin \"acme\" { command = [\"./acme\"] }",
		"org.hcl":     "plugin \"acme\" {\n source = \"https://example.com/a.tar.gz\"\n version = \"1\"\n}",
	}.load(t)
	if diff := cmp.Diff([]*Plugin{{Name: "acme", Command: []string{"./acme"}}}, c.Plugins); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesInSharedPolicy(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const remote = `include "org" { source = "https://example.com/v2.hcl" }`
	release := func(attributes ...string) project {
		return project{"verdict.hcl": "plugin \"acme\" {\n" + strings.Join(attributes, "\n") + "\n}"}
	}
	for _, tc := range []struct {
		name  string
		files project
		want  string
	}{
		{"cycle", project{"verdict.hcl": `include "a" { source = "a.hcl" }`, "a.hcl": `include "b" { source = "verdict.hcl" }`},
			"a.hcl:1: the includes form a cycle: verdict.hcl -> a.hcl -> verdict.hcl"},
		{"missing file", project{"verdict.hcl": `include "a" { source = "a.hcl" }`}, `verdict.hcl:1: cannot read include "a", a.hcl`},
		{"mistake in the include", project{"verdict.hcl": `include "a" { source = "a.hcl" }`, "a.hcl": "\ngat {}"}, `a.hcl:2: unknown block "gat"`},
		{"no source", project{"verdict.hcl": `include "a" {}`}, "needs source"},
		{"misspelt", project{"verdict.hcl": `inclde "a" {}`}, `did you mean "include"`},
		{"not installed", project{"verdict.hcl": remote}, `include "org" is not installed: run verdict install`},
		{"other source in the lock", project{"verdict.hcl": remote, "verdict.lock.hcl": "include \"org\" {\nsource = \"v1\"\nsha256 = \"" + Digest(nil) + "\"\n}"},
			"is locked to v1: run verdict install --upgrade"},
		{"conflict in the lock", project{"verdict.hcl": remote, "verdict.lock.hcl": "<<<<<<< HEAD"}, "restore the lock"},
		{"newer verdict", project{"verdict.hcl": "required_version = \">= 2\"\nnovelty {}"}, "needs verdict >= 2, and this is v1.4.2"},
		{"bad condition", project{"verdict.hcl": `required_version = "new"`}, `"new" is no condition`},
		{"plugin not installed", release(`source = "https://example.com/a.tar.gz"`, `version = "1"`), `plugin "acme" is not installed: run verdict install`},
		{"no version", release(`source = "https://example.com/a.tar.gz"`), "both a source and a version"},
		{"range of versions", release(`version = ">= 1"`), "one exact version"},
		{"source and command", release(`source = "https://example.com/a.tar.gz"`, `command = ["a"]`), "takes no command"},
		{"unknown placeholder", release(`source = "https://example.com/{name}.tar.gz"`), "only {version}, {os} and {arch}"},
		{"plain http", release(`source = "http://example.com/a.tar.gz"`), "use https"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, err := tc.files.loader().Load("/p", "", ""); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestResolve(t *testing.T) {
	local, web := Source{Path: "/p/verdict.hcl"}, Source{URL: "https://example.com/policy/org.hcl"}
	git := Source{URL: "https://example.com/p.git", Path: "go/org.hcl", Ref: "v1"}
	for _, tc := range []struct {
		name          string
		from          Source
		written, want string // want is the source, or a part of the error
	}{
		{"path", local, "../a.hcl", "/a.hcl"},
		{"loopback", local, "http://[::1]:80/a.hcl", "http://[::1]:80/a.hcl"},
		{"git over ssh", local, "git::git@example.com:org/p.git//a.hcl?ref=v1", "git::git@example.com:org/p.git//a.hcl?ref=v1"},
		{"git file URL", local, "git::file:///srv/p//x/a.hcl", "git::file:///srv/p//x/a.hcl"},
		{"git folder", local, "git::../q//a.hcl?ref=main", "git::/q//a.hcl?ref=main"},
		{"beside a URL", web, "../base.hcl", "https://example.com/base.hcl"},
		{"beside a file in git", git, "../base.hcl", "git::https://example.com/p.git//base.hcl?ref=v1"},
		{"out of the repository", git, "../../base.hcl", "not a file inside the repository"},
		{"local file from afar", web, "/etc/a.hcl", "cannot include a file of this machine"},
		{"local repository from afar", web, "git::file:///srv/p//a.hcl", "cannot include a repository of this machine"},
		{"plain http", local, "http://localhost.example.com/a.hcl", "use https"},
		{"plain git", local, "git::git://example.com/p//a.hcl", "not an https URL"},
		{"password", local, "https://me:s3cret@example.com/a.hcl", "no credentials"},
		{"password for git", local, "git::ssh://me:s3cret@example.com/p//a.hcl", "no credentials"},
		{"no path in git", local, "git::https://example.com/p.git?ref=v1", "two slashes"},
		{"option as a ref", local, "git::/p//a.hcl?ref=--all", "only ?ref="},
	} {
		source, err := tc.from.resolve(tc.written)
		if err == nil && source.String() != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, source, tc.want)
		}
		if err != nil && (!strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "s3cret")) {
			t.Errorf("%s: got %v, want %s", tc.name, err, tc.want)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("git::https://example.com/p.git//a.hcl?ref=v1")
	f.Add("../a.hcl")
	f.Fuzz(func(t *testing.T, written string) {
		source, err := Source{URL: "https://example.com/a.hcl"}.resolve(written)
		if err == nil && (source.IsLocal() || isLocalRepository(source.URL)) {
			t.Errorf("a fetched file reached %s on this machine", source)
		}
	})
}

func TestRequiredVersion(t *testing.T) {
	for conditions, want := range map[string]bool{
		"1.4.2": true, "= v1.4": false, ">=1.4, <2": true, "> 1.4.2": false, "<= 1.4.2": true, "!= 1.4.2": false, ">= 1.10": false,
		"~> 1.2": true, "~> 1.2.0": false, "~> 1.4.1": true, "~> 0.9": false,
	} {
		if got, err := meets("v1.4.2", conditions); got != want || err != nil {
			t.Errorf("%s: got %v, %v", conditions, got, err)
		}
	}
	for version, want := range map[string]string{"1.2.0": "v1.2.0", "v1.2.0-3-gabc-dirty": "v1.2.0", "devel": "", "1234567": "", "v0.0.0-20260101-abc": ""} {
		if got := releaseOf(version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
	c, err := parse(`required_version = ">= 9"`)
	if err != nil || len(c.Warnings()) != 1 {
		t.Errorf("a build with no version got %v and %q, want one warning", err, c.Warnings())
	}
}
