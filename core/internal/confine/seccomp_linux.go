package confine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// call is a system call that the kernel puts to the keeper before it makes it.
// That closes what the other guards cannot, and shows what a command was kept from.
type call struct {
	number uint32
	// check returns the error that the caller gets, or 0 to let the call go on to the other guards.
	check func(request) unix.Errno

	// With a mask, the keeper is asked only if this argument has one of its bits.
	maskedArg, mask uint32
}

// calls lists those that the keeper checks.
func (k *keeper) calls() []call {
	// What goes through io_uring passes no filter. Its users all fall back on plain calls.
	noRing := call{number: unix.SYS_IO_URING_SETUP, check: func(request) unix.Errno { return unix.ENOSYS }}
	return slices.Concat([]call{noRing}, k.fileCalls(), k.socketCalls(), k.signalCalls())
}

// installFilter has the calls of this thread, and of what it starts, put to whoever reads the listener.
func installFilter(calls []call) (listener int, err error) {
	if auditArch == 0 {
		return 0, errors.ErrUnsupported
	}
	program := filter(calls)
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	// The first flag, which old kernels refuse, keeps a signal from interrupting a call that waits for the keeper.
	for _, more := range []uintptr{unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0} {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags|more, uintptr(unsafe.Pointer(&header)))
		if errno == 0 {
			return int(fd), nil
		}
		err = errno
	}
	return 0, err
}

// filter writes the BPF program. It refuses the calls of another instruction set, whose numbers differ.
func filter(calls []call) []unix.SockFilter {
	const numberAt, archAt, argsAt = 0, 4, 16 // in struct seccomp_data
	const firstX32Call = 0x40000000
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skip := func(test uint16, value uint32, ifTrue, ifFalse uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: ifTrue, Jf: ifFalse}
	}
	end := func(action uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
	}
	pass, ask, refuse := end(unix.SECCOMP_RET_ALLOW), end(unix.SECCOMP_RET_USER_NOTIF), end(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS))

	program := []unix.SockFilter{
		load(archAt), skip(unix.BPF_JEQ, auditArch, 1, 0), refuse,
		load(numberAt), skip(unix.BPF_JGE, firstX32Call, 0, 1), refuse,
	}
	for _, c := range calls {
		body := []unix.SockFilter{ask}
		if c.mask != 0 {
			body = []unix.SockFilter{load(argsAt + 8*c.maskedArg), skip(unix.BPF_JSET, c.mask, 0, 1), ask, pass}
		}
		program = slices.Concat(program, []unix.SockFilter{skip(unix.BPF_JEQ, c.number, 0, uint8(len(body)))}, body)
	}
	return append(program, pass)
}

// request is the kernel's struct seccomp_notif: a call that a thread is waiting to make.
type request struct {
	id        uint64
	thread, _ uint32
	number, _ uint32
	_         uint64
	args      [6]uint64
}

// response is the kernel's struct seccomp_notif_resp.
type response struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// watch answers requests for as long as there is a process to make one.
func (k *keeper) watch(listener int) {
	defer unix.Close(listener) // after which such calls fail
	checks := map[uint32]func(request) unix.Errno{}
	for _, c := range k.calls() {
		checks[c.number] = c.check
	}
	for {
		var r request
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&r)))
		if errno == unix.EINTR || errno == unix.ENOENT { // the second says that the caller was interrupted
			continue
		} else if errno != 0 {
			return
		}
		reply := response{id: r.id, errno: -int32(checks[r.number](r))}
		if reply.errno == 0 {
			reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply))) // the caller may be gone
	}
}

// note records a refusal, unless enough of its kind are known.
func (k *keeper) note(action Action, target string) {
	const mostOfAKind = 10
	k.tell(func(a *answer) {
		ofKind := slices.DeleteFunc(slices.Clone(a.Refused), func(r Refusal) bool { return r.Action != action })
		if refusal := (Refusal{action, target}); len(ofKind) < mostOfAKind && !slices.Contains(ofKind, refusal) {
			a.Refused = append(a.Refused, refusal)
		}
	})
}

// intArg returns an argument that is a C int.
func (r request) intArg(i int) int { return int(int32(r.args[i])) }

// proc names a file of the calling thread in /proc.
func (r request) proc(format string, args ...any) string {
	return fmt.Sprintf("/proc/%d/", r.thread) + fmt.Sprintf(format, args...)
}

// read returns up to size bytes of the caller's memory: fewer where that ends, and none if it is closed to the keeper.
func (r request) read(address uint64, size int) []byte {
	memory, err := os.Open(r.proc("mem"))
	if err != nil {
		return nil
	}
	defer memory.Close()
	data := make([]byte, size)
	n, _ := memory.ReadAt(data, int64(address))
	return data[:n]
}
