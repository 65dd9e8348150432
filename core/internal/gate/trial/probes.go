package trial

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// Job is one run of a tree that has probes.
type Job struct {
	Only  []sdk.Selection // nil runs all the tests
	Alter []int           // the numbers of the probes to alter
	Bail  bool            // it may stop at the first failure
}

// Hit says that a probe was reached.
type Hit struct {
	Probe int
	Test  sdk.Selection // zero if the probe could not tell
	// IsStray says that the process had lost its environment, so that no alteration reaches it.
	IsStray bool
}

const (
	probesFolder = "probes"
	strayLog     = "stray"
	mostLogBytes = 64 << 20
)

// ProbeFolder is where the probes in a workspace's copy are to write.
func ProbeFolder(work *tree.Workspace) string {
	return filepath.Join(work.ScratchFolder(), probesFolder)
}

// runJobs runs a trial's jobs side by side. It goes through an os.Root, since the tests can put links in the logs' place.
func (c *Copy) runJobs(ctx context.Context, spec Spec) (Result, error) {
	scratch, err := os.OpenRoot(c.copy.Scratch)
	if err == nil {
		defer scratch.Close()
		err = errors.Join(scratch.RemoveAll(probesFolder), scratch.Mkdir(probesFolder, 0o700))
	}
	if err != nil {
		return notRun(spec, err), nil
	}
	began, all := time.Now(), Result{Jobs: make([]Result, len(spec.Jobs))}
	unique := rand.Text() // so that no runner takes a job for one that it has cached
	group, running := errgroup.WithContext(ctx)
	for i, job := range spec.Jobs {
		group.Go(func() (err error) {
			alter := strings.NewReplacer("[", ",", " ", ",", "]", ",").Replace(fmt.Sprint(job.Alter))
			all.Jobs[i], err = c.run(running, spec, job, "VERDICT_PROBE_LOG="+unique+strconv.Itoa(i), "VERDICT_PROBE_ALTER="+alter)
			return err
		})
	}
	err = group.Wait()
	strays := c.readHits(scratch, strayLog, spec.Suite.Dir)
	for i := range all.Jobs {
		all.Jobs[i].Hits = append(c.readHits(scratch, unique+strconv.Itoa(i), spec.Suite.Dir), strays...)
	}
	all.Confinement = all.Jobs[0].Confinement
	if isControl := len(spec.Jobs[0].Alter) == 0; isControl && all.Confinement != nil {
		all.Run.Errors = all.Jobs[0].Run.Errors // for the runners around this one
		hasOwnNetwork := slices.Contains(all.Confinement.Guards, "namespaces") && !slices.Contains(all.Confinement.Open, "network")
		all.CanOverlap = hasOwnNetwork && len(c.Runner.Reader.Config.Experiments.Writable) == 0 && !c.copy.IsWrittenSince(began)
	}
	return all, err
}

// readHits takes a log that cannot be read for an empty one, which no answer can rest on.
func (c *Copy) readHits(scratch *os.Root, name, suiteDir string) (hits []Hit) {
	log, err := scratch.OpenFile(filepath.Join(probesFolder, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer log.Close()
	if info, err := log.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(log, mostLogBytes))
	testFiles := map[string]string{}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(content)))) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		number, err := strconv.Atoi(fields[0])
		if err != nil || len(fields) != 3 {
			continue
		}
		if _, isKnown := testFiles[fields[1]]; !isKnown {
			testFiles[fields[1]] = c.testFile(fields[1], suiteDir)
		}
		hit := Hit{Probe: number, IsStray: name == strayLog}
		if file := testFiles[fields[1]]; file != "" {
			hit.Test = sdk.Selection{File: file, Name: fields[2]}
		}
		hits = append(hits, hit)
	}
	return hits
}

// testFile returns a logged file's path from the suite's folder, or "" if it is no file of tests there.
func (c *Copy) testFile(logged, suiteDir string) string {
	for _, root := range []string{c.copy.Root, c.Work.Root} {
		logged = strings.TrimPrefix(logged, filepath.Join(root, suiteDir)+"/")
	}
	if !filepath.IsLocal(logged) || c.Runner.Layout.Role(filepath.Join(suiteDir, logged)) != sdk.TestRole {
		return ""
	}
	return logged
}
