package suite

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/sdk"
)

// Plan asks every ecosystem how to run a suite's command. The first that knows the
// command decides it; the variables and loaded files of all count. It puts no question to a tool.
func Plan(ctx context.Context, layout *project.Layout, s record.Suite, request sdk.PlanRequest) (sdk.Plan, error) {
	return planWith(ctx, layout, s, request, func([]string) string { return "" })
}

func planWith(ctx context.Context, layout *project.Layout, s record.Suite, request sdk.PlanRequest, answer func(question []string) string) (sdk.Plan, error) {
	var merged sdk.Plan
	request.Command = s.Command
	for _, e := range layout.Ecosystems {
		if e.Plan == nil {
			continue
		}
		request.Project = layout.Project(e, s.Dir)
		plan, err := e.Plan(ctx, new(request))
		if err == nil && plan != nil && len(plan.Ask) > 0 {
			answered := request
			if answered.Answer = answer(plan.Ask); answered.Answer != "" {
				plan, err = e.Plan(ctx, &answered)
			}
		}
		if err != nil {
			return merged, err
		} else if plan == nil {
			continue
		}
		if len(merged.Command) == 0 {
			merged.Command, merged.Results = plan.Command, plan.Results
		}
		merged.Env, merged.Loads = append(merged.Env, plan.Env...), append(merged.Loads, plan.Loads...)
	}
	// The config's own way to read a command depends on its flags.
	if len(merged.Command) == 0 || s.File != "" || s.Adapter == config.ExitCodeAdapter {
		merged.Command, merged.Results = s.Command, s.File
	}
	return merged, nil
}

// Same reports whether a command runs the same tests as a suite's.
func Same(ctx context.Context, layout *project.Layout, s record.Suite, command []string) (bool, error) {
	if slices.Equal(s.Command, command) {
		return true, nil
	}
	request := sdk.PlanRequest{Temp: "/temp"}
	one, err := Plan(ctx, layout, record.Suite{Dir: s.Dir, Command: s.Command}, request)
	if err != nil {
		return false, err
	}
	other, err := Plan(ctx, layout, record.Suite{Dir: s.Dir, Command: command}, request)
	return slices.Equal(one.Command, other.Command), err
}

// environment adds a plan's variables to base, with each "$NAME" in them filled in.
func environment(base, planned []string) []string {
	env := slices.Clone(base)
	current := func(name string) string {
		for _, variable := range slices.Backward(env) {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return os.Getenv(name)
	}
	for _, variable := range planned {
		name, value, _ := strings.Cut(variable, "=")
		// Only its own name is filled in, since a path may hold a dollar sign. An empty list entry would be the working folder.
		if was := current(name); was == "" {
			value = strings.NewReplacer(":$"+name, "", "$"+name+":", "", "$"+name, "").Replace(value)
		} else {
			value = strings.ReplaceAll(value, "$"+name, was)
		}
		env = append(env, name+"="+value)
	}
	return env
}

// The bounds on a tool's answer to a plan's question.
const (
	answerTime  = time.Minute
	answerBytes = 1 << 16
)

// Tools puts the plans' questions to a workspace's tools, and each only once. Make a new one for each round.
type Tools struct {
	Root    string // of the workspace, even where the suites run in a copy
	answers sync.Map
}

// Dependencies lists the folders in which the suites' tools say that they keep what the tests need.
func (r Runner) Dependencies(ctx context.Context, suites []record.Suite) (folders []string, err error) {
	for _, s := range suites {
		_, err := planWith(ctx, r.Layout, s, sdk.PlanRequest{Temp: "/temp", Scratch: "/scratch"}, func(question []string) string {
			answer := r.answer(ctx, s.Dir, question)
			if info, err := os.Stat(answer); err == nil && info.IsDir() && filepath.IsAbs(answer) {
				folders = append(folders, answer)
			}
			return answer
		})
		if err != nil {
			return nil, err
		}
	}
	return folders, nil
}

// answer returns what a question prints in a folder of the workspace, or "" if it fails.
func (r Runner) answer(ctx context.Context, dir string, question []string) string {
	once, _ := r.Tools.answers.LoadOrStore(dir+"\x00"+strings.Join(question, "\x00"), sync.OnceValue(func() string {
		ended, err := r.ask(ctx, process.Spec{Argv: question, Dir: filepath.Join(r.Tools.Root, dir), Timeout: answerTime, Limit: answerBytes})
		if err != nil || ended.ExitCode != 0 {
			return ""
		}
		return strings.TrimSpace(string(ended.Stdout))
	}))
	answer := once.(func() string)()
	if r.Copy != nil {
		return r.Copy.Relocate(answer)
	}
	return answer
}

// ask keeps a question from changing anything, where the system can. Elsewhere it has the rights of the test command.
func (r Runner) ask(ctx context.Context, question process.Spec) (*process.Result, error) {
	if !r.Reader.Config.Experiments.Confine {
		return process.Run(ctx, question)
	}
	temp, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	home, _ := os.UserHomeDir()
	policy := confine.Policy{Throwaway: confine.Existing(home)}
	if policy.Temp, err = filepath.EvalSymlinks(temp); err != nil {
		return nil, err
	}
	question.Env = []string{"TMPDIR=" + policy.Temp}
	ended, _, err := confine.Run(ctx, policy, question)
	if errors.Is(err, confine.ErrUnavailable) {
		return process.Run(ctx, question)
	}
	return ended, err
}
