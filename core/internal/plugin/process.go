package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
)

// process is a plugin's process group. It is go-plugin's runner.AttachedRunner.
type process struct {
	cmd       *exec.Cmd
	log       hclog.Logger
	stdin     io.Closer     // never written to: its end tells the plugin that we are gone
	handshake chan string   // the first line of stdout
	exited    chan struct{} // closed once the process is reaped and its output is read
	lastWords lastWords     // to be read only after that

	mu   sync.Mutex
	over bool // the group has been sent SIGKILL, and its id may be another's by now
}

func startProcess(cmd *exec.Cmd, log hclog.Logger) (*process, error) {
	p := &process{cmd: cmd, log: log, handshake: make(chan string, 1), exited: make(chan struct{})}
	shaken := false
	stdout := &lineWriter{each: func(line string) {
		if shaken {
			p.logLine(line)
			return
		}
		shaken = true
		p.handshake <- line
	}}
	stderr := &lineWriter{each: func(line string) {
		p.lastWords.note(line)
		p.logLine(line)
	}}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = stdout, stderr, processAttributes()
	cmd.WaitDelay = grace / 4 // for a grandchild that holds the pipes open
	var err error
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that started the
		// child ends. Holding this one keeps another goroutine from ending it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err != nil {
			return
		}
		_ = cmd.Wait()
		p.kill()
		stdout.flush()
		stderr.flush()
		log.Debug("plugin process ended", "pid", cmd.Process.Pid, "state", cmd.ProcessState)
		close(p.exited)
	}()
	if err := <-started; err != nil {
		return nil, startError(cmd.Path, err)
	}
	log.Debug("plugin process started", "pid", cmd.Process.Pid, "command", cmd.Args)
	return p, nil
}

func startError(path string, err error) error {
	_, statErr := os.Stat(path)
	switch name := shown(path); {
	case errors.Is(statErr, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist: build it, or correct the command", name)
	case statErr == nil && !isFile(path):
		return fmt.Errorf("%s is not a file: name the program itself", name)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the interpreter that %s asks for does not exist: check its #! line", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s is not executable: run chmod +x on it", name)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%s is not a program for %s/%s: build it again, or give a script a #! line", name, runtime.GOOS, runtime.GOARCH)
	}
	return err
}

// firstLine waits for the first line of stdout, or for the end of the process.
func (p *process) firstLine() (string, bool) {
	select {
	case line := <-p.handshake:
		return line, true
	case <-p.exited:
	}
	select {
	case line := <-p.handshake:
		return line, true
	default:
		return "", false
	}
}

// kill ends the process and all that it started.
func (p *process) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.over {
		p.over = true
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		_ = p.cmd.Process.Kill() // it may have left its group
	}
}

func (p *process) ended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.over
}

func (p *process) exitsWithin(wait time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

// epitaph says how a process that has exited came to end.
func (p *process) epitaph(when string) string {
	text := fmt.Sprintf("it exited with status %d%s", p.cmd.ProcessState.ExitCode(), when)
	if state, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && state.Signaled() {
		text = fmt.Sprintf("it was ended by signal %d (%s)%s", int(state.Signal()), state.Signal(), when)
	}
	if p.lastWords.text != "" {
		text += ": " + brief(p.lastWords.text)
	}
	return text
}

func (p *process) ID() string                 { return strconv.Itoa(p.cmd.Process.Pid) }
func (p *process) Wait(context.Context) error { <-p.exited; return nil }
func (p *process) Kill(context.Context) error { p.kill(); return nil }

func (*process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
