package plugin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/sdk"
)

// addPatterns makes plugins of the blocks that hold a regular expression.
func (h *Host) addPatterns() (err error) {
	s := new(local)
	var plugins []sdk.Plugin
	// A block's name may have capitals, which the SDK refuses.
	served := func() string { return strconv.Itoa(len(plugins)) }
	add := func(name string, p sdk.Plugin) {
		h.routes = append(h.routes, route{Info: sdk.Info{Kind: p.Info().Kind, Name: name}, served: p.Info().Name, server: s})
		plugins = append(plugins, p)
	}
	for _, block := range h.config.Patterns {
		if block.Kind == sdk.LintKind {
			add(block.Name, &sdk.Linter{Name: served(), Parse: lintFunc(block)})
		} else {
			add(block.Name, &sdk.Pattern{Name: served(), Kind: block.Kind, Find: patternFunc(block)})
		}
	}
	for _, block := range h.config.Checks {
		if block.Regex != "" {
			add(block.Name, &sdk.Check{Name: served(), Run: checkFunc(block)})
		}
	}
	if len(plugins) > 0 {
		s.service, err = sdk.NewService(plugins...)
	}
	return err
}

// patternFunc runs a pattern block. With a value map, what the map lacks is no match.
func patternFunc(block *config.Pattern) sdk.FindFunc {
	find := sdk.Regexp(block.Regex)
	folded := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(block.Values)) {
		folded[strings.ToLower(key)] = block.Values[key]
	}
	scope := map[string]sdk.Scope{"section": sdk.ScopeSection, "parent": sdk.ScopeParent}[block.Scope]
	return func(ctx context.Context, report *sdk.Report) ([]sdk.Match, error) {
		all, err := find(ctx, report)
		kept := all[:0]
		for _, m := range all {
			value, ok := block.Values[m.Value]
			if !ok {
				value, ok = folded[strings.ToLower(m.Value)]
			}
			if ok {
				m.Value = value
			}
			if m.Scope = scope; ok || len(block.Values) == 0 {
				kept = append(kept, m)
			}
		}
		return kept, err
	}
}

// lintFunc gives a note for each line that matches. Output with none is not its format.
func lintFunc(block *config.Pattern) func(context.Context, *sdk.Output) (*sdk.Diagnostics, error) {
	return func(_ context.Context, output *sdk.Output) (*sdk.Diagnostics, error) {
		re, err := regexp.Compile(block.Regex)
		if err != nil {
			return nil, err
		}
		var notes []sdk.Note
		for line := range strings.SplitSeq(output.Text, "\n") {
			match := re.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			group := func(name string) string {
				if i := re.SubexpIndex(name); i >= 0 {
					return strings.TrimSpace(match[i])
				}
				return ""
			}
			number, _ := strconv.Atoi(group("line")) // without one, the note is about the whole file
			notes = append(notes, sdk.Note{Code: group("code"), Message: cmp.Or(group("message"), line), File: group("file"), Line: max(number, 0)})
		}
		if notes == nil {
			return nil, nil
		}
		return &sdk.Diagnostics{Notes: notes}, nil
	}
}

// checkFunc gives a note for each added line that matches.
func checkFunc(block *config.Check) func(context.Context, *sdk.Change) ([]sdk.Note, error) {
	message := cmp.Or(block.Message, fmt.Sprintf("an added line matches %s", block.Regex))
	return func(_ context.Context, change *sdk.Change) (notes []sdk.Note, err error) {
		re, err := regexp.Compile(block.Regex)
		if err != nil {
			return nil, err
		}
		for _, file := range change.Files {
			matchesPath := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file.Path) }
			if len(block.Paths) > 0 && !slices.ContainsFunc(block.Paths, matchesPath) {
				continue
			}
			for number, line := range file.AddedLines() {
				if re.MatchString(line) {
					notes = append(notes, sdk.Note{Message: message, Fix: block.Fix, File: file.Path, Line: number})
				}
			}
		}
		return notes, nil
	}
}
