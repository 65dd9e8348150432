// Package bench times the built binary as its callers see it. "make bench" runs it.
package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func verdict(b *testing.B) string {
	path := os.Getenv("VERDICT_BIN")
	if path == "" {
		b.Skip("run make bench, which sets VERDICT_BIN")
	}
	return path
}

// timing holds the runs of one command.
type timing struct {
	times   []time.Duration
	peakMiB float64 // of the largest process, children included
}

// run runs a command once, with its output going nowhere. It must exit with 0.
func (t *timing) run(b *testing.B, dir, stdin string, argv ...string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	// Node takes 50 ms longer to start when this names a certificate bundle.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "NODE_EXTRA_CA_CERTS=") })
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	if stdin != "" {
		file, err := os.Open(filepath.Join(dir, stdin))
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		cmd.Stdin = file
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v", argv, err)
	}
	t.times = append(t.times, time.Since(start))
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	t.peakMiB = max(t.peakMiB, peak)
}

func (t *timing) medianMs() float64 {
	return float64(slices.Sorted(slices.Values(t.times))[len(t.times)/2]) / float64(time.Millisecond)
}

// write makes a file piece by piece: a child's peak memory starts at its parent's.
func write(b *testing.B, path string, pieces int, piece func(int) string) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	for i := range pieces {
		_, _ = w.WriteString(piece(i))
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
}

// review returns a 10 KB review with a score, sections, findings, code and a table.
func review() string {
	text := "# Code review\n\n**Confidence:** 0.82\n\nThe change adds a cache in front of the session store.\n"
	for i, severity := range []string{"Critical", "Warning", "Suggestion"} {
		text += "\n## " + severity + " issues\n"
		for n := range 7 {
			text += fmt.Sprintf("\n### %d. Entry %d stays in the cache after sign-out\n\n"+
				"- **File:** `internal/cache/entry%d.go:%d`\n"+
				"- **Impact:** a token that was revoked is accepted until its entry expires, which can take up to ten minutes on a quiet node.\n"+
				"- **Fix:** delete the entry in the same transaction, and cover that with a test.\n\n"+
				"```go\nif err := s.store.Delete(ctx, id); err != nil {\n\treturn err\n}\ns.cache.Remove(id)\n```\n\n"+
				"The old code had no cache, so this is new.\n", n+1, 7*i+n, n, 10*n+3)
		}
	}
	text += "\n## Scope\n\n" + strings.Repeat("The handlers, the store and their tests were read line by line.\n", 9)
	return text + "\n## Checks\n\n| Check | Result |\n|---|---|\n| Tests | 212 passed |\n| Coverage | 87% |\n\n## Recommendations\n\n- Expire entries on write\n"
}

// reviews returns the paths of the files in the folder $REVIEWS or, without it, of one made-up review.
func reviews(b *testing.B) []string {
	folder := os.Getenv("REVIEWS")
	if folder == "" {
		folder = b.TempDir()
		write(b, filepath.Join(folder, "review.md"), 1, func(int) string { return review() })
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		b.Fatal(err)
	}
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if len(paths) == 0 {
		b.Fatalf("%s has no files: set REVIEWS to a folder of reviews", folder)
	}
	return paths
}

// writeStream makes the input of read --stream, taking the files in turn.
func writeStream(b *testing.B, path string, reports int, files []string) {
	write(b, path, reports, func(i int) string {
		text, err := os.ReadFile(files[i%len(files)])
		if err != nil {
			b.Fatal(err)
		}
		line, _ := json.Marshal(map[string]any{"id": i, "text": string(text)})
		return string(line) + "\n"
	})
}

// BenchmarkReview takes the reviews in turn. It interleaves the commands, so that
// the machine's load weighs on all alike.
func BenchmarkReview(b *testing.B) {
	const reports = 500
	bin, dir, files := verdict(b), b.TempDir(), reviews(b)
	write(b, filepath.Join(dir, "in-process.hcl"), 1, func(int) string { return `bundled { run = "in-process" }` })
	writeStream(b, filepath.Join(dir, "stream.jsonl"), reports, files)
	bundles := os.Getenv("ORIGINAL")
	var original, shared, inProcess, stream timing
	for i := 0; b.Loop(); i++ {
		args := []string{"--validator-id", "v", "--output-file", files[i%len(files)]}
		if bundles != "" {
			original.run(b, dir, "", append([]string{"node", filepath.Join(bundles, "process-loop2.cjs")}, args...)...)
		}
		shared.run(b, dir, "", append([]string{bin, "process-loop2"}, args...)...)
		inProcess.run(b, dir, "", append([]string{bin, "process-loop2", "--config", "in-process.hcl"}, args...)...)
		if i%50 == 0 {
			stream.run(b, dir, "stream.jsonl", bin, "read", "--stream")
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(min(len(files), b.N)), "reviews")
	b.ReportMetric(shared.peakMiB, "shared-MiB")
	b.ReportMetric(inProcess.peakMiB, "in-process-MiB")
	for name, ms := range map[string]float64{"shared": shared.medianMs(), "in-process": inProcess.medianMs(), "stream": stream.medianMs() / reports} {
		if b.ReportMetric(ms, name+"-ms"); bundles != "" {
			b.ReportMetric(original.medianMs()/ms, name+"-times-faster")
		}
	}
	if bundles != "" {
		b.ReportMetric(original.medianMs(), "original-ms")
		b.ReportMetric(original.peakMiB, "original-MiB")
	}
}

func BenchmarkLog(b *testing.B) {
	const size = 50e6
	for _, log := range []struct{ name, head, test, foot string }{
		{"go", "", "=== RUN   TestCase%07[1]d\n    case_test.go:12: checked %07[1]d\n--- PASS: TestCase%07[1]d (0.00s)\n", "PASS\nok  \texample.com/big\t%[1]d.0s\n"},
		{"jest", "PASS ./big.test.js\n", "  ✓ handles case number %07d of the table (1 ms)\n", "\nTest Suites: 1 passed, 1 total\nTests:       %[1]d passed, %[1]d total\nTime:        9 s\n"},
		{"pytest", "===== test session starts =====\n", "tests/test_big.py::test_case[%07d] PASSED      [100%%]\n", "\n===== %d passed in 9.00s =====\n"},
	} {
		b.Run(log.name, func(b *testing.B) {
			bin, dir := verdict(b), b.TempDir()
			tests := int(size) / len(fmt.Sprintf(log.test, 0))
			write(b, filepath.Join(dir, "big.log"), tests+2, func(i int) string {
				switch i {
				case 0:
					return log.head
				case tests + 1:
					return fmt.Sprintf(log.foot, tests)
				}
				return fmt.Sprintf(log.test, i)
			})
			var t timing
			for b.Loop() {
				t.run(b, dir, "", bin, "tests", "big.log")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(size/1e3/t.medianMs(), "MB/s")
			b.ReportMetric(t.peakMiB*(1<<20)/size, "times-its-size")
		})
	}
}
