package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/verdict/verdict/core/internal/store/redistest"
)

// onBoth runs a test with the URL of an empty SQLite store, and of an empty Redis.
func onBoth(t *testing.T, test func(t *testing.T, url string)) {
	t.Run("sqlite", func(t *testing.T) {
		newState(t)
		test(t, "")
	})
	t.Run("redis", func(t *testing.T) { test(t, redistest.Start(t).URL) })
}

// newState points the state folder at an awkward new path, and returns the database's.
func newState(t *testing.T) string {
	base := filepath.Join(t.TempDir(), "a ?b=c#d%20'é&\n")
	t.Setenv("XDG_STATE_HOME", base)
	return filepath.Join(base, "verdict", "verdict.db")
}

func open(t *testing.T, url string) Store {
	t.Helper()
	s, err := Open(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func records(t *testing.T, s Store, task string, kinds ...string) []Record {
	t.Helper()
	got, err := s.Records(t.Context(), task, kinds...)
	must(t, err)
	return got
}

func tasks(t *testing.T, s Store) []Task {
	t.Helper()
	got, err := s.Tasks(t.Context())
	must(t, err)
	return got
}

// sample is also what the fixtures in testdata hold.
func sample() ([]Record, []Task) {
	at := func(minute int) time.Time { return time.Date(2026, 1, 2, 3, minute, 5, 678, time.UTC) }
	return []Record{
			{Task: "login", Kind: "baseline", Time: at(9), Data: []byte(`{"tree": "4b825d", "note":"<é>"}`)},
			{Task: "login", Kind: "agent", Round: 1, Agent: "coder-1", Time: at(2), Data: []byte(`[1.0]`)},
			{Task: "login", Kind: "round", Round: 1, Time: at(3), Data: []byte(`null`)},
			{Task: "a:b *", Kind: "agent", Round: 2, Agent: "rev", Time: at(4), Data: []byte(`"x"`)},
		}, []Task{
			{ID: "a:b *", Records: 1, Last: at(4)},
			{ID: "login", Records: 3, Last: at(3)},
		}
}

func wantSample(t *testing.T, s Store) {
	t.Helper()
	all, list := sample()
	equal(t, records(t, s, "login"), all[:3])
	equal(t, records(t, s, "login", "round", "baseline", "other"), []Record{all[0], all[2]})
	equal(t, records(t, s, "a:b *"), all[3:])
	equal(t, records(t, s, "unknown"), nil)
	equal(t, tasks(t, s), list)
}

func TestRecordsComeBackInOrder(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s := open(t, url)
		equal(t, tasks(t, s), nil)
		all, _ := sample()
		must(t, s.Append(t.Context()))
		must(t, s.Append(t.Context(), all[0]))
		must(t, s.Append(t.Context(), all[1:]...))
		must(t, s.Close())
		wantSample(t, open(t, url))
	})
}

func TestDefaults(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s, before := open(t, url), time.Now()
		given := []Record{{Task: "t", Kind: "k"}}
		must(t, s.Append(t.Context(), given...))
		got := records(t, s, "t")[0]
		if got.Time.Before(before) || got.Time.After(time.Now()) || got.Time.Location() != time.UTC || string(got.Data) != "null" {
			t.Errorf("got %v, want the time now in UTC and null data", got)
		}
		equal(t, given, []Record{{Task: "t", Kind: "k"}})
	})
}

func TestOneBadRecordStoresNone(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s, good := open(t, url), Record{Task: "t", Kind: "k"}
		wantError(t, s.Append(t.Context(), good, Record{Task: "t"}), "without a task and a kind")
		wantError(t, s.Append(t.Context(), good, Record{Task: "t", Kind: "k", Data: []byte("{")}), "not JSON")
		equal(t, tasks(t, s), nil)
	})
}

func TestTaskIDsAreText(t *testing.T) {
	ids := []string{"*", "%", "a", "A", "a:", "a:b", "a\x00b", "x'; DROP TABLE records; --", "a\r\nDEL k", "1", "01", "é", "\xff"}
	onBoth(t, func(t *testing.T, url string) {
		s := open(t, url)
		for i, id := range ids {
			must(t, s.Append(t.Context(), Record{Task: id, Kind: "k", Round: i}))
		}
		for i, id := range ids {
			if got := records(t, s, id); len(got) != 1 || got[0].Round != i {
				t.Fatalf("task %q has %v, want its own record", id, got)
			}
			must(t, s.Delete(t.Context(), id))
			must(t, s.Delete(t.Context(), id))
			equal(t, records(t, s, id), nil)
			equal(t, len(tasks(t, s)), len(ids)-i-1)
		}
	})
}

func TestLargeRecord(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s, data := open(t, url), `"`+strings.Repeat("x", 4<<20)+`"`
		must(t, s.Append(t.Context(), Record{Task: "t", Kind: "k", Data: []byte(data)}))
		equal(t, string(records(t, s, "t")[0].Data) == data, true)
	})
}

func TestGoroutinesShareAStore(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s := open(t, url)
		var group errgroup.Group
		for i := range 40 {
			group.Go(func() error {
				err := s.Append(t.Context(), Record{Task: "t", Kind: "k", Agent: fmt.Sprint(i)})
				_, readErr := s.Records(t.Context(), "t")
				return errors.Join(err, readErr)
			})
		}
		must(t, group.Wait())
		equal(t, len(records(t, s, "t")), 40)
	})
}

func TestCancelledContext(t *testing.T) {
	onBoth(t, func(t *testing.T, url string) {
		s := open(t, url)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, openErr := Open(ctx, url)
		_, recordsErr := s.Records(ctx, "t")
		_, tasksErr := s.Tasks(ctx)
		for i, err := range []error{openErr, recordsErr, tasksErr, s.Append(ctx, Record{Task: "t", Kind: "k"}), s.Delete(ctx, "t")} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("call %d: got %v, want context.Canceled", i, err)
			}
		}
		equal(t, tasks(t, s), nil)
	})
}
