package hook

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// failureMark remembers that verdict could not check a session's last stop. It is a file, since
// the store may be what failed, and Gemini CLI forgets stop_hook_active after a tool call.
type failureMark string

func failureMarkOf(session, workspace string) failureMark {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return failureMark(filepath.Join(cache, "verdict", fmt.Sprintf("hook-failed-%x", sha256.Sum256([]byte(session+"\x00"+workspace)))))
}

// set reports whether the mark is new. One that cannot be written is not, so that the blocks end.
func (m failureMark) set() bool {
	if m == "" || exists(string(m)) {
		return false
	}
	return os.MkdirAll(filepath.Dir(string(m)), 0o700) == nil && os.WriteFile(string(m), nil, 0o600) == nil
}

func (m failureMark) clear() { _ = os.Remove(string(m)) }
