package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHeadStartLeavesNoSocket(t *testing.T) {
	for name, test := range map[string]struct{ config, argument, want string }{
		"the child is used":      {argument: "-", want: "0.9"},
		"the guess was wrong":    {config: `/* unseen */ bundled { run = "in-process" }`, argument: "-", want: "0.9"},
		"the config is broken":   {config: "gate {", argument: "-", want: "verdict.hcl:1"},
		"a flag is unknown":      {argument: "--nonsense", want: "unknown flag"},
		"the input is not there": {argument: "missing.md", want: "cannot read missing.md"},
	} {
		t.Run(name, func(t *testing.T) {
			sockets, err := os.MkdirTemp("/tmp", "") // t.TempDir is too long for a socket
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(sockets)
			cmd := exec.Command("verdict", "read", test.argument)
			cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader("Confidence: 0.9\n")
			cmd.Env = append(os.Environ(), "TMPDIR="+sockets, "VERDICT_CONFIG=")
			if err := os.WriteFile(filepath.Join(cmd.Dir, "verdict.hcl"), []byte(test.config), 0o600); err != nil {
				t.Fatal(err)
			}
			if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), test.want) {
				t.Errorf("got %q, want %q in it", out, test.want)
			}
			if left, _ := os.ReadDir(sockets); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}
