package plugin

import (
	"context"

	"github.com/verdict/verdict/core/internal/secret"
	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// Notes is what one check found.
type Notes struct {
	Check string     // its name in the config
	Level string     // config.LevelFail or config.LevelWarn
	Notes []sdk.Note // each has a code and a message
}

// Check gives the change to every check in use, and returns an entry for each.
func (h *Host) Check(ctx context.Context, change *sdk.Change) ([]Notes, error) {
	routes, err := h.resolve(sdk.CheckKind, h.Used(sdk.CheckKind))
	if err != nil || len(routes) == 0 {
		return nil, err
	}
	var all []Notes
	err = h.read(ctx, routes, &pluginpb.ReadRequest{Change: wire.Convert[*pluginpb.Change](change)}, func(r route, result *pluginpb.Result) error {
		notes, err := checkNotesFromWire(result.Notes)
		all = append(all, Notes{Check: r.Name, Level: h.config.Level(r.Name), Notes: notes})
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Lint reads a linter's output in the named format, or with none in the first
// format in use that knows it. read is false if no format did. Secrets are masked in the notes.
func (h *Host) Lint(ctx context.Context, text, format string) (notes []sdk.Note, read bool, err error) {
	formats := []string{format}
	if format == "" {
		formats = h.Used(sdk.LintKind)
	}
	routes, err := h.resolve(sdk.LintKind, formats)
	if err != nil {
		return nil, false, err
	}
	err = h.read(ctx, routes, &pluginpb.ReadRequest{Text: wire.Text(text)}, func(_ route, result *pluginpb.Result) (err error) {
		if !read && result.Diagnostics != nil {
			read = true
			notes, err = notesFromWire(result.Diagnostics.Notes)
			secret.Own().Fields(notes)
		}
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return notes, read, nil
}
