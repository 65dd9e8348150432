package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// addNotes shows the work to the check plugins.
func (x Examined) addNotes(ctx context.Context, e *rules.Evidence, _ experiment.Bench) error {
	shown := &sdk.Change{Task: e.Task, Kind: e.Kind, Files: list.Map(x.set.Work(), func(f project.File) sdk.ChangedFile { return f.ChangedFile })}
	if len(shown.Files) == 0 {
		return nil
	}
	added := list.Where(x.set.Functions, func(f change.Function) bool { return f.Old == nil })
	callers, knowsCallers, callersErr := x.set.Layout.Callers(ctx, x.set.Files, list.Map(added, change.Function.Name))
	related, err := x.set.Layout.Related(ctx, x.set.Files, list.Map(x.set.Functions, change.Function.Name))
	if err := cmp.Or(callersErr, err); err != nil {
		return err
	}
	shown.Callers, shown.Related = callers, related
	for _, s := range e.Suites {
		shown.Tests = append(shown.Tests, list.Map(s.Now.Tests, forPlugins)...)
		for _, t := range list.Where(compare.Mended(s.Before, &s.Now), compare.Index(&s.Now).Passed) {
			t.Status = result.Passed
			shown.Mended = append(shown.Mended, forPlugins(t))
		}
	}
	answers, err := x.Reader.Host.Check(ctx, shown)
	for _, a := range answers {
		a.Notes = slices.DeleteFunc(a.Notes, func(n sdk.Note) bool { return !knowsCallers && n.Code == codes.NeverCalled.String() })
		for i := range a.Notes { // a message may quote the source
			a.Notes[i].Message = secret.Own().Text(a.Notes[i].Message)
		}
		e.Notes = append(e.Notes, rules.Notes{Check: a.Check, Fails: a.Level == config.LevelFail, Notes: a.Notes})
	}
	return err
}

func forPlugins(t result.Test) sdk.Test {
	statuses := map[result.Status]sdk.Status{result.Passed: sdk.Passed, result.Failed: sdk.Failed, result.Skipped: sdk.Skipped}
	return sdk.Test{Suite: t.Suite, Name: t.Name, Status: statuses[t.Status], File: text.OrEmpty(t.File), Line: *cmp.Or(t.Line, new(0)), Message: text.OrEmpty(t.Message)}
}
