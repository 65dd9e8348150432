package process

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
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

// killTree kills what left the process group, such as a daemon: the descendants
// of pid, and every process with the run's mark in its environment. It needs
// /proc, so elsewhere only the group is ended.
func killTree(pid int, mark string) {
	doomed := map[int]bool{}
	// Each is stopped first, so that none can fork out of sight.
	for grew := true; grew; {
		grew = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			id, err := strconv.Atoi(entry.Name())
			if err != nil || doomed[id] {
				continue
			}
			parent := parentOf(entry.Name())
			environ, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
			if (id == pid && parent == os.Getpid()) || doomed[parent] || bytes.Contains(environ, []byte(mark)) {
				doomed[id], grew = true, true
				_ = syscall.Kill(id, syscall.SIGSTOP)
			}
		}
	}
	for id := range doomed {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}

// parentOf reads "PID (NAME) STATE PARENT ...", in which the name can hold anything.
func parentOf(pid string) int {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}
