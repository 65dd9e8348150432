package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// olderFileCalls are those that newer instruction sets do without.
func (k *keeper) olderFileCalls() []call {
	return []call{
		{number: unix.SYS_OPEN, check: k.writes(pathIn(0)), maskedArg: 1, mask: writingFlags},
		{number: unix.SYS_CREAT, check: k.writes(pathIn(0))},
		{number: unix.SYS_MKDIR, check: k.creates(pathIn(0))},
		{number: unix.SYS_MKNOD, check: k.creates(pathIn(0))},
		{number: unix.SYS_SYMLINK, check: k.creates(pathIn(1))},
		{number: unix.SYS_LINK, check: k.moves(pathIn(0), pathIn(1))},
		{number: unix.SYS_RENAME, check: k.moves(pathIn(0), pathIn(1))},
		{number: unix.SYS_RENAMEAT, check: k.moves(pathAt(0, 1), pathAt(2, 3))},
		{number: unix.SYS_UNLINK, check: k.removes(pathIn(0))},
		{number: unix.SYS_RMDIR, check: k.removes(pathIn(0))},
		{number: unix.SYS_CHMOD, check: k.alters(pathIn(0))},
		{number: unix.SYS_CHOWN, check: k.alters(pathIn(0))},
		{number: unix.SYS_LCHOWN, check: k.alters(pathIn(0).itself())},
		{number: unix.SYS_UTIME, check: k.alters(pathIn(0))},
		{number: unix.SYS_UTIMES, check: k.alters(pathIn(0))},
		{number: unix.SYS_FUTIMESAT, check: k.alters(pathAt(0, 1))},
	}
}
