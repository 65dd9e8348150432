package plugin

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// ecosystemFromWire gives the data, and no functions.
func ecosystemFromWire(info *pluginpb.Info) (*sdk.Ecosystem, error) {
	if info.Ecosystem == nil {
		return nil, errors.New("it is listed without its data")
	}
	e := wire.Convert[*sdk.Ecosystem](info.Ecosystem)
	e.Doc = brief(info.Doc)
	return e, checkGlobs(slices.Concat(e.Markers, e.Sources, e.Tests, e.Settings, e.Docs, e.Mixed, e.Clues, e.Dependencies, e.Caches, e.CheckerSettings))
}

func checkGlobs(globs []string) error {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", brief(glob))
		}
	}
	return nil
}

func checkDetection(d *sdk.Detection) error {
	lacksProgram := func(words []string) bool { return len(words) == 0 || words[0] == "" }
	if d != nil && (len(d.Commands) == 0 || slices.ContainsFunc(d.Commands, lacksProgram)) {
		return errors.New("it detects tests, and gives no program that runs them")
	}
	return nil
}

func checkPlan(p *sdk.Plan) error {
	if p == nil {
		return nil
	}
	if len(p.Command) > 0 && p.Command[0] == "" {
		return errors.New("the plan's command has no program")
	}
	for _, variable := range p.Env {
		if strings.Index(variable, "=") < 1 {
			return fmt.Errorf("the plan's variable %q is not NAME=VALUE", brief(variable))
		}
	}
	return nil
}

func checkCheckers(checkers []sdk.Checker) error {
	for _, c := range checkers {
		if c.Program == "" || len(c.Command) == 0 {
			return errors.New("it lists a checker with no program or no command")
		}
		if c.Dir != "" && !filepath.IsLocal(c.Dir) {
			return fmt.Errorf("the folder of its checker, %q, is outside the workspace", brief(c.Dir))
		}
		if err := checkGlobs(slices.Concat(c.Covers, c.Settings, c.Blocking, c.Lacking)); err != nil {
			return err
		}
	}
	return nil
}

// checkProbes takes the probes of a file of size bytes.
func checkProbes(probes []sdk.Probe, size int) error {
	var offsets []int
	for _, p := range probes {
		offsets = append(offsets, p.Span.Start, p.Span.End)
		for _, insert := range p.Inserts {
			offsets = append(offsets, insert.At)
		}
	}
	for _, at := range offsets {
		if at < 0 || at > size {
			return fmt.Errorf("it has a probe at byte %d of a file of %d", at, size)
		}
	}
	return nil
}

// checkOutline takes the outline of a file of size bytes.
func checkOutline(o *sdk.Outline, size int) error {
	if o == nil {
		return nil
	}
	spans := slices.Concat(o.Comments, o.Strings, o.Imports)
	for _, f := range o.Functions {
		spans = append(spans, f.Span, f.Body)
	}
	for _, t := range o.Tests {
		spans = append(spans, t.Span)
	}
	for _, s := range o.Skips {
		spans = append(spans, s.Span, s.Over)
	}
	for _, s := range spans {
		if s.Start < 0 || s.End < s.Start || s.End > size {
			return fmt.Errorf("its outline spans bytes %d to %d of a file of %d", s.Start, s.End, size)
		}
	}
	return nil
}
