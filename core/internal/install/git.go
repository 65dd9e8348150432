package install

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/text"
)

// readGit returns a file of a repository, and the commit that it is from. That is
// the locked one if the server still has it, so a branch may have moved on.
func (in *installer) readGit(ctx context.Context, source config.Source, locked string) (data []byte, commit string, err error) {
	if locked != "" {
		commit, _ = in.fetchCommit(ctx, source.URL, locked)
	}
	if commit == "" {
		if commit, err = in.fetchCommit(ctx, source.URL, cmp.Or(source.Ref, "HEAD")); err != nil {
			return nil, "", fmt.Errorf("%s: %w", source, err)
		}
	}
	if data, err = in.git(ctx, nil, "cat-file", "blob", commit+":"+source.Path); err != nil {
		return nil, "", fmt.Errorf("%s: %w", source, err)
	}
	return data, commit, nil
}

// fetchCommit fetches each revision once, so that files of one branch come from one commit.
func (in *installer) fetchCommit(ctx context.Context, repository, revision string) (string, error) {
	key := repository + " " + revision
	if in.commits[key] != "" {
		return in.commits[key], nil
	}
	if _, err := in.git(ctx, nil, "init", "--quiet", "--bare", "--template="); err != nil {
		return "", err
	}
	options, env := gitAccess(repository)
	if _, err := in.git(ctx, env, append(options, "fetch", "--quiet", "--no-tags", "--no-auto-gc", "--depth=1", "--", repository, revision)...); err != nil {
		return "", err
	}
	commit, err := in.git(ctx, nil, "rev-parse", "FETCH_HEAD^{commit}")
	in.commits[key] = strings.TrimSpace(string(commit))
	return in.commits[key], err
}

// gitAccess returns the options and variables with which git may reach a repository.
// The token goes in a variable, since anyone on the machine can see arguments.
func gitAccess(repository string) (options, env []string) {
	u, err := url.Parse(repository)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, nil
	}
	token := tokenFor(u)
	if u.Scheme == "http" {
		env = append(env, "GIT_ALLOW_PROTOCOL=http")
	}
	// After a redirect git would send the token, or speak plain http, to another host.
	if token != "" || u.Scheme == "http" {
		options = append(options, "-c", "http.followRedirects=false")
	}
	if token != "" {
		options = append(options, fmt.Sprintf("--config-env=http.%s://%s/.extraHeader=VERDICT_GIT_HEADER", u.Scheme, u.Host))
		env = append(env, "VERDICT_GIT_HEADER=Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)))
	}
	return options, env
}

// git runs git in a repository of the staging folder.
func (in *installer) git(ctx context.Context, env []string, args ...string) ([]byte, error) {
	dir, err := in.staging.folder()
	if err != nil {
		return nil, err
	}
	repository := filepath.Join(dir, "git")
	// A git hook that calls verdict has the first two set to its own repository.
	own := []string{"GIT_DIR=" + repository, "GIT_OBJECT_DIRECTORY=" + repository + "/objects", "GIT_ALLOW_PROTOCOL=https:ssh:file"}
	// In a process group of its own, git or ssh would wait for the terminal for ever.
	own = append(own, "GIT_TERMINAL_PROMPT=0", "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS=false")
	ran, err := process.Run(ctx, process.Spec{
		Argv: append([]string{"git"}, args...), Dir: dir, Env: slices.Concat(own, env), Timeout: fetchTimeout, Limit: textLimit,
	})
	switch {
	case err != nil:
		return nil, err
	case ran.OverLimit:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", textLimit>>20)
	case ran.TimedOut:
		return nil, fmt.Errorf("git did not finish in %s", fetchTimeout)
	case ran.ExitCode != 0:
		return nil, fmt.Errorf("git says: %s", gitComplaint(string(ran.Stderr)))
	}
	return ran.Stdout, nil
}

// gitComplaint leaves out the server's own words, which could repeat the token.
func gitComplaint(stderr string) string {
	var lines []string
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "remote:") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	return text.Clip(strings.Join(lines, " "), 400)
}
