package store

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// TestMain makes this binary a writer when its arguments are "writer URL NAME COUNT".
func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != "writer" {
		os.Exit(m.Run())
	}
	count, _ := strconv.Atoi(os.Args[4])
	if err := write(os.Args[2], os.Args[3], count); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// write says that it is ready, waits for the end of stdin, appends pairs of
// records, and prints a line for each pair that was acknowledged.
func write(url, name string, count int) error {
	if name == "limited" {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 200 << 10, Max: 200 << 10}); err != nil {
			return err
		}
	}
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	ctx := context.Background()
	s, err := Open(ctx, url)
	if err != nil {
		return err
	}
	defer s.Close()
	for i := range count {
		err := s.Append(ctx, Record{Task: "t", Kind: "first", Agent: name, Round: i}, Record{Task: "t", Kind: "second", Agent: name, Round: i})
		if err != nil {
			return err
		}
		fmt.Println(i)
	}
	return nil
}

type writer struct {
	cmd    *exec.Cmd
	gate   io.Closer
	out    *bufio.Scanner
	stderr bytes.Buffer
}

func startWriter(t *testing.T, url, name string, count int) *writer {
	t.Helper()
	w := &writer{cmd: exec.CommandContext(t.Context(), os.Args[0], "writer", url, name, strconv.Itoa(count))}
	w.cmd.Stderr, w.cmd.Env = &w.stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	var err error
	w.gate, err = w.cmd.StdinPipe()
	must(t, err)
	out, err := w.cmd.StdoutPipe()
	must(t, err)
	must(t, w.cmd.Start())
	w.out = bufio.NewScanner(out)
	w.out.Scan()
	return w
}

func (w *writer) wait() (acknowledged int, err error) {
	for w.out.Scan() {
		acknowledged++
	}
	if err := w.cmd.Wait(); err != nil {
		return acknowledged, fmt.Errorf("%w: %s", err, &w.stderr)
	}
	return acknowledged, nil
}

// pairs counts each writer's pairs, and checks that all are whole, single and in order.
func pairs(t *testing.T, url string) map[string]int {
	t.Helper()
	all, counts := records(t, open(t, url), "t"), map[string]int{}
	equal(t, len(all)%2, 0)
	for i := 0; i < len(all); i += 2 {
		a, b := all[i], all[i+1]
		if a.Kind != "first" || b.Kind != "second" || a.Agent != b.Agent || a.Round != b.Round || a.Round != counts[a.Agent] {
			t.Fatalf("records %d and %d are %v and %v, want pair %d of one writer", i, i+1, a, b, counts[a.Agent])
		}
		counts[a.Agent]++
	}
	return counts
}

func TestFiftyProcessesOnANewStore(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		var writers []*writer
		want := map[string]int{}
		for i := range 50 {
			writers = append(writers, startWriter(t, url, strconv.Itoa(i), 3))
			want[strconv.Itoa(i)] = 3
		}
		for _, w := range writers {
			must(t, w.gate.Close())
		}
		for _, w := range writers {
			_, err := w.wait()
			must(t, err)
		}
		equal(t, pairs(t, url), want)
	})
}

func TestKillLosesNoAcknowledgedRecord(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		random, acknowledged := rand.New(rand.NewPCG(1, 2)), map[string]int{}
		for i := range 40 {
			name := strconv.Itoa(i)
			w := startWriter(t, url, name, 1e6)
			must(t, w.gate.Close())
			// The first kills fall while the store is made or opened, the rest among writes.
			if i >= 20 && w.out.Scan() {
				acknowledged[name]++
			}
			time.Sleep(time.Duration(random.IntN(300*(i+1))) * time.Microsecond)
			must(t, w.cmd.Process.Kill())
			n, err := w.wait()
			wantError(t, err, "killed")
			acknowledged[name] += n
		}
		stored := pairs(t, url)
		for name, n := range acknowledged {
			if stored[name] < n || stored[name] > n+1 {
				t.Errorf("writer %s has %d pairs stored, and %d acknowledged", name, stored[name], n)
			}
		}
	})
}

// A limit on the size of files makes writes fail as on a full disk.
func TestFullDisk(t *testing.T) {
	newState(t)
	w := startWriter(t, "", "limited", 1e6)
	must(t, w.gate.Close())
	n, err := w.wait()
	wantError(t, err, "cannot write to the store", "the disk may be full", "XDG_STATE_HOME")
	equal(t, pairs(t, ""), map[string]int{"limited": n})
}
