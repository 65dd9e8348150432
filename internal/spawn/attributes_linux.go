package spawn

import "syscall"

// The parent-death signal also ends a plugin that does not watch its stdin.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
