package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

func notesFromWire(sent []*pluginpb.Note) ([]sdk.Note, error) {
	for _, n := range sent {
		if !areCounts(n.Line) {
			return nil, fmt.Errorf("the note %q is on line %d", brief(n.Message), n.Line)
		}
	}
	return wire.Convert[[]sdk.Note](sent), nil
}

// checkNotesFromWire holds a check to more than a linter: its notes become reasons.
func checkNotesFromWire(sent []*pluginpb.Note) ([]sdk.Note, error) {
	notes, err := notesFromWire(sent)
	for i, n := range notes {
		switch {
		case strings.TrimSpace(n.Message) == "":
			return nil, fmt.Errorf("note %d has no message", i+1)
		case strings.Trim(n.Code, "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
			return nil, fmt.Errorf(`the code %q is not in snake case: use lower case letters, digits and "_"`, brief(n.Code))
		case n.File != "" && !filepath.IsLocal(n.File):
			return nil, fmt.Errorf("the file %q is not inside the workspace: start from its root", brief(n.File))
		}
		notes[i].Code = cmp.Or(n.Code, "check_failed")
	}
	return notes, err
}
