package gate

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/sdk"
)

// changedScripts lists the changed files that a linter's command runs, or that define a task which it names.
func changedScripts(ctx context.Context, lab *experiment.Lab, linter *config.Lint) (paths []string, err error) {
	// For any other command, a plan loads only what the test runner's settings name.
	forTests, err := suite.Plan(ctx, lab.Runner.Layout, record.Suite{Dir: linter.Dir, Command: []string{"true"}}, sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	plan, err := suite.Plan(ctx, lab.Runner.Layout, asSuite(linter), sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	var scripts []string
	for _, glob := range plan.Loads {
		if !slices.Contains(forTests.Loads, glob) {
			scripts = append(scripts, path.Join(linter.Dir, glob))
		}
	}
	for _, f := range lab.Files {
		isBeside := path.Dir(f.Path) == path.Clean(linter.Dir)
		if project.Matches(scripts, f.Path) || isBeside && !maps.Equal(tasksNamed(f.Old, linter.Command), tasksNamed(f.New, linter.Command)) {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

// tasksNamed returns the scripts of a JSON manifest that a command's words name, and those that they name in turn.
func tasksNamed(manifest *sdk.Version, command []string) map[string]string {
	var defined struct{ Scripts, Tasks map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(project.TextOf(manifest), "\ufeff")), &defined) // any other file defines none
	named, words := map[string]string{}, strings.Fields(strings.Join(command, " "))
	for i := 0; i < len(words); i++ {
		for _, tasks := range []map[string]json.RawMessage{defined.Scripts, defined.Tasks} {
			for name, line := range tasks {
				isNamed, _ := path.Match(strings.Trim(words[i], `"'\;`), name)
				if _, seen := named[name]; isNamed && !seen {
					named[name], words = string(line), append(words, strings.Fields(string(line))...)
				}
			}
		}
	}
	return named
}
