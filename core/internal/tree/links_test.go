package tree

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditBehindALink(t *testing.T) {
	for name, c := range map[string]struct {
		followedInBase bool
		want           string
	}{
		"the base has the folder":    {true, "tests/a"},
		"the base has only the link": {false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(_ any, err error) {
				if err != nil {
					t.Fatal(err)
				}
			}
			w, outside := openWith(t, t.TempDir(), ""), openWith(t, t.TempDir(), "one").Root
			must(nil, os.Symlink(outside, filepath.Join(w.Root, "tests")))
			snapshot := func(base string, follow bool) string {
				must(w.FollowLinks(t.Context(), []string{"tests"}, base, func(string, string) bool { return follow }))
				id, err := w.Snapshot(t.Context())
				must(id, err)
				return id
			}
			base := snapshot("", c.followedInBase)
			must(nil, os.WriteFile(filepath.Join(outside, "a"), []byte("two"), 0o600))
			changes, err := w.Diff(t.Context(), base, snapshot(base, true))
			if got := strings.Join(Paths(changes), " "); got != c.want || err != nil {
				t.Errorf("got %q and %v, want %q", got, err, c.want)
			}
		})
	}
}
