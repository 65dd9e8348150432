package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestStateIsPrivate(t *testing.T) {
	for _, c := range []struct {
		name     string
		existing []string
		isLink   bool
		want     fs.FileMode // of the folder
	}{
		{name: "an empty folder", want: 0o700},
		{name: "a store that others could read", existing: []string{"verdict.db", "verdict.db-wal", "verdict.db-shm"}, want: 0o700},
		{name: "a folder with other files", existing: []string{"verdict.db", "notes.txt"}, want: 0o755},
		{name: "a link to a folder", isLink: true, want: 0o755},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := filepath.Dir(newState(t))
			must(t, os.MkdirAll(filepath.Dir(dir), 0o700))
			if c.isLink {
				must(t, os.Symlink(t.TempDir(), dir))
			}
			must(t, os.MkdirAll(filepath.Join(dir, "workspaces"), 0o755))
			for _, name := range c.existing {
				must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
			}
			must(t, os.Chmod(dir, 0o755))
			must(t, open(t, "").Append(t.Context(), Record{Task: "t", Kind: "k"}))
			for name, want := range map[string]fs.FileMode{".": c.want, "workspaces": 0o700, "verdict.db": 0o600, "verdict.db-wal": 0o600, "verdict.db-shm": 0o600} {
				info, err := os.Stat(filepath.Join(dir, name))
				must(t, err)
				if got := info.Mode().Perm(); got != want {
					t.Errorf("%s has mode %o, want %o", name, got, want)
				}
			}
		})
	}
}
