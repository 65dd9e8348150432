package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	// Any command may start Python, whose compiled files can outlive an edit made within the second.
	p := &sdk.Plan{Env: []string{"PYTHONDONTWRITEBYTECODE=1"}}
	config := configOf(req.Project.Files)
	args := slices.Clone(config["addopts"])
	for _, step := range command.Steps(req.Command) {
		if at := command.Find(step.Words, "pytest", "py.test"); at >= 0 {
			args = append(args, step.Words[at:]...)
		}
	}
	p.Loads = pluginFiles(req.Project.Files, args)
	if at := command.Find(req.Command, "pytest", "py.test"); at >= 0 {
		p.Command, p.Selected = planPytest(req, at, config)
	} else if at := command.Find(req.Command, "unittest"); at >= 0 {
		p.Command, p.Selected = planUnittest(req, at)
	} else if at := command.Subcommand(req.Command, "test", "manage.py", "django-admin", "django"); at >= 0 {
		p.Command, p.Selected = planDjango(req, at)
	}
	if req.Scratch != "" {
		var managed []string
		p.Ask, managed = useEnvironment(req, p.Command == nil)
		p.Env = slices.Concat(p.Env, managed, []string{"UV_NO_SYNC=1", "UV_CACHE_DIR=" + path.Join(req.Scratch, "uv"), "POETRY_VIRTUALENVS_IN_PROJECT=true"})
		if p.Command != nil || len(req.Project.Files) > 0 {
			p.Env = append(p.Env, "PYTHONPATH="+strings.Join(importRoots(&req.Project), ":")+":$PYTHONPATH")
		}
	}
	return p, nil
}

// importRoots lists the folders that an editable install of the project would point to.
func importRoots(project *sdk.Project) []string {
	var roots []string
	for file := range project.Files {
		top, _, _ := strings.Cut(file, "/")
		if slices.Contains([]string{"src", "lib", "python"}, top) && !layout.Has(project.Files, top+"/__init__.py") {
			roots = append(roots, path.Join(project.Dir, top))
		}
	}
	return append(layout.Set(roots), project.Dir)
}

func planPytest(req *sdk.PlanRequest, at int, config settings) (argv []string, selected bool) {
	own, rest := command.Cut(req.Command[at+1:], "--")
	own = command.Without(own, "-v", "-vv", "-vvv", "--verbose", "-q", "-qq", "--quiet", "--force-sugar")
	all := slices.Concat(config["addopts"], own)
	flags := []string{"--verbosity=1", "-rfE", "-o", "console_output_style=classic", "--continue-on-collection-errors"}
	if !slices.Contains(all, "no:cacheprovider") && !slices.Contains(all, "-pno:cacheprovider") {
		flags = append(flags, "-o", "cache_dir="+req.Temp)
	}
	// Without a terminal, pytest-sugar hides the tests' names only when it is forced to.
	if command.Has(all, "--force-sugar") {
		flags = append(flags, "-o", "addopts="+command.Step{}.Spell(command.Without(config["addopts"], "--force-sugar")))
	}
	if req.Bail {
		flags = append(flags, "--maxfail=1", "--tb=line", "--assert=plain")
	} else if req.Scratch != "" {
		flags = append(flags, "--maxfail=0")
	}
	narrowing := narrowPytest(req.Only, all, config)
	flags = append(flags, narrowing...)
	switch covering := command.Has(all, "--cov"); {
	case req.Coverage && !covering:
		flags = append(flags, "--cov")
	case req.Scratch != "" && covering && !req.Coverage:
		flags = append(flags, "--no-cov")
	}
	return slices.Concat(req.Command[:at+1], own, flags, rest), narrowing != nil
}

// narrowPytest selects files by python_files rather than by path. A path would
// override what the settings ignore, and could change the root that names start from.
func narrowPytest(only []sdk.Selection, args []string, config settings) []string {
	patterns := config["python_files"]
	if patterns == nil {
		patterns = []string{"test_*.py", "*_test.py"}
	}
	files := layout.Selected(only, func(test sdk.Selection) (string, bool) {
		file := path.Base(test.File)
		isCollected := slices.ContainsFunc(patterns, func(pattern string) bool { return layout.Matches(pattern, file) })
		return file, isCollected && !strings.ContainsAny(file, " *?['\"")
	})
	if files == nil {
		return nil
	}
	flags := []string{"-o", "python_files=" + strings.Join(files, " ")}
	filtered := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-k") })
	if names := layout.Selected(only, layout.ByName); names != nil && !filtered {
		flags = append(flags, "-k", strings.Join(names, " or "))
	}
	return flags
}

func planUnittest(req *sdk.PlanRequest, at int) (argv []string, selected bool) {
	return likeUnittest(req, req.Command[:at+1], append(command.Without(req.Command[at+1:], "-v", "--verbose", "-q", "--quiet"), "-v"))
}

// planDjango adds --noinput only in an experiment, since it agrees to delete a test database that was kept.
func planDjango(req *sdk.PlanRequest, at int) (argv []string, selected bool) {
	own := append(command.WithoutValued(req.Command[at+1:], "-v", "--verbosity"), "--verbosity=2")
	if req.Scratch != "" {
		own = append(own, "--noinput")
	}
	return likeUnittest(req, req.Command[:at+1], own)
}

// likeUnittest adds the flags that Django's runner shares with unittest's.
func likeUnittest(req *sdk.PlanRequest, head, own []string) (argv []string, selected bool) {
	if req.Scratch != "" {
		own = command.Without(own, "-f", "--failfast")
	}
	argv = slices.Concat(head, own)
	if req.Bail {
		argv = append(argv, "--failfast")
	}
	// Patterns add up, so ours would widen the command's own.
	if len(req.Only) == 0 || command.Has(own, "-k") {
		return argv, false
	}
	for _, test := range req.Only {
		pattern := "." + test.Name
		if test.Name == "" {
			pattern = strings.TrimSuffix(path.Base(test.File), "py")
		}
		argv = append(argv, "-k", pattern)
	}
	return argv, true
}
