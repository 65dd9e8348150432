// Package prompt writes what agents are asked, from templates. It does no I/O.
package prompt

import (
	"embed"
	"strings"
	"sync"
	"text/template"
)

// Data is what a template can use. Its field names are a promise: docs/loop.md lists them.
type Data struct {
	Task, TaskID, Agent      string
	Iteration, MaxIterations int
	Deliverables             []string
	AllowTestEdits           bool
	NeedsTest                bool   // the task owes a test that fails without the change
	Citing                   string // the numbered criteria, and how to cite them
	Scope                    string // which files may change
	Feedback                 string // on the last round

	// For reviewers and the owner.
	Changes, Tests, Warnings []string
	Criteria                 []string // each with what its evidence shows
	Proof, Diff              string
	DiffLeftOut              int // files whose changes did not fit

	// For the owner.
	Consensus, Threshold    string
	Reviews, Problems, Debt []string
	Audit                   string

	Format  string // how to answer
	Default string // the role's own prompt, Format included
}

// The examples in these hold no value, so that an echo of a prompt is no answer.
//
//go:embed *.tmpl
var files embed.FS

var builtIn = sync.OnceValue(func() *template.Template {
	return template.Must(newTemplate().ParseFS(files, "*.tmpl"))
})

func newTemplate() *template.Template {
	return template.New("prompt").Funcs(template.FuncMap{"quote": quote, "join": strings.Join})
}

// quote marks text as someone else's words.
func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

func execute(t *template.Template, name string, data any) (string, error) {
	var text strings.Builder
	err := t.ExecuteTemplate(&text, name, data)
	return text.String(), err
}

// Write returns a role's prompt, or that of the custom template if there is one.
func Write(role, custom string, data Data) (text string, err error) {
	if data.Format, err = execute(builtIn(), role+" format", data); err != nil {
		return "", err
	}
	if data.Default, err = execute(builtIn(), role+".tmpl", data); err != nil || custom == "" {
		return data.Default, err
	}
	t, err := newTemplate().Parse(custom)
	if err != nil {
		return "", err
	}
	return execute(t, "prompt", data)
}

// Again returns the prompt that follows an answer which could not be read.
func Again(role, first, answer, problem string) (string, error) {
	format, err := execute(builtIn(), role+" format", Data{})
	if err != nil {
		return "", err
	}
	return execute(builtIn(), "again.tmpl", struct{ First, Answer, Problem, Format string }{first, answer, problem, format})
}

// Check finds a template's mistakes. An unknown field shows only when its
// branch is taken, so the template is tried with nothing to say and with everything.
func Check(custom string) error {
	t, err := newTemplate().Parse(custom)
	if err != nil {
		return err
	}
	list := []string{"x"}
	for _, data := range []Data{{Iteration: 1, MaxIterations: 10}, {
		Task: "x", TaskID: "x", Agent: "x", Iteration: 10, MaxIterations: 10, Deliverables: list, AllowTestEdits: true,
		Citing: "x", Scope: "x", Criteria: list, Feedback: "x", Changes: list, Tests: list, Warnings: list, Consensus: "x", Threshold: "x",
		Reviews: list, Problems: list, Debt: list, Audit: "x", Format: "x", Default: "x",
	}} {
		if _, err := execute(t, "prompt", data); err != nil {
			return err
		}
	}
	return nil
}
