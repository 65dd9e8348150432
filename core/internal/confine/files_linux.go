package confine

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// operand says which arguments of a call name a file.
type operand struct {
	dir, name int  // of an open folder or file, and of a path from it; either can be none
	flags     int  // may hold AT_SYMLINK_NOFOLLOW, or is none
	isLink    bool // a link at the end of the path is meant itself
}

const none = -1

func pathIn(name int) operand      { return operand{dir: none, name: name, flags: none} }
func pathAt(dir, name int) operand { return operand{dir: dir, name: name, flags: none} }

func (o operand) itself() operand {
	o.isLink = true
	return o
}

func (o operand) withFlags(flags int) operand {
	o.flags = flags
	return o
}

const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// fileCalls lists the calls that change a file.
func (k *keeper) fileCalls() []call {
	openFile := operand{dir: 0, name: none, flags: none}
	return append(k.olderFileCalls(),
		call{number: unix.SYS_OPENAT, check: k.writes(pathAt(0, 1)), maskedArg: 2, mask: writingFlags},
		call{number: unix.SYS_MKDIRAT, check: k.creates(pathAt(0, 1))},
		call{number: unix.SYS_MKNODAT, check: k.creates(pathAt(0, 1))},
		call{number: unix.SYS_SYMLINKAT, check: k.creates(pathAt(1, 2))},
		call{number: unix.SYS_LINKAT, check: k.moves(pathAt(0, 1), pathAt(2, 3))},
		call{number: unix.SYS_RENAMEAT2, check: k.moves(pathAt(0, 1), pathAt(2, 3))},
		call{number: unix.SYS_UNLINKAT, check: k.removes(pathAt(0, 1))},

		call{number: unix.SYS_TRUNCATE, check: k.alters(pathIn(0))},
		call{number: unix.SYS_FCHMOD, check: k.alters(openFile)},
		call{number: unix.SYS_FCHMODAT, check: k.alters(pathAt(0, 1))},
		call{number: unix.SYS_FCHMODAT2, check: k.alters(pathAt(0, 1).withFlags(3))},
		call{number: unix.SYS_FCHOWN, check: k.alters(openFile)},
		call{number: unix.SYS_FCHOWNAT, check: k.alters(pathAt(0, 1).withFlags(4))},
		call{number: unix.SYS_UTIMENSAT, check: k.alters(pathAt(0, 1).withFlags(3))},
		call{number: unix.SYS_SETXATTR, check: k.alters(pathIn(0))},
		call{number: unix.SYS_LSETXATTR, check: k.alters(pathIn(0).itself())},
		call{number: unix.SYS_FSETXATTR, check: k.alters(openFile)},
		call{number: unix.SYS_SETXATTRAT, check: k.alters(pathAt(0, 1).withFlags(2))},
		call{number: unix.SYS_REMOVEXATTR, check: k.alters(pathIn(0))},
		call{number: unix.SYS_LREMOVEXATTR, check: k.alters(pathIn(0).itself())},
		call{number: unix.SYS_FREMOVEXATTR, check: k.alters(openFile)},
		call{number: unix.SYS_REMOVEXATTRAT, check: k.alters(pathAt(0, 1).withFlags(2))},
	)
}

// alters checks a call that Landlock lets through, so the keeper has the last word.
func (k *keeper) alters(o operand) func(request) unix.Errno {
	return func(r request) unix.Errno {
		path, isKnown := r.pathOf(o)
		if !isKnown {
			return unix.EACCES
		}
		if file := resolve(path, o.follows(r)); file.exists && k.isRefused(file) {
			return unix.EACCES
		}
		return 0
	}
}

// The mounts or Landlock refuse the other calls. These checks only take note.

func (k *keeper) writes(o operand) func(request) unix.Errno {
	return k.notes(o, func(file) bool { return true })
}

func (k *keeper) creates(o operand) func(request) unix.Errno {
	return k.notes(o.itself(), func(f file) bool { return !f.exists })
}

func (k *keeper) removes(o operand) func(request) unix.Errno {
	return k.notes(o.itself(), func(f file) bool { return f.exists })
}

func (k *keeper) moves(from, to operand) func(request) unix.Errno {
	checkFrom, checkTo := k.removes(from), k.writes(to.itself())
	return func(r request) unix.Errno { return max(checkFrom(r), checkTo(r)) }
}

// notes leaves out a call that would fail in any case.
func (k *keeper) notes(o operand, couldSucceed func(file) bool) func(request) unix.Errno {
	return func(r request) unix.Errno {
		if path, isKnown := r.pathOf(o); isKnown {
			if file := resolve(path, o.follows(r)); couldSucceed(file) {
				k.isRefused(file)
			}
		}
		return 0
	}
}

// isRefused reports whether a file is closed to the command, and notes it if so.
func (k *keeper) isRefused(f file) bool {
	hasName := strings.HasPrefix(f.path, "/") && !strings.HasSuffix(f.path, " (deleted)") // unlike a pipe
	isReadOnly := slices.ContainsFunc(k.Mounts, func(m Mount) bool { return m.ReadOnly && IsUnder(f.path, m.To) })
	switch {
	case !hasName || IsUnder(f.path, devices()...):
	case isReadOnly || !IsUnder(f.path, slices.Concat(k.writable, k.throwaways)...):
		k.note(Write, f.path)
		return true
	case !IsUnder(f.path, k.writable...) && !IsUnder(f.path, sharedMemory):
		k.tell(func(a *answer) { a.Spilled = true })
	}
	return false
}

func (o operand) follows(r request) bool {
	return !o.isLink && (o.flags == none || r.args[o.flags]&unix.AT_SYMLINK_NOFOLLOW == 0)
}

// pathOf returns a path by which the keeper reaches the file that the caller means.
func (r request) pathOf(o operand) (path string, isKnown bool) {
	dir := r.proc("cwd")
	if o.dir != none && r.intArg(o.dir) != unix.AT_FDCWD {
		dir = r.proc("fd/%d", r.intArg(o.dir))
	}
	if o.name == none || r.args[o.name] == 0 {
		return dir, true
	}
	name, _, isKnown := bytes.Cut(r.read(r.args[o.name], unix.PathMax), []byte{0})
	return r.join(dir, string(name)), isKnown
}

// join reads a name as the caller would, for whom "self" is another process.
func (r request) join(dir, name string) string {
	for prefix, own := range map[string]string{"/proc/self/": "", "/proc/thread-self/": "", "/dev/fd/": "fd/"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			return r.proc("%s%s", own, rest)
		}
	}
	switch {
	case name == "":
		return dir
	case name[0] == '/':
		return name
	}
	return dir + "/" + name
}

// file is where a path leads.
type file struct {
	path   string // free of links; empty if not even its folder exists
	exists bool
}

// resolve has the kernel follow the path.
func resolve(path string, followLast bool) file {
	// An open file's entry in /proc is a link that stands for the file.
	if resolved := realPath(path, followLast || isOpenFile(path)); resolved != "" {
		return file{path: resolved, exists: true}
	}
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if resolved := realPath(dir, true); resolved != "" {
		return file{path: filepath.Join(resolved, name)}
	}
	return file{}
}

func isOpenFile(path string) bool {
	isFD, _ := filepath.Match("/proc/*/fd/*", path)
	isCWD, _ := filepath.Match("/proc/*/cwd", path)
	return isFD || isCWD
}

func realPath(path string, followLast bool) string {
	flags := unix.O_PATH | unix.O_CLOEXEC
	if !followLast {
		flags |= unix.O_NOFOLLOW
	}
	fd, err := unix.Open(path, flags, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	resolved, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	return resolved
}
