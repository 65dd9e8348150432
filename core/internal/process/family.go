package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// guard leads a command's process group, and kills it if verdict is killed: it
// waits on a pipe that only verdict holds open. While it is unreaped, the
// group's id cannot pass to another process.
type guard struct {
	cmd  *exec.Cmd
	pipe io.Closer
}

func startGuard() (*guard, error) {
	cmd := exec.Command("/bin/sh", "-c", "trap '' INT TERM HUP; read _; kill -9 0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a process group: %w", err)
	}
	return &guard{cmd, pipe}, nil
}

func (g *guard) group() int { return g.cmd.Process.Pid }

func (g *guard) kill() { _ = syscall.Kill(-g.group(), syscall.SIGKILL) }

func (g *guard) end() {
	g.kill()
	_ = g.pipe.Close()
	_ = g.cmd.Wait()
}

// killTree kills what left the process group, such as a daemon: the descendants of
// pid and, where /proc shows it, every process with the run's mark in its environment.
func killTree(pid int, mark string) {
	killAll(func(p entry) bool {
		environ, _ := os.ReadFile("/proc/" + strconv.Itoa(p.id) + "/environ")
		return (p.id == pid && p.parent == os.Getpid()) || bytes.Contains(environ, []byte(mark))
	})
}

// KillChildren kills all that descends from this process.
func KillChildren() { killAll(func(p entry) bool { return p.parent == os.Getpid() }) }

// killAll kills the processes that are chosen, and their descendants.
func killAll(isChosen func(entry) bool) {
	doomed := map[int]bool{}
	// Each is stopped first, so that none can fork out of sight.
	for grew := true; grew; {
		grew = false
		for _, p := range table() {
			if !doomed[p.id] && (doomed[p.parent] || isChosen(p)) {
				doomed[p.id], grew = true, true
				_ = syscall.Kill(p.id, syscall.SIGSTOP)
			}
		}
	}
	for id := range doomed {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}

// entry is a process in the system's table.
type entry struct {
	id, parent int
	memory     int64 // bytes in RAM
}

// family returns a process and its descendants.
func family(pid int) (members []entry) {
	children := map[int][]entry{}
	for _, p := range table() {
		if p.id == pid {
			members = append(members, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].id]...)
	}
	return members
}

// Descendants lists the ids of all that descends from this process.
func Descendants() []int {
	return list.Without(list.Map(family(os.Getpid()), func(p entry) int { return p.id }), []int{os.Getpid()})
}

// watchMemory calls exceeded once a process of pid's family holds more than limit, or
// all together more than a worker on each core would.
func watchMemory(ctx context.Context, pid int, limit int64, exceeded func()) {
	ticks := time.NewTicker(100 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		var largest, total int64
		for _, p := range family(pid) {
			largest, total = max(largest, p.memory), total+p.memory
		}
		if largest > limit || total > limit*int64(runtime.NumCPU()) {
			exceeded()
			return
		}
	}
}

func peakMemory(ended *os.ProcessState) int64 {
	return int64(ended.SysUsage().(*syscall.Rusage).Maxrss) * maxrssUnit //nolint:unconvert // it is narrower on some systems
}
