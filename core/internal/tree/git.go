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

	"github.com/verdict/verdict/core/internal/compare/list"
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

// ask returns the one line that a command prints, or "" if it fails.
func (g git) ask(ctx context.Context, args ...string) string {
	out, err := g.run(ctx, "", args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}

// resolve returns the id of what a name leads to, or "".
func (g git) resolve(ctx context.Context, name string) string {
	return g.ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
}

// indexEntry is a file in the index.
type indexEntry struct {
	Blob
	name     string
	flag     byte // as ls-files -v gives it
	isMerged bool
}

func (g git) index(ctx context.Context) ([]indexEntry, error) {
	lines, err := g.list(ctx, "", "ls-files", "-z", "-v", "--stage")
	return list.Map(lines, func(line string) indexEntry {
		head, name, _ := strings.Cut(line, "\t") // "FLAG MODE ID STAGE"
		mode, id, _ := strings.Cut(head[2:len(head)-2], " ")
		return indexEntry{Blob{mode, id}, name, head[0], strings.HasSuffix(head, " 0")}
	}), err
}

func namesOf(entries []indexEntry) []string {
	return list.Map(entries, func(e indexEntry) string { return e.name })
}

// updateIndex gives its lines, if there are any, to update-index with these flags.
func (g git) updateIndex(ctx context.Context, lines []string, flags ...string) (err error) {
	if len(lines) > 0 {
		_, err = g.run(ctx, nulList(lines), append([]string{"update-index", "-z"}, flags...)...)
	}
	return err
}

// quote writes a text as git reads it between double quotes.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}

// list runs a command that prints names ended by NUL.
func (g git) list(ctx context.Context, stdin string, args ...string) ([]string, error) {
	out, err := g.run(ctx, stdin, args...)
	return splitAtNUL(out), err
}

func splitAtNUL(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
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
	return slices.Contains(RepositoryVariables(), name)
}

// RepositoryVariables lists those that would lead git to the user's repository.
func RepositoryVariables() []string {
	return []string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
		"GIT_CEILING_DIRECTORIES", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	}
}
