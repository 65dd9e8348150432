package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/process"
)

// install makes a file the database of a new state folder.
func install(t *testing.T, from string) (path string, content []byte) {
	path = newState(t)
	content, err := os.ReadFile(from)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
	return path, content
}

// The fixture was written by the first release. Never write it again.
func TestReadsVersion1SQLite(t *testing.T) {
	install(t, "testdata/v1.db")
	s := open(t, "")
	wantSample(t, s)
	must(t, s.Append(t.Context(), Record{Task: "login", Kind: "round"}))
	equal(t, len(records(t, s, "login", "round")), 2)
}

func TestNewerSQLiteIsLeftAlone(t *testing.T) {
	newer := filepath.Join(t.TempDir(), "newer.db")
	db, err := sql.Open("sqlite", newer)
	must(t, err)
	_, err = db.Exec("CREATE TABLE other (x); PRAGMA user_version = 2")
	must(t, errors.Join(err, db.Close()))
	path, before := install(t, newer)

	_, err = Open(t.Context(), "")
	wantError(t, err, path, "layout version 2", "upgrade verdict")
	after, err := os.ReadFile(path)
	must(t, err)
	equal(t, after, before)
}

func TestDamagedDatabase(t *testing.T) {
	path, _ := install(t, "sqlite.go")
	_, err := Open(t.Context(), "")
	wantError(t, err, path, "damaged")
}

func TestDatabaseThatCannotBeOpened(t *testing.T) {
	must(t, os.MkdirAll(newState(t), 0o700))
	_, err := Open(t.Context(), "")
	wantError(t, err, "cannot open the store", "permissions")
}

func TestNewDatabase(t *testing.T) {
	path := newState(t)
	var mode string
	must(t, open(t, "").(*sqliteStore).db.QueryRow("PRAGMA journal_mode").Scan(&mode))
	equal(t, mode, "wal")
	_, err := os.Stat(path)
	must(t, err)
	info, err := os.Stat(filepath.Dir(path))
	must(t, err)
	equal(t, info.Mode().Perm(), 0o700)
}

func TestFullDatabaseKeepsNoPartOfAnAppend(t *testing.T) {
	newState(t)
	s := open(t, "")
	_, err := s.(*sqliteStore).db.Exec("PRAGMA max_page_count = 8")
	must(t, err)
	small, big := Record{Task: "t", Kind: "k"}, Record{Task: "t", Kind: "k", Data: []byte(strings.Repeat("1", 1<<20))}
	wantError(t, s.Append(t.Context(), small, big), "the disk may be full")
	must(t, s.Append(t.Context(), small))
	equal(t, len(records(t, s, "t")), 1)
}

func TestWaitForTheLockEndsWithTheContext(t *testing.T) {
	path := newState(t)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	held, err := process.TryLock(path+".lock", process.Exclusive)
	must(t, err)
	defer held.Release()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Open(ctx, ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestStateDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_STATE_HOME", "relative")
	want := filepath.Join(home, ".local/state/verdict")
	if runtime.GOOS == "darwin" {
		want = filepath.Join(home, "Library/Application Support/verdict")
	}
	got, err := StateDir()
	must(t, err)
	equal(t, got, want)

	t.Setenv("HOME", "")
	_, err = Open(t.Context(), "")
	wantError(t, err, "no home folder", "set XDG_STATE_HOME")

	file := filepath.Join(home, "file")
	must(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("HOME", file)
	_, err = StateDir()
	wantError(t, err, file, "not a directory", "set XDG_STATE_HOME")

	if os.Geteuid() != 0 { // root can write anywhere
		t.Setenv("HOME", home)
		must(t, os.Chmod(want, 0o500))
		_, err = StateDir()
		wantError(t, err, want, "permission denied", "set XDG_STATE_HOME")
	}
}
