package rules

import (
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// weighDependencies refuses edits to installed packages, which no other checkout would have.
func (o *Outcome) weighDependencies(e *Evidence) {
	if len(e.EditedDependencies) == 0 {
		return
	}
	const fix = "delete the package's folder, install it again (with uv, add --reinstall --no-cache; with pnpm, --force), and make the change in the project's own code"
	reason := Reason(codes.DependencyEdited, fix, "%s in an installed package, so a fresh install would behave differently",
		text.Subject(e.EditedDependencies, "was edited", "were edited"))
	reason.File = e.EditedDependencies[0]
	o.addEdit(e, false, reason)
}

// IgnoredSource warns of files that the tests need, and that a commit would leave out.
func IgnoredSource(files []string) result.Reason {
	warning := Warning("work", codes.SourceIgnored, "change the rule that git check-ignore -v names, unless the build generates this code",
		"the tests need %s, which git ignores, so they would fail in a fresh clone", text.List(files))
	warning.File = files[0]
	return warning
}
