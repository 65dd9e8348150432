package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/plugintest"
)

func pluginTestCommand(a *app.App) *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "test [FIXTURE | DIR]... [-- COMMAND...]",
		Short: "Run a plugin's fixtures and check its conduct",
		Long: "Run txtar fixtures (by default those in ./testdata) against the plugins that COMMAND serves,\n" +
			"or with no command against the plugins that the config declares. Then check each plugin's\n" +
			"conduct: handshake, empty, odd and large input, spans, deadlines and shutdown.\n" +
			"Exit 0 when all pass, 1 when not.",
		RunE: func(cmd *cobra.Command, args []string) error {
			options := plugintest.Options{
				Config: cmp.Or(a.Options.Config, os.Getenv("VERDICT_CONFIG")), ConfigSHA256: a.Options.ConfigSHA256,
				Log: a.Err, LogLevel: cmp.Or(a.Options.LogLevel, os.Getenv("VERDICT_LOG")),
			}
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, options.Command = args[:dash], args[dash:]
			}
			paths, err := fixturePaths(args)
			if err != nil {
				return err
			}
			subject, err := plugintest.Open(cmd.Context(), options)
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				a.Err.Printf("verdict: there are no fixtures in ./testdata, so only conduct is checked\n")
			}
			wrong, unruly := 0, 0
			for _, path := range paths {
				wrong += printCheck(a.Out, path, subject.Fixture(cmd.Context(), path, update))
			}
			for _, check := range subject.Conduct(cmd.Context(), paths) {
				unruly += printCheck(a.Out, "conduct of "+check.Plugin, check.Err)
			}
			switch {
			case wrong > 0 && !update:
				return &app.Exit{Code: 1, Message: "verdict: if the new answers are right, run again with --update"}
			case wrong+unruly > 0:
				return &app.Exit{Code: 1}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "write each answer into its fixture")
	return cmd
}

// fixturePaths expands folders. What was named must hold a fixture.
func fixturePaths(args []string) ([]string, error) {
	if len(args) == 0 {
		return filepath.Glob("testdata/*.txtar")
	}
	var paths []string
	for _, arg := range args {
		entries, err := os.ReadDir(arg)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no fixture or folder %s", arg)
		}
		before := len(paths)
		if err != nil && strings.HasSuffix(arg, ".txtar") {
			paths = append(paths, arg)
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".txtar") {
				paths = append(paths, filepath.Join(arg, entry.Name()))
			}
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s is no *.txtar fixture and holds none; a plugin's command goes after --", arg)
		}
	}
	return paths, nil
}

// printCheck returns 1 for a failure.
func printCheck(out *screen.Screen, name string, err error) int {
	if err == nil {
		out.Printf("%s    %s\n", screen.Green.On("ok"), name)
		return 0
	}
	out.Printf("%s  %s\n", screen.Red.On("FAIL"), name)
	for line := range strings.SplitSeq(err.Error(), "\n") {
		switch {
		case strings.HasPrefix(line, "-"):
			out.Printf("      %s\n", screen.Red.On(line))
		case strings.HasPrefix(line, "+"):
			out.Printf("      %s\n", screen.Green.On(line))
		default:
			out.Printf("      %s\n", line)
		}
	}
	return 1
}
