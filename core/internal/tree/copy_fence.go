package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/verdict/verdict/core/internal/process"
)

// fenceScript takes a folder to mount read-only and where, then pairs of folders
// to mount over one another, "--", and a command.
const fenceScript = `set -e
[ -z "$1" ] || mount --bind -o ro "$1" "$2"; shift 2
while [ "$1" != -- ]; do mount --bind "$1" "$2"; shift 2; done; shift
exec "$@"`

// findFence returns the words that go before a command in the copy. Where Linux
// allows it, they run the command in a mount namespace in which the copy covers the
// originals. A path that relocation missed then leads to the copy all the same.
func (c *Copy) findFence(ctx context.Context) []string {
	// A shell looks the program up on the command's own PATH, which has been relocated.
	none := []string{"/bin/sh", "-c", `exec "$@"`, "sh"}
	temp, _ := filepath.EvalSymlinks(os.TempDir())
	mounts := []string{"", ""}
	if user := c.work.user; user != nil {
		mounts = []string{filepath.Join(user.common, "objects"), c.borrowedObjects()}
	}
	for _, one := range slices.Backward(c.moves) {
		if within(c.dir, one.from) || within(temp, one.from) {
			return none
		}
		mounts = append(mounts, one.to, one.from)
	}
	if _, err := os.Stat("/proc/self/ns/mnt"); err != nil {
		return none
	}
	trial := process.Spec{Argv: append(fenceWords([]string{c.Scratch, c.Scratch, c.Scratch, c.Scratch}), "true"), Timeout: 10 * time.Second, Limit: 1 << 20}
	if ended, err := process.Run(ctx, trial); err != nil || ended.ExitCode != 0 {
		return none
	}
	return fenceWords(mounts)
}

func fenceWords(mounts []string) []string {
	script := slices.Concat([]string{"/bin/sh", "-c", fenceScript, "sh"}, mounts, []string{"--"})
	if os.Geteuid() == 0 {
		return append([]string{"unshare", "--mount"}, script...)
	}
	// Mounting needs root's rights in a user namespace. A second one gives the user's own back.
	return slices.Concat([]string{"unshare", "--user", "--map-root-user", "--mount"}, script,
		[]string{"unshare", "--user", "--map-user=" + strconv.Itoa(os.Geteuid()), "--map-group=" + strconv.Itoa(os.Getegid()), "--"})
}
