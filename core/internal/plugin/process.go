package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/internal/spawn"
)

// process is a plugin's process group. It is go-plugin's runner.AttachedRunner.
type process struct {
	*spawn.Child
	log       hclog.Logger
	handshake chan string      // the first line of stdout
	exited    chan struct{}    // closed once the process is reaped and its output is read
	lastWords lastWords        // to be read only after that
	state     *os.ProcessState // likewise

	mu   sync.Mutex
	over bool // the group has been sent SIGKILL, and its id may be another's by now
}

// startProcess runs the program, or adopts a child that already does.
func startProcess(program program, child *spawn.Child, log hclog.Logger) (*process, error) {
	p := &process{Child: child, log: log, handshake: make(chan string, 1), exited: make(chan struct{})}
	if child != nil {
		go p.watch()
		return p, nil
	}
	command, err := program.command()
	if err != nil {
		return nil, err
	}
	dir, err := spawn.SocketDir()
	if err != nil {
		return nil, fmt.Errorf(`there is no place for its socket (%w): set TMPDIR to a short, writable folder, or use bundled { run = "in-process" }`, err)
	}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that started the
		// child ends. Holding this one keeps another goroutine from ending it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		p.Child, err = spawn.Start(command, dir)
		if started <- err; err == nil {
			p.watch()
		}
	}()
	if err := <-started; err != nil {
		_ = os.RemoveAll(dir)
		return nil, startError(command.Path, err)
	}
	return p, nil
}

// watch reads the process's output, and returns when it has ended.
func (p *process) watch() {
	p.log.Debug("plugin process started", "pid", p.Process.Pid, "command", p.Args)
	shaken := false
	var reading sync.WaitGroup
	reading.Go(func() {
		readLines(p.Stdout, func(line string) {
			if shaken {
				p.logLine(line)
				return
			}
			shaken = true
			p.handshake <- line
		})
	})
	reading.Go(func() {
		readLines(p.Stderr, func(line string) {
			p.lastWords.note(line)
			p.logLine(line)
		})
	})
	p.state, _ = p.Process.Wait()
	giveUp := time.AfterFunc(grace/4, p.CloseFiles) // on a grandchild that holds the pipes open
	reading.Wait()
	giveUp.Stop()
	p.CloseFiles()
	p.kill()
	p.log.Debug("plugin process ended", "pid", p.Process.Pid, "state", p.state)
	close(p.exited)
}

func readLines(pipe io.Reader, each func(string)) {
	lines := &lineWriter{each: each}
	_, _ = io.Copy(lines, pipe)
	lines.flush()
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
		_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL)
		_ = p.Process.Kill() // it may have left its group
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
	text := fmt.Sprintf("it exited with status %d%s", p.state.ExitCode(), when)
	if state, ok := p.state.Sys().(syscall.WaitStatus); ok && state.Signaled() {
		text = fmt.Sprintf("it was ended by signal %d (%s)%s", int(state.Signal()), state.Signal(), when)
	}
	if p.lastWords.text != "" {
		text += ": " + brief(p.lastWords.text)
	}
	return text
}

func (p *process) ID() string                 { return strconv.Itoa(p.Process.Pid) }
func (p *process) Wait(context.Context) error { <-p.exited; return nil }
func (p *process) Kill(context.Context) error { p.kill(); return nil }

func (*process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
