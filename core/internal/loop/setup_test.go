package loop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
)

// TestMain gives the tests one state folder. Each has a task and a workspace of its own.
func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "verdict-loop")
	if err == nil {
		err = os.Setenv("XDG_STATE_HOME", state)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(state)
	m.Run()
}

// The agents' usual scripts.
const (
	fixes    = `echo fixed > code.txt`
	approves = `echo '{"confidence": 0.95}'`
	accepts  = `echo '{"decision": "PROCEED", "confidence": 0.9}'`
	hangs    = `sleep 600 & echo $! > "$OUT/child"; wait`
)

// sample is a workspace whose one failing test passes once code.txt says "fixed".
type sample struct {
	*testing.T
	dir, out string // out is beside the workspace, and is $OUT to agents
	hcl      string
	storeURL string
	tune     func(*config.Config)

	mu    sync.Mutex
	steps []result.Progress
}

func newSample(t *testing.T) *sample {
	t.Parallel()
	out, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &sample{T: t, out: out, dir: filepath.Join(out, "work"), tune: func(*config.Config) {}}
	p.write("work/code.txt", "broken\n")
	p.write("work/tests/check.sh", "echo 'TAP version 13'; echo 1..2; echo 'ok 1 - builds'\n"+
		"if grep -q fixed code.txt; then echo 'ok 2 - adds up'; else echo 'not ok 2 - adds up'; exit 1; fi\n")
	return p.with(`tests "unit" { command = ["sh", "tests/check.sh"] }`)
}

func (p *sample) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.out, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		p.Fatal(err)
	}
}

func (p *sample) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.out, name))
	return string(content)
}

func (p *sample) with(hcl string) *sample {
	p.hcl += hcl + "\n"
	p.write("work/verdict.hcl", p.hcl)
	return p
}

// agent adds a shell script as an agent. $CALL counts its calls from 1, and
// its prompts are kept as NAME.CALL and in $PROMPT.
func (p *sample) agent(role, name, script string, attributes ...string) *sample {
	p.write(name+".sh", fmt.Sprintf(`OUT=%q; echo >> "$OUT/%[2]s.calls"; CALL=$(($(wc -l < "$OUT/%[2]s.calls")))
PROMPT="$OUT/%[2]s.$CALL"; cat > "$PROMPT"
%s
`, p.out, name, script))
	return p.with(fmt.Sprintf("agent %q %q {\ncommand = [\"sh\", %q]\n%s\n}", role, name, filepath.Join(p.out, name+".sh"), strings.Join(attributes, "\n")))
}

func (p *sample) coder(script string) *sample  { return p.agent("implementer", "coder", script) }
func (p *sample) critic(script string) *sample { return p.agent("reviewer", "critic", script) }
func (p *sample) owner(script string) *sample  { return p.agent("owner", "po", script) }

func (p *sample) gate() *gate.Gate {
	p.Helper()
	cfg, err := config.Load(p.dir, "", "")
	p.must(err)
	p.tune(cfg)
	plugins := plugin.New(plugin.Options{Config: cfg, Bundled: plugins.All()})
	p.Cleanup(func() { _ = plugins.Close() })
	r := &gate.Gate{Reader: &read.Reader{Config: cfg, Host: plugins}, Dir: p.dir, Root: p.dir, Progress: func(step result.Progress) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.steps = append(p.steps, step)
	}}
	r.StateDir, err = store.StateDir()
	p.must(err)
	r.Local = p.open("")
	if r.Store = r.Local; p.storeURL != "" {
		r.Store = p.open(p.storeURL)
	}
	return r
}

func (p *sample) open(url string) store.Store {
	s, err := store.Open(p.Context(), url)
	p.must(err)
	p.Cleanup(func() { _ = s.Close() })
	return s
}

func (p *sample) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *sample) id() string { return gate.DefaultTask(p.dir) }

// start runs the loop in the background, and returns a function that waits for it.
func (p *sample) start(ctx context.Context, options Options) func() (*result.Run, error) {
	if options.Task == "" && !options.Resume {
		options.Task = "Fix the sum"
	}
	if options.FindConfig == nil {
		options.FindConfig = func() string { return config.Find(p.dir) }
	}
	g, done := p.gate(), make(chan struct{})
	var run *result.Run
	var err error
	go func() {
		defer close(done)
		run, err = Run(ctx, g, options)
	}()
	p.Cleanup(func() { <-done })
	return func() (*result.Run, error) {
		<-done
		return run, err
	}
}

// want runs the loop, and checks its outcome as "DECISION ROUNDS CODE...".
func (p *sample) want(options Options, outcome string) *result.Run {
	p.Helper()
	return p.wantOf(p.start(p.Context(), options), outcome)
}

func (p *sample) wantOf(wait func() (*result.Run, error), outcome string) *result.Run {
	p.Helper()
	run, err := wait()
	p.must(err)
	got := []string{string(run.Decision), strconv.Itoa(run.Rounds)}
	for _, r := range run.Reasons {
		got = append(got, r.Code)
	}
	if strings.Join(got, " ") != outcome {
		p.Fatalf("got %v, want %s; reasons: %+v", got, outcome, run.Reasons)
	}
	return run
}

func (p *sample) wantError(options Options, text string) {
	p.Helper()
	if run, err := p.start(p.Context(), options)(); run != nil || err == nil || !strings.Contains(err.Error(), text) {
		p.Fatalf("got %+v, %v; want an error with %q", run, err, text)
	}
}

func (p *sample) wantCalls(name string, want int) {
	p.Helper()
	if got := len(p.read(name + ".calls")); got != want {
		p.Errorf("%s was called %d times, want %d", name, got, want)
	}
}

func (p *sample) wantIn(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func (p *sample) until(what string, holds func() bool) {
	p.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			p.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (p *sample) reached(round int, stage string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.steps, func(s result.Progress) bool { return s.Round == round && s.Stage == stage })
}

// wantChildGone checks the process that the script hangs started.
func (p *sample) wantChildGone() {
	p.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(p.read("child")))
	p.must(err)
	p.until("the agent's child is gone", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		process, _ := os.FindProcess(pid)
		return strings.Contains(string(stat), ") Z ") || process.Signal(syscall.Signal(0)) != nil
	})
}

// claude wraps an answer as Claude Code does.
func claude(answer string, cost float64) string {
	return fmt.Sprintf(`printf '%%s\n' '{"type":"result","subtype":"success","is_error":false,"result":%q,"total_cost_usd":%g,"usage":{"input_tokens":100,"output_tokens":10}}'`, answer, cost)
}
