package tree

import (
	"os"
	"path/filepath"
	"testing"
	"time"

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
	ended, err := process.Run(t.Context(), c.Confine(process.Spec{Argv: []string{"sh", "-c", script}, Dir: c.Root, Timeout: time.Minute, Limit: 1 << 20, Merge: true}))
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

func TestTheFenceCoversTheOriginal(t *testing.T) {
	w := openWith(t, t.TempDir(), "one")
	c := freshCopy(t, w)
	defer c.Close()
	if c.fence[0] != "unshare" {
		t.Skip("this machine allows no mount namespace")
	}
	if got := runIn(t, c, "printf two >"+w.Root+"/a; cat a"); got != "two" {
		t.Errorf("the copy has %q", got)
	}
	if got, _ := os.ReadFile(filepath.Join(w.Root, "a")); string(got) != "one" {
		t.Errorf("the original has %q", got)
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
