package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// cell confines the commands of one trial, and keeps what that has meant for them.
type cell struct {
	*Copy
	spec Spec
	env  []string // for the probes

	report      confine.Report
	unavailable error
	stopped     string // the bound that ended a command
}

func (c *cell) start(ctx context.Context, command process.Spec, temp string) (ended *process.Result, err error) {
	if _, err := os.Stat(command.Dir); err != nil { // as for a new project, on the base
		return nil, errors.New("the tests' folder does not exist")
	}
	// Results files are in temp, and must outlast a test that clears TMPDIR.
	if temp, err = filepath.EvalSymlinks(temp); err == nil {
		err = os.Mkdir(temp+"/t", 0o700)
	}
	if err != nil {
		return nil, err
	}
	// A shell looks the program up on the command's own PATH, which has been relocated.
	command.Argv = slices.Concat([]string{"/bin/sh", "-c", `exec "$@"`, "sh"}, command.Argv)
	command.Env = slices.Concat(command.Env, c.env, []string{"TMPDIR=" + temp + "/t", "TMP=" + temp + "/t", "TEMP=" + temp + "/t"})
	command.Unset, command.Memory = tree.RepositoryVariables(), c.spec.Memory
	isBounded := c.spec.Timeout > 0 && c.spec.Timeout < command.Timeout
	if isBounded {
		command.Timeout = c.spec.Timeout
	}
	if ended, err = c.confined(ctx, command, temp); err != nil {
		return nil, err
	}
	if ended.OverMemory {
		ended.TimedOut, c.stopped = true, fmt.Sprintf("the tests were stopped at %d MiB, far more memory than they need in the workspace", command.Memory>>20)
	} else if ended.TimedOut && isBounded {
		c.stopped = fmt.Sprintf("the tests were stopped after %s, far longer than they take in the workspace", command.Timeout.Round(time.Second))
	}
	return ended, nil
}

func (c *cell) confined(ctx context.Context, command process.Spec, temp string) (*process.Result, error) {
	if !c.Runner.Reader.Config.Experiments.Confine {
		command.NoDaemons, c.report = true, confine.Unconfined()
		return process.Run(ctx, command)
	}
	ended, report, err := confine.Run(ctx, c.policy(temp), command)
	if errors.Is(err, confine.ErrUnavailable) {
		c.unavailable = fmt.Errorf("%w; %s", err, toAllow("if old or emptied code can do no harm here", "confine = false"))
	}
	report.Refused, report.Spilled = append(c.report.Refused, report.Refused...), c.report.Spilled || report.Spilled
	c.report = report
	return ended, err
}

func (c *cell) policy(temp string) confine.Policy {
	cfg := c.Runner.Reader.Config
	home, _ := os.UserHomeDir()
	account, _ := user.Current() // Java finds the home folder there, whatever HOME says
	p := confine.Policy{
		Temp: temp, Network: cfg.Experiments.Network, Mounts: c.copy.Mounts(temp),
		Writable: c.copy.Writable(), Throwaway: confine.Existing(home, cmp.Or(account, new(user.User)).HomeDir, os.TempDir(), "/tmp", "/var/tmp"),
	}
	for _, cache := range c.Runner.Layout.SharedCaches() {
		_ = os.MkdirAll(cache, 0o700) // if this fails, the tool will say so
		// A cache that is set to the home or temporary folder holds more than a cache.
		cache := confine.Existing(cache)
		if !slices.ContainsFunc(append(confine.Existing(c.Work.Top), p.Throwaway...), func(users string) bool { return confine.IsUnder(users, cache...) }) {
			p.Writable = append(p.Writable, cache...)
		}
	}
	for _, path := range cfg.Experiments.Writable {
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = home + path[1:]
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(cfg.Dir, path)
		}
		p.Writable = append(p.Writable, confine.Existing(path)...)
	}
	return p
}

// explain adds to a result what the cell knows.
func (c *cell) explain(r Result) Result {
	r.Confinement = &result.Confinement{Guards: append([]string{}, c.report.Means...), Open: append([]string{}, c.report.Open...)}
	targets := map[confine.Action][]string{}
	for _, refusal := range c.report.Refused {
		if large := c.copy.LargeAt(refusal.Target); large != "" {
			r.LargeWritten = append(r.LargeWritten, large)
		}
		targets[refusal.Action] = append(targets[refusal.Action], refusal.Target)
	}
	var obstacles []string
	if servers := targets[confine.Connect]; len(servers) > 0 {
		obstacles = append(obstacles, "they tried to reach "+text.List(servers)+", which they did not start: "+toAllow("if old or emptied code may use that", "network = true"))
	}
	// The last is the likeliest to have ended a test: tools go on when they cannot write a log.
	if files := targets[confine.Write]; len(files) > 0 {
		obstacles = append(obstacles, c.refusedWrite(files[len(files)-1]))
	}
	if len(obstacles) == 0 && len(targets[confine.Signal]) > 0 {
		obstacles = append(obstacles, "they tried to signal a process that they did not start: "+toAllow("if old or emptied code can do no harm here", "confine = false"))
	}
	isBlind := len(c.report.Means) > 0 && !c.report.Watched
	if isBlind {
		obstacles = append(obstacles, "they may need a server or a folder outside the copy: "+toAllow("if old or emptied code may use that", `network = true, or writable = ["FOLDER"]`))
	}
	if len(c.copy.Large) > 0 {
		obstacles = append(obstacles, "these ignored files were too large to copy: "+text.List(c.copy.Large))
	}
	r.Obstacle, r.CutOff, r.Doubtful = strings.Join(obstacles, "; "), len(targets[confine.Connect]) > 0, len(obstacles) > 0 || c.report.Spilled
	return r
}

// refusedWrite never advises opening the repository, or the whole of the home folder.
func (c *cell) refusedWrite(file string) string {
	home, _ := os.UserHomeDir()
	tried, folder := "they tried to write "+file+": ", filepath.Dir(file)
	switch {
	case confine.IsUnder(file, c.Work.Top, filepath.Dir(c.copy.Scratch)) || confine.IsUnder(c.Work.Top, file):
		return tried + "have them find it from their own folder, not by an absolute path"
	case slices.ContainsFunc(confine.Existing(home, c.Work.Top), func(users string) bool { return confine.IsUnder(users, folder) }):
		return tried + "have them use TMPDIR, or create it and, " + toAllow("if old or emptied code may change it", fmt.Sprintf("writable = [%q]", file))
	}
	return tried + toAllow("if old or emptied code may change all that is beside it", fmt.Sprintf("writable = [%q]", folder))
}

func toAllow(condition, setting string) string {
	return fmt.Sprintf("%s, add experiments { %s } to %s before a task begins", condition, setting, config.FileName)
}
