package lint

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/sdk"
)

// Scripts is what a linter's command runs, as the ecosystems read it.
type Scripts struct {
	Changed []string // the files that it runs, or that define a task which it names, if they have changed
	Steps   int      // how many steps could fail
	Unread  []string // the files, or the command itself, with steps that no ecosystem can read or rewrite

	// With this command, and these texts by path, no step stops another.
	Command   []string
	Unstopped map[string]string
}

// trail follows a command from file to file.
type trail struct {
	Scripts
	layout *project.Layout
	run    []string // globs, from the root
	calls  []string
	files  []*scriptFile
}

// scriptFile is a file on the trail, as it was last read.
type scriptFile struct {
	sdk.Script
	path, dir string // dir is its caller's
	isRun     bool
}

// FindScripts follows a linter's command.
func FindScripts(ctx context.Context, set *change.Set, linter *config.Lint) (Scripts, error) {
	t := &trail{layout: set.Layout, Scripts: Scripts{Command: slices.Clone(linter.Command), Unstopped: map[string]string{}}}
	if err := t.readCommand(ctx); err != nil {
		return Scripts{}, err
	}
	if err := t.follow(ctx, linter.Dir, linter.Command); err != nil {
		return Scripts{}, err
	}
	if err := t.readAgain(ctx); err != nil {
		return Scripts{}, err
	}
	for _, f := range set.Files {
		changesTask, err := t.changesTask(ctx, f, linter.Dir)
		if err != nil {
			return Scripts{}, err
		} else if changesTask || project.Matches(t.run, f.Path) {
			t.Changed = append(t.Changed, f.Path)
		}
	}
	if err := t.followTasks(ctx, linter.Dir); err != nil {
		return Scripts{}, err
	}
	for _, f := range t.files {
		if text, _ := t.layout.Text(f.path); f.Unstopped != text {
			t.Unstopped[f.path] = f.Unstopped
		}
		t.count(f.path, f.Script, t.Unstopped[f.path] != "")
	}
	return t.Scripts, nil
}

// count takes a negative number of steps to say that some are not known. The others may still be worth a run.
func (t *trail) count(name string, script sdk.Script, isRewritten bool) {
	if script.Steps >= 0 {
		t.Steps += script.Steps
		return
	}
	t.Unread = append(t.Unread, name)
	if isRewritten {
		t.Steps += 2
	}
}

func (t *trail) readCommand(ctx context.Context) error {
	t.calls = []string{strings.Join(t.Command, " ")}
	code, at := t.calls[0], -1
	for i := 2; i < len(t.Command); i++ {
		if isShellLine(t.Command[:i]) {
			code, at, t.calls = t.Command[i], i, []string{t.Command[i]}
		}
	}
	line, err := t.read(ctx, "line.sh", code, true)
	if line == nil {
		return err
	}
	if at >= 0 {
		t.Command[at] = line.Unstopped
	}
	if at >= 0 || line.Steps < 0 {
		t.count(strconv.Quote(code), *line, at >= 0)
	}
	return nil
}

// isShellLine reports whether the word after these is shell code, as after "sh -c".
func isShellLine(before []string) bool {
	flag := before[len(before)-1]
	isShell := func(word string) bool { return strings.HasSuffix(word, "sh") }
	return strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c") && slices.ContainsFunc(before, isShell)
}

// read returns nil if no ecosystem knows the file.
func (t *trail) read(ctx context.Context, file, text string, isRun bool) (*sdk.Script, error) {
	for _, e := range t.layout.Ecosystems {
		if e.Script == nil {
			continue
		}
		if script, err := e.Script(ctx, &sdk.ScriptRequest{File: sdk.File{Path: file, Text: text}, Calls: t.calls, IsRun: isRun}); script != nil || err != nil {
			return script, err
		}
	}
	return nil, nil
}

func (t *trail) follow(ctx context.Context, dir string, command []string) error {
	loads, err := t.loads(ctx, dir, command)
	if err != nil {
		return err
	}
	for _, glob := range loads {
		file := path.Join(dir, glob)
		if slices.Contains(t.run, file) {
			continue
		}
		// A makefile may include others by a glob, which comes here as a name.
		globs := []string{file, strings.ReplaceAll(file, `\`, "")}
		t.run = append(t.run, globs...)
		for _, name := range t.layout.Under("") {
			if !project.Matches(globs, name) || slices.ContainsFunc(t.files, func(f *scriptFile) bool { return f.path == name }) {
				continue
			}
			if isKnown, err := t.enter(ctx, &scriptFile{path: name, dir: dir, isRun: true}); err != nil {
				return err
			} else if !isKnown {
				t.Unread = append(t.Unread, name)
			}
		}
	}
	return nil
}

// enter reads a file for the calls so far, and follows its code if that is new.
func (t *trail) enter(ctx context.Context, f *scriptFile) (isKnown bool, err error) {
	text, _ := t.layout.Text(f.path)
	script, err := t.read(ctx, f.path, text, f.isRun)
	if script == nil {
		return false, err
	}
	if !slices.Contains(t.files, f) {
		t.files = append(t.files, f)
	}
	isNew, dir := script.Code != f.Code, f.dir
	f.Script = *script
	if !isNew {
		return true, nil
	}
	if script.InOwnFolder {
		dir = project.Parent(f.path)
	}
	t.calls = append(t.calls, script.Code)
	return true, t.follow(ctx, dir, []string{"sh", "-c", script.Code})
}

// readAgain finds the targets and tasks that a later file asks of an earlier one.
func (t *trail) readAgain(ctx context.Context) error {
	const mostRounds = 5
	for round, known := 0, 0; round < mostRounds && known < len(t.calls); round++ {
		known = len(t.calls)
		for _, f := range t.files {
			if _, err := t.enter(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// loads returns the globs, from dir, of the files that a command runs.
func (t *trail) loads(ctx context.Context, dir string, command []string) ([]string, error) {
	// For any other command, a plan loads only what the test runner's settings name.
	forTests, err := suite.Plan(ctx, t.layout, record.Suite{Dir: dir, Command: []string{"true"}}, sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	plan, err := suite.Plan(ctx, t.layout, record.Suite{Dir: dir, Command: command}, sdk.PlanRequest{Temp: "/temp"})
	return slices.DeleteFunc(plan.Loads, func(glob string) bool { return slices.Contains(forTests.Loads, glob) }), err
}

// isInReach reports whether a manifest lies above or below dir. A package manager can run the tasks of both.
func isInReach(file, dir string) bool {
	_, isBelow := project.Within(dir, file)
	_, isAbove := project.Within(path.Dir(file), dir)
	return isBelow || isAbove
}

// changesTask reports whether a file defines a task that the calls name, and defined it otherwise before.
func (t *trail) changesTask(ctx context.Context, f project.File, dir string) (bool, error) {
	if f.Language != nil || !isInReach(f.Path, dir) {
		return false, nil
	}
	var code [2]string
	for i, version := range []*sdk.Version{f.Old, f.New} {
		if script, err := t.read(ctx, f.Path, project.TextOf(version), false); err != nil {
			return false, err
		} else if script != nil {
			code[i] = script.Code
		}
	}
	// Another package may come or go, or gain its first such task.
	counts := path.Dir(f.Path) == path.Clean(dir) || (f.New != nil && code[0] != "")
	return counts && code[0] != code[1], nil
}

// followTasks goes on through the manifests. What it finds there can be the work itself, such as a build script.
func (t *trail) followTasks(ctx context.Context, dir string) error {
	markers, files, calls := t.layout.Markers(), len(t.files), len(t.calls)
	for _, file := range t.layout.Under("") {
		_, isMarker := slices.BinarySearch(markers, file)
		_, isAbove := project.Within(path.Dir(file), dir)
		isToolsOwn := isAbove && path.Ext(file) == ".toml" // such as hatch.toml
		if !isToolsOwn && (!isMarker || !isInReach(file, dir)) {
			continue
		}
		if _, err := t.enter(ctx, &scriptFile{path: file, dir: dir}); err != nil {
			return err
		}
	}
	if isNamed := len(t.calls) > calls; !isNamed {
		t.files = t.files[:files]
		return nil
	}
	return t.readAgain(ctx)
}
