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

// fenceScript takes pairs of a folder and where to mount it read-only, "--", pairs
// to mount as they are, "--", and a command.
const fenceScript = `set -e
while [ "$1" != -- ]; do mount --bind -o ro "$1" "$2"; shift 2; done; shift
while [ "$1" != -- ]; do mount --bind "$1" "$2"; shift 2; done; shift
exec "$@"`

// findFence returns the words that go before a command in the copy. Where Linux
// allows it, they run the command in a mount namespace in which the copy covers the
// originals. A path that relocation missed then leads to the copy all the same.
func (c *Copy) findFence(ctx context.Context) []string {
	// A shell looks the program up on the command's own PATH, which has been relocated.
	none := []string{"/bin/sh", "-c", `exec "$@"`, "sh"}
	temp, _ := filepath.EvalSymlinks(os.TempDir())
	var objects, covers []string
	if user := c.work.user; user != nil {
		objects = []string{filepath.Join(user.common, "objects"), c.borrowedObjects()}
	}
	for _, one := range slices.Backward(c.moves) {
		if within(c.dir, one.from) || within(temp, one.from) {
			return none
		}
		covers = append(covers, one.to, one.from)
	}
	if err := os.MkdirAll(c.siblings(), 0o700); err != nil {
		return none
	}
	for _, siblings := range [][]string{{filepath.Dir(c.work.Top), c.siblings()}, nil} {
		fence := fenceWords(slices.Concat(objects, siblings, []string{"--"}, covers))
		trial := process.Spec{Argv: append(slices.Clip(fence), "true"), Timeout: 10 * time.Second, Limit: 1 << 20}
		if ended, err := process.Run(ctx, trial); err == nil && ended.ExitCode == 0 {
			return fence
		}
	}
	return none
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
