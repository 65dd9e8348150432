package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/verdict/verdict/internal/spawn"
)

var swept sync.Once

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
		if digits, ok := strings.CutPrefix(name, spawn.SocketPrefix); !ok || digits == "" || strings.Trim(digits, "0123456789") != "" {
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
