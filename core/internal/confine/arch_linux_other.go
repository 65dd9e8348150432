//go:build linux && !amd64 && !arm64

package confine

// The keeper does not know this instruction set's calls, so it watches none.
const auditArch = 0

func (k *keeper) olderFileCalls() []call { return nil }
