package spawn

import (
	"os"
	"strings"
)

const (
	// SocketPrefix begins the name of each socket folder. Digits follow it.
	SocketPrefix = "verdict-plugin-"

	// A socket's path may have 103 bytes on macOS. The folder's name takes up to
	// 26 of them, and this leaves the plugin 25 for the socket's.
	longestTempDir = 52
)

// SocketDir makes a folder that only this user can enter, in the first place
// that is short enough and can be written to.
func SocketDir() (dir string, err error) {
	for _, base := range []string{os.TempDir(), "/tmp", "/var/tmp", os.Getenv("XDG_RUNTIME_DIR")} {
		// A "|" would split the handshake.
		if !strings.HasPrefix(base, "/") || len(base) > longestTempDir || strings.ContainsAny(base, "|\n") {
			continue
		}
		if dir, err = os.MkdirTemp(base, SocketPrefix); err == nil {
			return dir, nil
		}
	}
	return "", err
}
