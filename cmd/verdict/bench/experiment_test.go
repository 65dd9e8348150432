package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mendedBy is a test command that takes no time, and passes once fee.js says so.
var mendedBy = []string{"--", "sh", "-c", "echo 1..1; grep -q mended fee.js && echo ok 1 - fee || { echo not ok 1 - fee; exit 1; }"}

func writeText(b *testing.B, dir, name, text string) {
	if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
		b.Fatal(err)
	}
	write(b, filepath.Join(dir, name), 1, func(int) string { return text })
}

// BenchmarkTreeWithDependencies times a judge that makes one experiment beside 30,000
// files in node_modules. With a kind that owes no proof it makes none.
func BenchmarkTreeWithDependencies(b *testing.B) {
	bin, dir := verdict(b), b.TempDir()
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	for i := range 30_000 {
		writeText(b, dir, fmt.Sprintf("node_modules/package%d/file%d.js", i/15, i), strings.Repeat("// code\n", 200))
	}
	writeText(b, dir, ".gitignore", "node_modules\n")
	writeText(b, dir, "package.json", "{}")
	writeText(b, dir, "fee.js", "broken\n")
	var setUp, first, later, none timing
	setUp.run(b, dir, "", append([]string{bin, "begin"}, mendedBy...)...)
	writeText(b, dir, "fee.js", "mended\n")
	first.run(b, dir, "", bin, "judge", "--kind", "fix")
	for b.Loop() {
		later.run(b, dir, "", bin, "judge", "--kind", "fix")
		none.run(b, dir, "", bin, "judge", "--kind", "docs")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first.medianMs()-none.medianMs(), "first-experiment-ms")
	b.ReportMetric(later.medianMs()-none.medianMs(), "later-experiment-ms")
}

// BenchmarkTreeWithLargeFixture changes a fixture of 200 MB, which an experiment puts back.
func BenchmarkTreeWithLargeFixture(b *testing.B) {
	bin, dir := verdict(b), b.TempDir()
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	writeText(b, dir, "testdata/model.bin", "")
	fixture := func(version int) {
		write(b, filepath.Join(dir, "testdata/model.bin"), 200, func(i int) string { return strings.Repeat(fmt.Sprintf("%7d\n", i*version), 1<<17) })
	}
	fixture(1)
	writeText(b, dir, "fee.js", "broken\n")
	var setUp, judge timing
	setUp.run(b, dir, "", append([]string{bin, "begin"}, mendedBy...)...)
	fixture(2)
	writeText(b, dir, "fee.js", "mended\n")
	for b.Loop() {
		judge.run(b, dir, "", bin, "judge")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(judge.peakMiB, "peak-MiB")
}

// BenchmarkTreeWithManyTests changes the behaviour that 10,000 tests check, and the value that they expect.
func BenchmarkTreeWithManyTests(b *testing.B) {
	bin, dir := verdict(b), b.TempDir()
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	const command = `echo 1..10000; cmp -s fee.js testdata/fee || not='not '; seq 10000 | sed "s/.*/${not}ok & - case &/"; test -z "$not"`
	setFee := func(fee string) {
		writeText(b, dir, "fee.js", fee)
		writeText(b, dir, "testdata/fee", fee)
	}
	setFee("5\n")
	var setUp, judge timing
	setUp.run(b, dir, "", bin, "begin", "--", "sh", "-c", command)
	setFee("6\n")
	for b.Loop() {
		judge.run(b, dir, "", bin, "judge", "--kind", "fix")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(judge.medianMs(), "judge-ms")
}
