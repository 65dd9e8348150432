package plugin_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
)

// acme returns a config whose plugin "acme" is this binary in a role.
func acme(role ...string) string {
	return fmt.Sprintf("plugin \"acme\" { command = [%q, \"act\", \"%s\"] }\nladder \"confidence\" { rungs = [\"acme.moody\"] }\n",
		self(), strings.Join(role, `", "`))
}

// shortTempDir stands in for t.TempDir, which is too long for a socket.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "host")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// watch gives the test a TMPDIR, and fails it if a socket is left there or a
// process that ran in dir is left running.
func watch(t *testing.T, dir string) {
	tmp := shortTempDir(t)
	t.Setenv("TMPDIR", tmp)
	write(t, filepath.Join(dir, "pids"), "", 0o644)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("left in TMPDIR: %v", left)
		}
		for _, pid := range pids(dir) {
			if !ends(pid) {
				t.Errorf("process %d is left running", pid)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	})
}

func pids(dir string) (all []int) {
	data, _ := os.ReadFile(filepath.Join(dir, "pids"))
	for _, field := range strings.Fields(string(data)) {
		pid, _ := strconv.Atoi(field)
		all = append(all, pid)
	}
	return all
}

// ends waits for a process to be gone, or to be a zombie that init has yet to reap.
func ends(pid int) bool {
	for range 1000 {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z ")) {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func write(t *testing.T, path, content string, mode os.FileMode) {
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
}

func external(t *testing.T, source string) (*plugin.Host, *config.Config) {
	cfg := parse(t, source)
	watch(t, cfg.Dir)
	h := plugin.New(plugin.Options{Config: cfg})
	t.Cleanup(func() { _ = h.Close() })
	return h, cfg
}

func TestFaultsAtLaunch(t *testing.T) {
	const impatient = `timeouts { plugin = "300ms" }`
	for name, c := range map[string]struct{ config, want string }{
		"hang":          {acme("sleep") + impatient, "it was not ready within 300ms"},
		"deaf socket":   {acme("deaf") + impatient, "it was not ready within 300ms"},
		"no socket":     {acme("print", "1|1|unix|missing.sock|grpc"), "it does not serve gRPC on the socket"},
		"exit":          {acme("nothing"), "it exited with status 0 before its handshake"},
		"panic":         {acme("panic"), "it exited with status 2 before its handshake: panic: no licence file$"},
		"misdeclared":   {acme("misdeclared"), `.*: plugin "lazy" is badly declared: it has no Find function`},
		"chatter":       {acme("print", "loading..."), `it printed "loading..." in place of its handshake`},
		"newer":         {acme("print", "1|2|unix|s|grpc"), "it speaks protocol version 2, and this verdict speaks 1: upgrade verdict"},
		"older":         {acme("print", "1|0|unix|s|grpc"), "it speaks protocol version 0, and this verdict speaks 1: upgrade the plugin"},
		"tcp":           {acme("print", "1|1|tcp|none|grpc"), `it listens on "tcp": it must use a unix socket`},
		"net/rpc":       {acme("print", "1|1|unix|s"), ".*only gRPC"},
		"certificate":   {acme("print", "1|1|unix|s|grpc|"+strings.Repeat("A", 60)), "its handshake holds a certificate"},
		"empty list":    {acme("foreign"), "it lists no plugins"},
		"bad kind":      {acme("foreign", "score/moody"), `it lists "moody" with the kind "score"`},
		"bad name":      {acme("foreign", "tests/a.b"), `it lists the name "a.b"`},
		"repeated name": {acme("foreign", "tests/a", "tests/a"), "it lists tests/a twice"},
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := external(t, c.config)
			h.Start(sdk.Confidence)
			_, err := find(h, "0.5")
			wantError(t, err, `^verdict.hcl:1: plugin "acme" did not start: `+c.want)
		})
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	for command, want := range map[string]string{
		"./missing": "missing does not exist", "./": "is not a file", "./plain": "plain is not executable", "./text": "text is not a program for",
		"./script": "the interpreter that .*script asks for", "plain": `write "./plain"`, "no-such-program": "is not in PATH: install it",
	} {
		t.Run(command, func(t *testing.T) {
			h, cfg := external(t, acme("sdk"))
			cfg.Plugins[0].Command = []string{command}
			write(t, cfg.Dir+"/plain", "", 0o644)
			write(t, cfg.Dir+"/text", "words", 0o755)
			write(t, cfg.Dir+"/script", "#!/no/such/shell\n", 0o755)
			_, err := find(h, "0.5")
			wantError(t, err, `^verdict.hcl:1: plugin "acme" was not started: .*`+want)
		})
	}
}

func TestFaultsInACall(t *testing.T) {
	sdkRole, foreignRole := acme("sdk")+"limits { input_mb = 1 }", acme("foreign", "confidence/moody")
	for _, c := range []struct{ config, input, want string }{
		{sdkRole, "exit", "failed: it exited with status 7: out of patience$"},
		{sdkRole, "goroutine panic", "failed: it exited with status 2: panic: in the background$"},
		{sdkRole, "killed", `failed: it was ended by signal 9 \(killed\)`},
		{sdkRole, "frozen", "did not answer within 300ms"},
		{sdkRole, "flood", "failed: the request or the reply is too big"},
		{acme("parent"), "exit", "failed: it exited with status 7"},
		{foreignRole, "hang", "did not answer within 300ms"},
		{foreignRole, "no results", "gave a bad reply: it has 0 results for 1 plugins"},
		{foreignRole, "not utf-8", "failed: .*invalid UTF-8"},
	} {
		t.Run(c.input, func(t *testing.T) {
			h, cfg := external(t, c.config)
			if strings.Contains(c.want, "300ms") {
				cfg.Timeouts.Plugin = 300 * time.Millisecond // the launch keeps the default
			}
			_, err := find(h, c.input)
			wantError(t, err, `^confidence plugin "acme.moody" `+c.want)
			cfg.Timeouts.Plugin = time.Minute
			if _, err := find(h, "0.5"); err != nil {
				t.Errorf("the next call failed too: %v", err)
			}
		})
	}
}

func TestACrashOfTheSharedProcess(t *testing.T) {
	h, _ := bundled(t, config.Shared)
	_, err := find(h, "exit")
	wantError(t, err, "^the bundled plugins' process failed: it exited with status 7")
}

func TestCloseEndsWhatWillNotEnd(t *testing.T) {
	t.Run("stopped", func(t *testing.T) {
		h, cfg := external(t, acme("parent"))
		if _, err := find(h, "0.5"); err != nil {
			t.Fatal(err)
		}
		_ = syscall.Kill(pids(cfg.Dir)[0], syscall.SIGSTOP)
	})
	t.Run("starting", func(t *testing.T) {
		h, _ := external(t, acme("sleep")+`timeouts { plugin = "1h" }`)
		h.Start(sdk.Confidence)
	})
}

func TestHangUp(t *testing.T) {
	h, _ := external(t, acme("sdk"))
	if _, err := h.List(t.Context()); err != nil || h.HangUp() != nil {
		t.Error(err, h.HangUp())
	}
	h, _ = external(t, acme("foreign", "confidence/moody"))
	_, _ = h.List(t.Context())
	wantError(t, h.HangUp(), `plugin "acme" did not exit when its stdin was closed`)
}

// startHost runs a host in another process, and waits until its plugin has answered.
func startHost(t *testing.T, stdin io.Reader, role ...string) (*exec.Cmd, *bufio.Reader) {
	cmd := exec.Command(self(), append([]string{"act", "host"}, role...)...)
	cmd.Dir, cmd.Stdin = t.TempDir(), stdin
	watch(t, cmd.Dir)
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	out := bufio.NewReader(pipe)
	if line, _ := out.ReadString('\n'); line != "ready <nil>\n" {
		t.Errorf("the host said %q", line)
	}
	return cmd, out
}

func TestNothingOutlivesAKilledHost(t *testing.T) {
	roles := [][]string{{"sdk"}, {"wrapper"}}
	if runtime.GOOS == "linux" {
		roles = append(roles, []string{"foreign", "confidence/moody"})
	}
	for _, role := range roles {
		t.Run(role[0], func(t *testing.T) {
			stdin, open, _ := os.Pipe()
			defer open.Close()
			cmd, _ := startHost(t, stdin, role...)
			_ = cmd.Process.Kill()
		})
	}
}

func TestAPluginDoesNotTakeTheHostsStdin(t *testing.T) {
	_, out := startHost(t, strings.NewReader("the next report\n"), "sdk")
	if rest, _ := io.ReadAll(out); string(rest) != "the next report\n" {
		t.Errorf("the host read %q", rest)
	}
}

func TestAPluginOutlivesTheThreadThatAskedForIt(t *testing.T) {
	h, cfg := external(t, acme("sdk"))
	for range 20 {
		done := make(chan error)
		go func() {
			runtime.LockOSThread() // and so ends its thread
			_, err := find(h, "0.5")
			done <- err
		}()
		if err := <-done; err != nil {
			t.Fatal(err)
		}
	}
	if started := pids(cfg.Dir); len(started) != 1 {
		t.Errorf("started %v", started)
	}
}

func TestAwkwardTempDirs(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	if err := os.Mkdir(long, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{long, "/no/such/folder", "relative"} {
		h, _ := external(t, acme("sdk"))
		t.Setenv("TMPDIR", dir)
		if _, err := find(h, "0.5"); err != nil {
			t.Errorf("with TMPDIR=%s: %v", dir, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("API_TOKEN", "secret")
	h, cfg := external(t, acme("sdk"))
	cfg.Plugins[0].Env = map[string]string{"TEAM": "blue", "HOME": "/elsewhere"}
	found, err := find(h, "env")
	if err != nil {
		t.Fatal(err)
	}
	env := found["acme.moody"][0].Value
	if strings.Contains(env, "secret") || !strings.Contains(env, "TEAM=blue") || !strings.Contains(env, "HOME=/elsewhere") || !strings.Contains(env, "PATH=") {
		t.Errorf("the plugin has:\n%s", env)
	}
}

func TestLogs(t *testing.T) {
	var log bytes.Buffer
	logger := hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Warn, DisableTime: true})
	h := plugin.New(plugin.Options{Config: parse(t, acme("sdk")), Logger: logger})
	_, err := find(h, "log")
	_ = h.Close()
	if diff := cmp.Diff("[ERROR] acme: from hclog: key=value\n[WARN]  acme: from \uFFFD[2Jslog\n", log.String()); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestOnlyNeededProcessesStart(t *testing.T) {
	h, cfg := external(t, acme("sdk"))
	h.Start(sdk.Decision)
	if _, err := h.Find(t.Context(), report("0.5"), sdk.Decision); err != nil || len(pids(cfg.Dir)) != 0 {
		t.Error(err, pids(cfg.Dir))
	}
}

func TestExternalNames(t *testing.T) {
	h, _ := external(t, acme("sdk")+`ladder "decision" { rungs = ["acme.calm"] }`)
	infos, err := h.List(t.Context())
	if err != nil || len(infos) != len(testPlugins()) || infos[0] != (sdk.Info{Kind: sdk.Confidence, Name: "acme.calm", Doc: "any number"}) {
		t.Error(infos, err)
	}
	_, err = h.Parse(t.Context(), "", []string{"acme.rusn"})
	wantError(t, err, `^unknown tests plugin "acme.rusn"; did you mean "acme.runs"\?`)
	_, err = h.Find(t.Context(), report(""), sdk.Decision)
	wantError(t, err, `^verdict.hcl:3: unknown decision plugin "acme.calm"; plugin "acme" serves only acme.calm \(confidence\)`)
}

func TestPins(t *testing.T) {
	h, cfg := external(t, acme("sdk"))
	t.Chdir(cfg.Dir)
	block := cfg.Plugins[0]
	script := fmt.Sprintf("#!/bin/sh\nexec %q act sdk\n", self())
	block.Command, block.SHA256 = []string{"./run", "--rules=rules", "extra", "word"}, config.Digest([]byte(script))
	block.Files = map[string]string{"rules": strings.ToUpper(config.Digest([]byte("strict")))}

	write(t, "run", script+"# changed", 0o755)
	_, err := find(h, "0.5")
	wantError(t, err, `^verdict.hcl:1: plugin "acme" was not started: run has sha256 [0-9a-f]{8}\.\.\., which is not pinned\n.*verdict plugin pin run$`)
	write(t, "run", script, 0o755)
	_, err = find(h, "0.5")
	wantError(t, err, "was not started: cannot read rules: no such file")
	write(t, "rules", "lax", 0o644)
	_, err = find(h, "0.5")
	wantError(t, err, `was not started: rules has sha256 .*\n.*verdict plugin pin --files rules$`)
	if started := pids(cfg.Dir); len(started) > 0 {
		t.Errorf("started %v", started)
	}
	write(t, "rules", "strict", 0o644)
	if _, err := find(h, "exit"); err == nil || len(pids(cfg.Dir)) != 1 {
		t.Errorf("with the pinned files: %v", err)
	}
	write(t, "rules", "lax", 0o644)
	_, err = find(h, "0.5")
	wantError(t, err, "was not started: rules has sha256")

	write(t, "extra", "", 0o644)
	if diff := cmp.Diff([]string{cfg.Dir + "/extra", cfg.Dir + "/rules", cfg.Dir + "/run"}, plugin.Files(cfg)); diff != "" {
		t.Error(diff)
	}
}
