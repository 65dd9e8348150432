package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

func (k *keeper) olderFileCalls() []call {
	return []call{{number: unix.SYS_RENAMEAT, check: k.moves(pathAt(0, 1), pathAt(2, 3))}}
}
