// Go-check serves a check that keeps database migrations as they were. A database
// that has run a migration never runs it again, so an edit passes the tests, which
// start from nothing, and never reaches production.
package main

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

var plugin = &sdk.Check{Name: "migrations", Doc: "a database migration that was edited or deleted", Run: run}

func run(_ context.Context, change *sdk.Change) ([]sdk.Note, error) {
	var notes []sdk.Note
	for _, file := range change.Files {
		if file.Old == nil || file.Role == sdk.TestRole || !isMigration(file.Path) {
			continue
		}
		note := sdk.Note{
			Code:    "migration_changed",
			Message: "a migration that may have run was edited",
			Fix:     "put it back as it was, and make the change in a new migration",
			File:    file.Path,
		}
		if file.New == nil {
			note.Message = "a migration that may have run was deleted"
		} else if len(file.Hunks) > 0 {
			note.Line = file.Hunks[0].NewLine
		}
		notes = append(notes, note)
	}
	return notes, nil
}

// isMigration knows numbered files, such as "db/migrate/001_users.sql" and
// "migration/V2__orders.sql". The folder's other files may change.
func isMigration(file string) bool {
	dir, name := path.Split(file)
	isNumbered := strings.IndexAny(strings.TrimPrefix(name, "V"), "0123456789") == 0
	return isNumbered && slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool {
		return folder == "migrate" || folder == "migration" || folder == "migrations"
	})
}

func main() { sdk.Serve(plugin) }
