package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	socketPrefix = "verdict-plugin-"

	// A socket's path may have 103 bytes on macOS. The folder's name takes up to
	// 26 of them, and this leaves the plugin 25 for the socket's.
	longestTempDir = 52
)

var swept sync.Once

// socketDir makes a folder that only this user can enter, in the first place
// that is short enough and can be written to.
func socketDir() (string, error) {
	var err error
	for _, base := range []string{os.TempDir(), "/tmp", "/var/tmp", os.Getenv("XDG_RUNTIME_DIR")} {
		// A "|" would split the handshake.
		if !filepath.IsAbs(base) || len(base) > longestTempDir || strings.ContainsAny(base, "|\n") {
			continue
		}
		var dir string
		if dir, err = os.MkdirTemp(base, socketPrefix); err == nil {
			swept.Do(func() { go sweep(base) })
			return dir, nil
		}
	}
	return "", fmt.Errorf(`there is no place for its socket (%w): set TMPDIR to a short, writable folder, or use bundled { run = "in-process" }`, err)
}

// sweep removes this user's folders that were left by a verdict killed during a
// launch. No launch takes over an hour. A crowded folder is read only in part.
func sweep(base string) {
	dir, err := os.Open(base)
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(1000)
	for _, name := range names {
		if digits, ok := strings.CutPrefix(name, socketPrefix); !ok || digits == "" || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		path := filepath.Join(base, name)
		info, err := os.Lstat(path)
		if err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) == os.Getuid() {
			_ = os.RemoveAll(path)
		}
	}
}
