package spawn

import (
	"os"
	"sync/atomic"
)

// ahead is the child that StartAhead started, until someone takes it. It is
// package state because it is set before there is a host to hold it.
var ahead atomic.Pointer[Child]

// StartAhead starts the bundled plugins' process for a host that is yet to be
// made. Call it from an init function, whose thread never ends. It reports no
// failure: the host will try again, and say what is wrong.
func StartAhead(argv ...string) {
	dir, err := SocketDir()
	if err != nil {
		return
	}
	child, err := Start(Command{Path: argv[0], Args: argv, Env: BundledEnv()}, dir)
	if err != nil {
		_ = os.RemoveAll(dir)
		return
	}
	ahead.Store(child)
}

// TakeAhead makes the caller the owner of the child that was started ahead. It
// returns nil if there is none, as in every program but the verdict command.
func TakeAhead() *Child { return ahead.Swap(nil) }

// DiscardAhead ends the child that was started ahead, if nobody took it.
func DiscardAhead() {
	child := TakeAhead()
	if child == nil {
		return
	}
	_ = child.Process.Kill()
	_, _ = child.Process.Wait()
	child.CloseFiles()
	_ = os.RemoveAll(child.SocketDir)
}
