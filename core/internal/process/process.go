// Package process runs tests and agents in process groups that end with them.
// A daemon that left its group, such as a build server, is ended only when the
// command has to be stopped.
package process

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// Spec is a command to run. No shell is involved.
type Spec struct {
	Argv      []string
	Dir       string
	Env       []string // added to this process's environment
	Unset     []string // names of variables to leave out of it
	Stdin     string
	Timeout   time.Duration
	Limit     int64 // bytes of output kept per stream; a command that prints more is ended
	Merge     bool  // stderr goes to Result.Stdout too, in order
	NoDaemons bool  // what left the process group is ended too, however the command ends
	Memory    int64 // bytes that each of its processes may hold, or 0 for any; one that holds more ends the command

	Files []*os.File // open in the command, from number 3 on
	// Attributes, if set, take the place of the process group: the command must then end by itself if verdict is killed.
	Attributes *syscall.SysProcAttr
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr []byte
	ExitCode       int // -1 if a signal ended it
	TimedOut       bool
	OverLimit      bool
	OverMemory     bool
	Duration       time.Duration
	Memory         int64 // the most bytes that one of its processes held
}

// drainTime is how long output is awaited from a process that left the group.
const drainTime = time.Second

// Run runs a command in a process group of its own, and ends that group when
// the command ends, times out or is cancelled. It returns an error only if the
// command could not start or ctx ended.
func Run(ctx context.Context, spec Spec) (*Result, error) {
	running, cancel := context.WithTimeout(ctx, spec.Timeout)
	defer cancel()
	mark := "VERDICT_RUN_" + rand.Text() + "=1"
	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir, cmd.WaitDelay, cmd.ExtraFiles = spec.Dir, drainTime, spec.Files
	cmd.Env = slices.DeleteFunc(slices.Concat(cmd.Environ(), spec.Env, []string{mark}), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(spec.Unset, name)
	})
	if spec.Stdin != "" {
		cmd.Stdin = strings.NewReader(spec.Stdin)
	}
	stdout := &capture{limit: spec.Limit, full: cancel}
	stderr := stdout
	if !spec.Merge {
		stderr = &capture{limit: spec.Limit, full: cancel}
	}
	cmd.Stdout, cmd.Stderr = stdout, stderr

	guard, err := startGuard()
	if err != nil {
		return nil, err
	}
	defer guard.end()
	cmd.SysProcAttr = cmp.Or(spec.Attributes, &syscall.SysProcAttr{Setpgid: true, Pgid: guard.group()})
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, startError(spec, err)
	}
	killed := make(chan struct{})
	stop := context.AfterFunc(running, func() {
		killTree(cmd.Process.Pid, mark)
		_ = cmd.Process.Kill()
		guard.kill()
		close(killed)
	})
	var overMemory atomic.Bool
	if spec.Memory > 0 {
		go watchMemory(running, cmd.Process.Pid, spec.Memory, func() {
			overMemory.Store(true)
			cancel()
		})
	}
	_ = cmd.Wait() // the process state says how it ended
	result := &Result{
		Stdout: stdout.data, ExitCode: cmd.ProcessState.ExitCode(), Duration: time.Since(start),
		OverLimit: stdout.over || stderr.over, Memory: peakMemory(cmd.ProcessState),
	}
	if !stop() {
		<-killed
		result.OverMemory = overMemory.Load()
		result.TimedOut = !result.OverLimit && !result.OverMemory
	} else if spec.NoDaemons {
		killTree(-1, mark)
	}
	if !spec.Merge {
		result.Stderr = stderr.data
	}
	return result, ctx.Err()
}

func startError(spec Spec, err error) error {
	if info, statErr := os.Stat(spec.Dir); spec.Dir != "" && (statErr != nil || !info.IsDir()) {
		return fmt.Errorf("cannot run %s: the folder %s does not exist", spec.Argv[0], spec.Dir)
	}
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot run %s: %w", spec.Argv[0], err)
	}
	if strings.Contains(spec.Argv[0], " ") {
		return fmt.Errorf("cannot run %q: no shell is used, so give the program and each argument separately, or use sh -c", spec.Argv[0])
	}
	return fmt.Errorf("cannot run %s: it was not found; install it, or put it on PATH", spec.Argv[0])
}

// String writes a command for people to read.
func String(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = word
		if word == "" || strings.ContainsAny(word, " \t\n\"'") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// capture keeps output up to a limit.
type capture struct {
	data  []byte
	limit int64
	over  bool
	full  func()
}

func (c *capture) Write(p []byte) (int, error) {
	room := c.limit - int64(len(c.data))
	if int64(len(p)) > room {
		c.over = true
		c.full()
	}
	c.data = append(c.data, p[:min(int64(len(p)), room)]...)
	return len(p), nil
}
