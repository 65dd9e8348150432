package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallHeap is the size up to which collecting garbage is not worth its time.
const smallHeap = 32 << 20

// relaxCollector lets a small heap grow to smallHeap between collections, and
// leaves a large one to Go's default. With that default alone, a stream of
// reports is collected after every few of them.
func relaxCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const most = 100 * smallHeap / (4 << 20) // Go's least goal is 4 MiB at 100%
	var set func(percent int)
	set = func(percent int) {
		debug.SetGCPercent(percent)
		runtime.AddCleanup(new(*int), func(struct{}) { // runs after the next collection
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(live)
			set(min(max(int(100*smallHeap/max(live[0].Value.Uint64(), 1))-100, 100), most))
		}, struct{}{})
	}
	set(most)
}
