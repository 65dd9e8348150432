package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// runChecks shows the work to the check plugins.
func (x Examined) runChecks(ctx context.Context, e rules.Evidence, subjects []experiment.Subject) (notes []rules.Notes, err error) {
	shown := &sdk.Change{Task: e.Task, Kind: e.Kind}
	for _, f := range x.set.Files {
		if f.IsWork {
			shown.Files = append(shown.Files, f.ChangedFile)
		}
	}
	if len(shown.Files) == 0 {
		return nil, nil
	}
	var functions, added []string
	for _, f := range x.set.Functions {
		functions = append(functions, f.Name())
		if f.Old == nil {
			added = append(added, f.Name())
		}
	}
	callers, knowsCallers, err := x.set.Layout.Callers(ctx, x.set.Files, added)
	if err != nil {
		return nil, err
	}
	shown.Callers = callers
	if shown.Related, err = x.set.Layout.Related(ctx, x.set.Files, functions); err != nil {
		return nil, err
	}
	for _, s := range subjects {
		now := compare.Index(&s.Now)
		for _, t := range s.Now.Tests {
			shown.Tests = append(shown.Tests, forPlugins(t))
		}
		for _, t := range compare.Mended(s.Before, &s.Now) {
			if t.Status = result.Passed; now.Passed(t) {
				shown.Mended = append(shown.Mended, forPlugins(t))
			}
		}
	}
	answers, err := x.Reader.Host.Check(ctx, shown)
	for _, a := range answers {
		a.Notes = slices.DeleteFunc(a.Notes, func(n sdk.Note) bool { return !knowsCallers && n.Code == codes.NeverCalled.String() })
		for i := range a.Notes { // a message may quote the source
			a.Notes[i].Message = secret.Own().Text(a.Notes[i].Message)
		}
		notes = append(notes, rules.Notes{Check: a.Check, Fails: a.Level == config.LevelFail, Notes: a.Notes})
	}
	return notes, err
}

func forPlugins(t result.Test) sdk.Test {
	statuses := map[result.Status]sdk.Status{result.Passed: sdk.Passed, result.Failed: sdk.Failed, result.Skipped: sdk.Skipped}
	return sdk.Test{Suite: t.Suite, Name: t.Name, Status: statuses[t.Status], File: text.OrEmpty(t.File), Line: *cmp.Or(t.Line, new(0)), Message: text.OrEmpty(t.Message)}
}
