package process

import (
	"context"
	"os"
	"runtime"
	"syscall"
	"time"
)

// entry is a process in the system's table.
type entry struct {
	id, parent int
	memory     int64 // bytes in RAM
}

// family returns a process and its descendants.
func family(pid int) (members []entry) {
	children := map[int][]entry{}
	for _, p := range table() {
		if p.id == pid {
			members = append(members, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].id]...)
	}
	return members
}

// Descendants lists the ids of all that descends from this process.
func Descendants() (ids []int) {
	for _, p := range family(os.Getpid()) {
		if p.id != os.Getpid() {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// watchMemory calls exceeded once a process of pid's family holds more than limit, or
// all together more than a worker on each core would.
func watchMemory(ctx context.Context, pid int, limit int64, exceeded func()) {
	ticks := time.NewTicker(100 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		var largest, total int64
		for _, p := range family(pid) {
			largest, total = max(largest, p.memory), total+p.memory
		}
		if largest > limit || total > limit*int64(runtime.NumCPU()) {
			exceeded()
			return
		}
	}
}

func peakMemory(ended *os.ProcessState) int64 {
	usage, known := ended.SysUsage().(*syscall.Rusage)
	if !known {
		return 0
	}
	return int64(usage.Maxrss) * maxrssUnit //nolint:unconvert // it is narrower on some systems
}
