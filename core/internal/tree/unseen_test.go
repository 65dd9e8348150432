package tree

import (
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestEditsToDependencies(t *testing.T) {
	const installed = `put() { for f; do mkdir -p "$(dirname "$f")"; echo new >"$f"; done; }
		N=node_modules P=node_modules/.pnpm/c@1/node_modules/c S=.venv/lib/site-packages
		`
	for name, c := range map[string]struct{ steps, want string }{
		"an edit":                        {"put $N/a/index.js", "node_modules/a/index.js"},
		"the only file of its folder":    {"rm $N/a/lib/x.js; put $N/a/lib/x.js", "node_modules/a/lib/x.js"},
		"an edit beside an install":      {"put $N/a/index.js $N/b/package.json $N/b/index.js $N/a/$N/d/package.json", "node_modules/a/index.js"},
		"in pnpm's folder":               {"put $P/index.js", "node_modules/.pnpm/c@1/node_modules/c/index.js"},
		"in Python, and compiled":        {"put $S/p/core.py $S/p/__pycache__/core.pyc", ".venv/lib/site-packages/p/core.py"},
		"a module with no folder":        {"put $S/six.py", ".venv/lib/site-packages/six.py"},
		"an install":                     {"put $N/b/package.json $N/b/lib/x.js $N/.package-lock.json", ""},
		"an upgrade":                     {"rm -r $N/a; put $N/a/package.json $N/a/index.js $N/a/lib/x.js", ""},
		"an upgrade in Python":           {"rm -r $S/six*; put $S/six.py $S/six-2.dist-info/RECORD .venv/bin/six.py", ""},
		"an editable install":            {"put $S/finder.py $S/own.egg-info/PKG-INFO", ""},
		"tools' caches":                  {"put $N/.cache/x.js $N/.vite/deps/x.js", ""},
		"another project links the file": {"ln $P/index.js ../linked.js", ""},
		"a script is made executable":    {"chmod +x $N/a/index.js", ""},
		"a reinstall links the edit":     {"put $P/index.js; cp -al $P ../store; rm -r $P; cp -al ../store $P", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := openWith(t, t.TempDir(), "")
			kinds := map[string]FolderKind{"node_modules": Dependencies, ".venv": Dependencies, "own.egg-info": Dependencies, "__pycache__": Cache}
			w.Folders = func(dir string) FolderKind { return kinds[filepath.Base(dir)] }
			shell := func(script string) time.Time {
				cmd := exec.Command("sh", "-ec", installed+script+"; sleep 0.05")
				cmd.Dir = w.Root
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatal(err, string(out))
				}
				return time.Now()
			}
			from := shell(`put $N/a/package.json $N/a/index.js $N/a/lib/x.js $P/package.json $P/index.js $N/.cache/old.js $N/.cache/x.js \
				$S/p/__init__.py $S/p/core.py $S/six.py $S/six-1.dist-info/RECORD .venv/bin/activate`)
			isCode := func(name string) bool { return path.Ext(name) == ".js" || path.Ext(name) == ".py" }
			found, err := w.Unseen(t.Context(), Search{From: from, Until: shell("sleep 0.05; " + c.steps), IsCode: isCode, InDependencies: true})
			if got := strings.Join(found.Dependencies, " "); got != c.want || err != nil {
				t.Errorf("got %q and %v, want %q", got, err, c.want)
			}
		})
	}
}
