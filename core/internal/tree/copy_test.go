package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/process"
)

// openWith returns a workspace that has one file, "a".
func openWith(t *testing.T, stateDir, content string) *Workspace {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.WriteFile(filepath.Join(root, "a"), []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	w, err := Open(t.Context(), stateDir, Place{Root: root, Top: root})
	if err != nil {
		t.Fatal(err)
	}
	w.Folders = func(string) FolderKind { return Plain }
	return w
}

func freshCopy(t *testing.T, w *Workspace) *Copy {
	c, err := w.OpenCopy(t.Context(), Needs{})
	if err == nil {
		err = c.Reset(t.Context(), nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func runIn(t *testing.T, c *Copy, script string) string {
	ended, err := process.Run(t.Context(), process.Spec{Argv: []string{"sh", "-c", script}, Dir: c.Root, Timeout: time.Minute, Limit: 1 << 20, Merge: true})
	if err != nil {
		t.Fatal(err)
	}
	return string(ended.Stdout)
}

func TestResetUndoesAnEditThatKeepsSizeAndTime(t *testing.T) {
	c := freshCopy(t, openWith(t, t.TempDir(), "one"))
	defer c.Close()
	runIn(t, c, "cp -p a was; printf two >a; touch -r was a; mkdir -p locked/in; chmod 500 locked")
	if err := c.Reset(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if got := runIn(t, c, "ls; cat a"); got != "a\none" {
		t.Errorf("got %q", got)
	}
}

func TestMountsCoverTheOriginal(t *testing.T) {
	w, temp := openWith(t, t.TempDir(), "one"), t.TempDir()
	c := freshCopy(t, w)
	defer c.Close()
	script := "printf two >" + w.Root + "/a; cat a " + c.original(w.Root+"/a")
	ended, report, err := confine.Run(t.Context(), confine.Policy{Temp: temp, Writable: c.Writable(), Mounts: c.Mounts(temp)},
		process.Spec{Argv: []string{"sh", "-c", script}, Dir: c.Root, Timeout: time.Minute, Limit: 1 << 20, Merge: true})
	if !slices.Contains(report.Means, "namespaces") {
		t.Skip("this machine allows no mount namespace: ", err)
	}
	if string(ended.Stdout) != "twoone" {
		t.Errorf("the copy and the original have %q", ended.Stdout)
	}
}

func TestCopiesAvoidAPathThatAScriptWouldSplit(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	c := freshCopy(t, openWith(t, filepath.Join(home, "Application Support"), ""))
	defer c.Close()
	if strings.Contains(c.Root, " ") {
		t.Errorf("the copy is in %s", c.Root)
	}
}

func TestCopiesAreBoundedInNumber(t *testing.T) {
	stateDir := t.TempDir()
	for range mostCopies + 2 {
		freshCopy(t, openWith(t, stateDir, "")).Close()
	}
	if left, _ := os.ReadDir(filepath.Join(stateDir, "copies")); len(left) != mostCopies {
		t.Errorf("%d copies are left, want %d", len(left), mostCopies)
	}
}
