package confine

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/process"
)

// keeperFlag, as a program's first argument, makes it a keeper. Its orders and the command follow.
const keeperFlag = "--verdict-confine"

// The keeper takes over before main, so that any program that embeds verdict can be one.
func init() {
	if len(os.Args) > 3 && os.Args[1] == keeperFlag {
		os.Exit(keep(os.Args[2], os.Args[3:]))
	}
}

// orders are what a keeper is told.
type orders struct {
	Policy
	Namespaces bool // it has been started in new ones
}

// answer is what a keeper tells.
type answer struct {
	Report
	Failure   string // why the command was not started
	Signalled bool   // a signal ended it
}

// keeper is the parent of a confined command. It sets the guards up, answers for the
// calls that they cannot decide, and ends all that the command leaves behind.
type keeper struct {
	orders
	began      time.Time
	writable   []string
	throwaways []string // those that could be mounted
	sockets    ownSockets

	mu      sync.Mutex
	answer  answer
	answers *os.File
}

// keep returns the command's exit code.
func keep(encodedOrders string, argv []string) int {
	const answersFD, lifelineFD = 3, 4
	syscall.CloseOnExec(answersFD)
	syscall.CloseOnExec(lifelineFD)
	k := &keeper{began: time.Now(), answers: os.NewFile(answersFD, "answers"), sockets: ownSockets{map[string]bool{}, map[uint16]bool{}}}
	command, err := k.start(encodedOrders, argv)
	if err != nil {
		k.tell(func(a *answer) { a.Failure = err.Error() })
		return 1
	}
	go func() {
		// Only verdict holds this pipe open, so it ends if verdict is killed.
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		process.KillChildren()
	}()
	status := waitFor(command)
	k.tell(func(a *answer) { a.Signalled = status.Signaled() })
	if !k.Namespaces { // there the kernel does it
		process.KillChildren()
	}
	return max(status.ExitStatus(), 0)
}

// tell changes the answer, and writes it at once: the keeper may be killed at any time.
func (k *keeper) tell(change func(*answer)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&k.answer)
	encoded, _ := json.Marshal(k.answer)
	_, _ = k.answers.WriteAt(encoded, 0) // no answer reads as a failure
}

func (k *keeper) start(encodedOrders string, argv []string) (pid int, err error) {
	if err := json.Unmarshal([]byte(encodedOrders), &k.orders); err != nil {
		return 0, err
	}
	k.writable = append(slices.Clone(k.Writable), k.Temp)
	if k.Namespaces {
		if k.throwaways, err = setUpNamespaces(k.Policy); err != nil {
			return 0, err
		}
		for _, m := range k.Mounts {
			if !m.ReadOnly {
				k.writable = append(k.writable, m.To)
			}
		}
	} else if holdsNothingOfOurs(sharedMemory) {
		k.writable = append(k.writable, sharedMemory)
	}
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("cannot adopt daemons: %w", err)
	}
	// The guards hold for one thread and what it starts, which leaves the keeper's other threads free.
	started := make(chan struct{})
	go func() {
		defer close(started)
		runtime.LockOSThread() // for good, so that the thread ends with this goroutine
		if err = k.restrictThread(); err == nil {
			pid, err = startCommand(argv)
		}
	}()
	<-started
	return pid, err
}

// restrictThread applies each guard that the kernel has.
func (k *keeper) restrictThread() error {
	if err := dropPrivileges(); err != nil {
		return err
	}
	listener, watchErr := installFilter(k.calls())
	isWatched := watchErr == nil
	// Where nothing can tell the command's own servers from others, it gets none.
	noTCP := !k.Network && !k.Namespaces && !isWatched
	abi, err := applyLandlock(slices.Concat(k.writable, k.throwaways), k.Network, noTCP)
	if err != nil && !k.Namespaces {
		return err
	}
	k.tell(func(a *answer) { a.Report = describe(k.orders, abi, isWatched) })
	if isWatched {
		go k.watch(listener)
	}
	return nil
}

// describe says what the guards amount to. abi is Landlock's, or 0 without it.
func describe(o orders, abi int, isWatched bool) Report {
	onlyLandlock := !o.Namespaces && !isWatched
	return Report{
		Watched: isWatched,
		Means:   thatHold(map[string]bool{"namespaces": o.Namespaces, "landlock": abi > 0, "seccomp": isWatched}),
		Open: thatHold(map[string]bool{
			openNetwork:  o.Network || onlyLandlock,
			openSockets:  o.Network || !isWatched,
			openSignals:  onlyLandlock && abi < abiScopes,
			openMetadata: onlyLandlock,
		}),
	}
}

func thatHold(conditions map[string]bool) (names []string) {
	for name, holds := range conditions {
		if holds {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// dropPrivileges leaves root its power over files and users, and takes that over the machine.
func dropPrivileges() error {
	const overFilesAndUsers = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH | 1<<unix.CAP_FOWNER |
		1<<unix.CAP_FSETID | 1<<unix.CAP_KILL | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETUID | 1<<unix.CAP_NET_BIND_SERVICE
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	err := unix.Capget(&header, &held[0])
	if os.Geteuid() == 0 {
		kept[0].Permitted, kept[0].Effective = held[0].Permitted&overFilesAndUsers, held[0].Effective&overFilesAndUsers
	}
	if err == nil {
		err = unix.Capset(&header, &kept[0])
	}
	if err == nil {
		err = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	}
	if err != nil {
		return fmt.Errorf("cannot drop privileges: %w", err)
	}
	return nil
}

func startCommand(argv []string) (pid int, err error) {
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	return syscall.ForkExec(program, argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}})
}

// waitFor also reaps the orphans that the keeper has adopted.
func waitFor(pid int) (status syscall.WaitStatus) {
	for {
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		if ended == pid || err == syscall.ECHILD { //nolint:errorlint // it is a bare errno
			return status
		}
	}
}

// sharedMemory is where the C library keeps semaphores, whatever TMPDIR says.
const sharedMemory = "/dev/shm"

// holdsNothingOfOurs reports whether a shared folder has no entry that this user could change.
func holdsNothingOfOurs(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		var info unix.Stat_t
		path := dir + "/" + entry.Name()
		return unix.Lstat(path, &info) == nil && (int(info.Uid) == os.Geteuid() || unix.Access(path, unix.W_OK) == nil)
	})
}
