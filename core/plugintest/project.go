package plugintest

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
)

// A fixture's project is said to lie in these folders, which do not exist.
const projectDir, tempDir = "/project", "/temp"

func matches(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

// answerProject writes what each ecosystem makes of the fixture's files.
func answerProject(ctx context.Context, host *plugin.Host, f *fixture) (string, error) {
	ecosystems, err := host.Ecosystems(ctx)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, e := range ecosystems {
		if len(ecosystems) > 1 {
			fmt.Fprintf(&out, "[%s]\n", shortName(e.Name))
		}
		if err := writeCommand(ctx, &out, e, f); err != nil {
			return "", err
		}
		for _, input := range f.inputs {
			if err := writeFile(ctx, &out, e, &sdk.File{Path: input.Name, Text: string(input.Data)}); err != nil {
				return "", err
			}
		}
	}
	return out.String(), nil
}

func writeCommand(ctx context.Context, out *strings.Builder, e *sdk.Ecosystem, f *fixture) (err error) {
	project, isMarked := sdk.Project{Dir: projectDir, Files: map[string]string{}}, false
	for _, input := range f.inputs {
		isMarked = isMarked || matches(e.Markers, input.Name)
		if matches(slices.Concat(e.Markers, e.Settings), input.Name) {
			project.Files[input.Name] = string(input.Data)
		} else if matches(e.Clues, input.Name) {
			project.Files[input.Name] = ""
		}
	}
	var detection *sdk.Detection
	if e.Detect != nil {
		detection, err = e.Detect(ctx, &project)
	} else if isMarked && len(e.Command) > 0 {
		detection = &sdk.Detection{Commands: [][]string{e.Command}, Adapter: e.Adapter}
	}
	if detection == nil {
		out.WriteString("no tests detected\n")
		return err
	}
	for _, command := range detection.Commands {
		fmt.Fprintf(out, "command: %q\n", command)
	}
	fmt.Fprintf(out, "adapter: %s\n", cmp.Or(shortName(detection.Adapter), "any"))
	if e.Plan == nil {
		return nil
	}
	plan, err := e.Plan(ctx, &sdk.PlanRequest{Project: project, Command: detection.Commands[0], Temp: tempDir})
	if plan != nil {
		writePlan(out, plan)
	}
	return err
}

func writePlan(out *strings.Builder, plan *sdk.Plan) {
	fmt.Fprintf(out, "plan: %q\n", plan.Command)
	if plan.Results != "" {
		indent(out, "results: "+plan.Results)
	}
	for _, variable := range plan.Env {
		indent(out, "env: "+variable)
	}
	for _, glob := range plan.Loads {
		indent(out, "loads: "+glob)
	}
}

func writeFile(ctx context.Context, out *strings.Builder, e *sdk.Ecosystem, file *sdk.File) error {
	var lists []string
	for _, list := range []struct {
		name  string
		globs []string
	}{
		{"markers", e.Markers}, {"sources", e.Sources}, {"tests", e.Tests}, {"settings", e.Settings},
		{"docs", e.Docs}, {"mixed", e.Mixed}, {"clues", e.Clues},
	} {
		if matches(list.globs, file.Path) {
			lists = append(lists, list.name)
		}
	}
	fmt.Fprintf(out, "file %s: %s\n", file.Path, cmp.Or(strings.Join(lists, ", "), "no match"))
	if e.Outline == nil || !matches(e.Sources, file.Path) {
		return nil
	}
	outline, err := e.Outline(ctx, file)
	if outline == nil {
		indent(out, "no outline")
	} else {
		writeOutline(out, outline, file.Text)
	}
	return err
}

func writeOutline(out *strings.Builder, outline *sdk.Outline, text string) {
	lines := func(s sdk.Span) string {
		return fmt.Sprintf("lines %d-%d", 1+strings.Count(text[:s.Start], "\n"), 1+strings.Count(text[:max(s.End-1, s.Start)], "\n"))
	}
	for _, f := range outline.Functions {
		fmt.Fprintf(out, "  function %q: %s, emptied as %q\n", f.Name, lines(f.Span), f.Empty)
	}
	for _, t := range outline.Tests {
		fmt.Fprintf(out, "  test %q: %s\n", strings.TrimSpace(t.Group+" "+t.Name), lines(t.Span))
	}
	for _, s := range outline.Skips {
		fmt.Fprintf(out, "  skip %q: %s\n", text[s.Span.Start:s.Span.End], lines(s.Over))
	}
	for _, s := range outline.Comments {
		fmt.Fprintf(out, "  comment: %s\n", lines(s))
	}
}

// askEcosystem puts to the one ecosystem in use the questions that may not fail: about
// a source file with any text, and about a folder that holds nothing of its own.
func askEcosystem(ctx context.Context, host *plugin.Host, text string) (any, error) {
	ecosystems, err := host.Ecosystems(ctx)
	if err != nil {
		return nil, err
	}
	e, project := ecosystems[0], sdk.Project{Dir: projectDir}
	var answers [3]any
	if e.Detect != nil {
		answers[0], err = e.Detect(ctx, &project)
	}
	if e.Plan != nil && err == nil {
		answers[1], err = e.Plan(ctx, &sdk.PlanRequest{Project: project, Command: []string{"true"}, Temp: tempDir})
	}
	if e.Outline != nil && len(e.Sources) > 0 && err == nil {
		answers[2], err = e.Outline(ctx, &sdk.File{Path: "sample" + path.Ext(e.Sources[0]), Text: text})
	}
	return answers, err
}
