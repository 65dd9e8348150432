package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// Source says where a config file is. A local file has only a Path, a file on a
// web server only a URL, and a file in a git repository both.
type Source struct {
	URL  string
	Path string // absolute if it is local, else from the repository's top
	Ref  string // a tag, branch or commit; empty for the repository's default branch
}

// IsLocal reports whether the file is read as it is, with no need to install it.
func (s Source) IsLocal() bool { return s.URL == "" }

// IsGit reports whether URL is a git repository.
func (s Source) IsGit() bool { return s.URL != "" && s.Path != "" }

func (s Source) String() string {
	if !s.IsGit() {
		return s.URL + s.Path
	}
	return strings.TrimSuffix("git::"+s.URL+"//"+s.Path+"?ref="+s.Ref, "?ref=")
}

// resolve reads the source of an include block in the file s. A relative path
// names a file beside s, wherever that is.
func (s Source) resolve(written string) (Source, error) {
	if address, isGit := strings.CutPrefix(written, "git::"); isGit {
		return s.resolveGit(address)
	}
	switch {
	case written == "":
		return Source{}, errors.New("it is empty: give a path, an https URL, or git::URL//PATH?ref=TAG")
	case strings.Contains(written, "://"):
		return Source{URL: written}, CheckURL(written)
	case s.IsLocal():
		return Source{Path: s.beside(written)}, nil
	case path.IsAbs(written):
		return Source{}, errors.New("a fetched file cannot include a file of this machine: give a relative path or a URL")
	case s.IsGit():
		return Source{URL: s.URL, Ref: s.Ref}.at(path.Join(path.Dir(s.Path), written))
	}
	base, err := url.Parse(s.URL)
	if err != nil {
		return Source{}, err
	}
	return Source{URL: base.ResolveReference(&url.URL{Path: written}).String()}, nil
}

func (s Source) beside(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(s.Path), name)
}

// at names a file in the repository s.
func (s Source) at(file string) (Source, error) {
	if s.Path = path.Clean(file); !filepath.IsLocal(s.Path) || s.Path == "." {
		return Source{}, fmt.Errorf("%q is not a file inside the repository", file)
	}
	return s, nil
}

// resolveGit reads URL//PATH?ref=TAG.
func (s Source) resolveGit(address string) (Source, error) {
	address, query, hasQuery := strings.Cut(address, "?")
	ref, isRef := strings.CutPrefix(query, "ref=")
	if hasQuery && (!isRef || !isGitRef(ref)) {
		return Source{}, errors.New("only ?ref= and a tag, branch or commit may follow the path")
	}
	scheme := ""
	if i := strings.Index(address, "://"); i >= 0 {
		scheme, address = address[:i+len("://")], address[i+len("://"):]
	}
	repository, file, _ := strings.Cut(address, "//")
	if repository == "" || file == "" {
		return Source{}, errors.New("write git::URL//PATH?ref=TAG, with two slashes before the file's path")
	}
	repository, err := s.resolveRepository(scheme, scheme+repository)
	if err != nil {
		return Source{}, err
	}
	return Source{URL: repository, Ref: ref}.at(file)
}

// isGitRef refuses what git would read as an option, a pattern or a place to store the ref.
func isGitRef(ref string) bool {
	return ref != "" && !strings.ContainsAny(ref[:1], "-+") && !strings.ContainsAny(ref, ":*^~&? \t\r\n")
}

func (s Source) resolveRepository(scheme, repository string) (string, error) {
	host, _, _ := strings.Cut(strings.TrimPrefix(repository, scheme), "/")
	user, _, hasUser := strings.Cut(host, "@")
	isShortSSH := scheme == "" && strings.Contains(host, ":")
	switch {
	case hasUser && strings.Contains(user, ":"):
		return "", errPasswordInURL()
	case scheme == "ssh://" || isShortSSH:
		return repository, nil
	case scheme != "" && scheme != "file://":
		return repository, CheckURL(repository)
	case !s.IsLocal() && !isLocalRepository(s.URL):
		return "", errors.New("a fetched file cannot include a repository of this machine")
	case scheme == "file://" || filepath.IsAbs(repository):
		return repository, nil
	case !s.IsLocal():
		return "", errors.New("a fetched file must give a repository's whole URL")
	}
	return s.beside(repository), nil
}

func isLocalRepository(address string) bool {
	return filepath.IsAbs(address) || strings.HasPrefix(address, "file://")
}

// CheckURL allows https, and plain http to this machine only. Its errors never
// quote the URL, which may hold a secret.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http"):
		return errors.New("it is not an https URL")
	case u.User != nil:
		return errPasswordInURL()
	case u.Scheme == "http" && !isLoopback(u.Hostname()):
		return errors.New("plain http is allowed only to this machine: use https")
	}
	return nil
}

func errPasswordInURL() error {
	return errors.New("a URL must hold no credentials: put a token in the variable VERDICT_TOKEN_ and the host's name, as in VERDICT_TOKEN_EXAMPLE_COM")
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}
