package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

// TestMain puts this test binary on PATH as verdict, so that scripts and their
// plugins run in real processes, and count towards coverage.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"verdict": main, "exits": exits, "conforms": conforms})
}

// exits is "exits CODE COMMAND...": it runs the command and fails unless that
// exits with CODE. Scripts alone can only tell zero from the rest.
func exits() {
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); (err != nil && !exited) || strconv.Itoa(cmd.ProcessState.ExitCode()) != os.Args[1] {
		fmt.Fprintf(os.Stderr, "want exit status %s, got: %v\n", os.Args[1], err)
		os.Exit(1)
	}
}

// TestScripts runs testdata/GROUP/*.txtar. In a script $REPO is the checkout,
// and "[!has:PROGRAM] skip" skips without that program, or fails in CI.
func TestScripts(t *testing.T) {
	groups, _ := filepath.Glob("testdata/*")
	for _, dir := range groups {
		if scripts, _ := filepath.Glob(dir + "/*.txtar"); len(scripts) == 0 {
			continue
		}
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: dir, Setup: setUp(t), Condition: has, UpdateScripts: *update, RequireExplicitExec: true})
		})
	}
}

func has(condition string) (bool, error) {
	program, ok := strings.CutPrefix(condition, "has:")
	if !ok {
		return false, errors.New("unknown condition")
	}
	_, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		return false, fmt.Errorf("CI must install %s", program)
	}
	return err == nil, nil
}

func setUp(t *testing.T) func(*testscript.Env) error {
	return func(env *testscript.Env) error {
		env.Vars = append(env.Vars, isolation(t)...)
		return nil
	}
}

var goSettings = sync.OnceValues(func() ([]string, error) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GONOSUMDB", "GOSUMDB", "GOTOOLCHAIN"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	for i, value := range strings.SplitN(string(out), "\n", len(names)) {
		names[i] += "=" + strings.TrimSpace(value)
	}
	return names, err
})

// isolation gives a test its own home and state, and the machine's Go caches.
// testdata/xdg turns Go's telemetry off, whose process would outlive the test.
func isolation(t testing.TB) []string {
	settings, err := goSettings()
	if err != nil {
		t.Fatal(err)
	}
	repo, _ := filepath.Abs("../..")
	home := t.TempDir()
	userHome, _ := os.UserHomeDir()
	return append([]string{
		"REPO=" + repo, "HOME=" + home, "XDG_STATE_HOME=" + filepath.Join(home, "state"), "XDG_CONFIG_HOME=" + filepath.Join(repo, "cmd/verdict/testdata/xdg"),
		"GITHUB_ACTIONS=", "GITHUB_STEP_SUMMARY=", "VERDICT_CONFIG=", "VERDICT_STORE=", "NODE_PATH=" + os.Getenv("NODE_PATH"), "GORACE=atexit_sleep_ms=0",
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(userHome, ".rustup")),
		"npm_config_update_notifier=false", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}, settings...)
}
