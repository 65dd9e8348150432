package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// git runs git in one folder with one repository.
type git struct {
	dir string
	env []string
}

// steady overrides the user's settings that would start programs, write to the
// repository, or make git trust that a file has not changed.
var steady = []string{
	"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false",
	"-c", "core.ignoreStat=false", "-c", "core.trustctime=true", "-c", "core.checkStat=default",
	"-c", "core.safecrlf=false", "-c", "core.compression=1", "-c", "core.fsync=none", "--no-optional-locks",
}

func (g git) run(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(steady, args)...)
	cmd.Dir, cmd.Stdin = g.dir, strings.NewReader(stdin)
	// A git hook that calls verdict has these set to its own repository and index.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG") && !strings.HasPrefix(v, "GIT_EXEC_PATH=")
	}), g.env...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is needed to compare trees, and is not on PATH: install it")
	case err != nil:
		return stdout.String(), fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return stdout.String(), nil
}

// list runs a command that prints names ended by NUL.
func (g git) list(ctx context.Context, stdin string, args ...string) ([]string, error) {
	out, err := g.run(ctx, stdin, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func nulList(names []string) string { return strings.Join(names, "\x00") + "\x00" }

// exitedWith1 is how git check-ignore and rev-parse --quiet say "none".
func exitedWith1(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
