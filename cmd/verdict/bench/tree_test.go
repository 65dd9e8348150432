package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkLargeTree uses a test command that takes no time, so all of the time is verdict's.
func BenchmarkLargeTree(b *testing.B) {
	bin, dir := verdict(b), b.TempDir()
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	for folder := range 1000 {
		path := filepath.Join(dir, fmt.Sprintf("part%d/package%d", folder/50, folder))
		if err := os.MkdirAll(path, 0o700); err != nil {
			b.Fatal(err)
		}
		for file := range 50 {
			write(b, filepath.Join(path, fmt.Sprintf("file%d.go", file)), 1, func(int) string { return fmt.Sprintln("package p //", folder, file) })
		}
	}
	write(b, filepath.Join(dir, ".gitignore"), 1, func(int) string { return "*.tmp\n/build/\n" })
	tests := []string{"--", "echo", `{"tests": {"passed": 1, "failed": 0, "total": 1}}`}
	// git reads again any file that is as new as its index.
	time.Sleep(time.Second)
	var setUp, status, first, begin, judge, noBaseline timing
	setUp.run(b, dir, "", "sh", "-c", "git init -q && git add -A && git -c user.name=b -c user.email=b@example.com -c gc.auto=0 commit -qm start")
	first.run(b, dir, "", append([]string{bin, "begin"}, tests...)...)
	for i := 0; b.Loop(); i++ {
		status.run(b, dir, "", "git", "status", "--short")
		begin.run(b, dir, "", append([]string{bin, "begin"}, tests...)...)
		write(b, filepath.Join(dir, "part0/package0/file0.go"), 1, func(int) string { return fmt.Sprintln("package p // round", i) })
		judge.run(b, dir, "", append([]string{bin, "judge"}, tests...)...)
		noBaseline.run(b, dir, "", append([]string{bin, "judge", "--task-id", "never-begun"}, tests...)...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(status.medianMs(), "git-status-ms")
	b.ReportMetric(first.medianMs(), "first-begin-ms")
	b.ReportMetric(begin.medianMs(), "begin-ms")
	b.ReportMetric(judge.medianMs(), "judge-ms")
	b.ReportMetric(noBaseline.medianMs(), "judge-no-baseline-ms")
}
