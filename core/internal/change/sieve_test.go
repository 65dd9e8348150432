package change

import (
	"testing"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

func TestWhatIsWork(t *testing.T) {
	outputs := []string{"out/run-1.txt", "generated.go"}
	sieve := Sieve{
		Layout: project.Find([]*sdk.Ecosystem{{Sources: []string{"**/*.go"}}}, t.TempDir(), nil),
		Ignore: []string{"**/*.log"}, Noise: map[string]bool{"theirs.go": true}, Outputs: outputs, Baseline: &record.Baseline{Outputs: outputs},
	}
	for _, c := range []struct {
		name, path               string
		isNew, rewritten, isWork bool
	}{
		{name: "edited source", path: "cart.go", isWork: true},
		{name: "source that a formatter rewrote too", path: "cart.go", rewritten: true, isWork: true},
		{name: "source that the tests made", path: "mock.go", isNew: true, rewritten: true},
		{name: "source that they make on every run", path: "generated.go", rewritten: true},
		{name: "such source, edited by hand", path: "generated.go", isWork: true},
		{name: "data that the tests wrote", path: "report.xml", rewritten: true},
		{name: "an output under a new number", path: "out/run-2.txt", isNew: true},
		{name: "an old file that looks like one", path: "out/run-2.txt", isWork: true},
		{name: "an ignored log", path: "logs/app.log"},
		{name: "somebody else's commit", path: "theirs.go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change := tree.Change{Path: c.path, New: tree.Blob{ID: "new"}}
			if !c.isNew {
				change.Old = tree.Blob{ID: "old"}
			}
			sorted := sieve.Sort([]tree.Change{change}, map[string]bool{c.path: c.rewritten})
			if (len(sorted.Work) == 1) != c.isWork || len(sorted.Work)+len(sorted.Rest) != 1 {
				t.Errorf("got %+v", sorted)
			}
		})
	}
}
