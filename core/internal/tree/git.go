package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// git runs git in one folder with one repository.
type git struct {
	dir      string
	env      []string
	settings []string // further -c options
}

// steady overrides the user's settings that would start programs, write to the
// repository, or make git trust that a file has not changed.
var steady = []string{
	"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false",
	"-c", "core.ignoreStat=false", "-c", "core.trustctime=true", "-c", "core.checkStat=default",
	"-c", "core.safecrlf=false", "-c", "core.compression=1", "-c", "core.fsync=none", "--no-optional-locks",
	// These keep a large file from being held in memory.
	"-c", "core.bigFileThreshold=16m", "-c", "core.packedGitWindowSize=16m", "-c", "core.packedGitLimit=64m",
}

func (g git) run(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout strings.Builder
	err := g.stream(ctx, stdin, &stdout, args...)
	return stdout.String(), err
}

func (g git) stream(ctx context.Context, stdin string, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(steady, g.settings, args)...)
	cmd.Dir, cmd.Stdin = g.dir, strings.NewReader(stdin)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), locatesRepository), g.env...)
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is needed to compare trees, and is not on PATH: install it")
	case err != nil:
		return fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return nil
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

// locatesRepository recognises the variables by which a git hook that calls
// verdict points git at the user's repository and index.
func locatesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains(repositoryVariables(), name)
}

func repositoryVariables() []string {
	return []string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
		"GIT_CEILING_DIRECTORIES", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	}
}
