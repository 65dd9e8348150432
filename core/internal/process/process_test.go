package process

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func shell(t *testing.T, script string, timeout time.Duration) *Result {
	t.Helper()
	result, err := Run(t.Context(), Spec{Argv: []string{"sh", "-c", script}, Stdin: "in", Env: []string{"A=env"}, Timeout: timeout, Limit: 100})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func awaitDeath(t *testing.T, pid []byte) {
	t.Helper()
	for range 200 {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Errorf("process %s is alive", pid)
}

func TestStreamsAndExitCode(t *testing.T) {
	r := shell(t, "cat; echo $A >&2; exit 7", time.Minute)
	if string(r.Stdout) != "in" || string(r.Stderr) != "env\n" || r.ExitCode != 7 || r.TimedOut || r.OverLimit {
		t.Errorf("got %+v", r)
	}
}

func TestEndlessOutputIsEnded(t *testing.T) {
	if r := shell(t, "yes", time.Minute); !r.OverLimit || r.TimedOut || len(r.Stdout) != 100 {
		t.Errorf("got %+v", r)
	}
}

func TestBackgroundChildNeitherHoldsUpNorSurvives(t *testing.T) {
	r := shell(t, "sleep 300 & echo $!", time.Minute)
	if r.TimedOut || r.ExitCode != 0 {
		t.Errorf("got %+v", r)
	}
	awaitDeath(t, r.Stdout)
}

func TestTimeoutKillsWhatLeftTheGroup(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs Linux's setsid")
	}
	r := shell(t, "(setsid sleep 300 & echo $!); env -i setsid sleep 300 & echo $! >&2; wait", 3*time.Second)
	if !r.TimedOut || len(r.Stdout) == 0 || len(r.Stderr) == 0 {
		t.Fatalf("got %+v", r)
	}
	awaitDeath(t, r.Stdout)
	awaitDeath(t, r.Stderr)
}
