// Package headstart starts the bundled plugins' process while verdict's own
// libraries are still being initialised, so that the two starts overlap. Like
// package spawn, it must import next to nothing to be initialised early.
//
// It only guesses that the process will be needed. A wrong guess costs a little
// time, and changes no result.
package headstart

import (
	"os"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/spawn"
)

func init() {
	if !needsPlugins(os.Args[1:]) || configMayObject() {
		return
	}
	if self, err := os.Executable(); err == nil {
		spawn.StartAhead(self, "plugin", "serve")
	}
}

// needsPlugins reports whether a command line is a short job that waits for the plugins.
func needsPlugins(args []string) bool {
	commands := []string{"read", "tests", "process-loop2", "process-loop3", "parse-decision", "parse-test-results"}
	castsDoubt := func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"--config", "--consensus", "--help", "-h"}, flag)
	}
	return len(args) > 0 && slices.Contains(commands, args[0]) && !slices.ContainsFunc(args, castsDoubt)
}

// configMayObject reports whether the config could run the bundled plugins in
// another way than the default. The HCL parser is not ready yet, so it looks for words.
func configMayObject() bool {
	dir, err := os.Getwd()
	if err != nil || os.Getenv("VERDICT_CONFIG") != "" {
		return true
	}
	for {
		path := dir + "/verdict.hcl"
		if info, err := os.Stat(path); err == nil {
			return !info.Mode().IsRegular() || info.Size() > 1<<20 || mayHaveBundledBlock(path)
		}
		slash := strings.LastIndexByte(dir, '/')
		if slash < 0 {
			return false
		}
		dir = dir[:slash]
	}
}

func mayHaveBundledBlock(path string) bool {
	source, err := os.ReadFile(path)
	for line := range strings.Lines(string(source)) {
		line = strings.TrimLeft(line, "\ufeff \t")
		if strings.HasPrefix(line, "bundled") || strings.HasPrefix(line, "include") {
			return true
		}
	}
	return err != nil
}
