package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestReleaseDoesNotWaitForAChildThatHoldsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	lock, err := TryLock(path, Exclusive)
	if err != nil {
		t.Fatal(err)
	}
	// This child keeps the file for good, as any child does between fork and exec.
	child := exec.Command("sleep", "60")
	child.ExtraFiles = []*os.File{lock.file}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = child.Process.Kill(), child.Wait() }()
	if _, err := TryLock(path, Exclusive); !errors.Is(err, ErrLocked) {
		t.Fatalf("a held lock gave %v", err)
	}
	lock.Release()
	again, err := TryLock(path, Exclusive)
	if err != nil {
		t.Fatalf("a released lock gave %v", err)
	}
	again.Release()
}

func TestTempDirClearsOnlyWhatNobodyUses(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	used, remove, err := TempDir()
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	if err := os.MkdirAll(filepath.Join(os.TempDir(), tempPrefix+"killed", "inside"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, removeSecond, err := TempDir()
	if err != nil {
		t.Fatal(err)
	}
	removeSecond()
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); !slices.Equal(left, []string{used}) {
		t.Errorf("got %v, want only %s", left, used)
	}
}
