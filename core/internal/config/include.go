package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxIncludes also ends a cycle that goes through links, or through ever new URLs.
const maxIncludes = 64

// Include is an include block.
type Include struct {
	Name    string // after those of the includes that lead to it, as in "org.base"
	Written string // its source, as the block has it
	Source  Source

	at hcl.Range
}

// loading is the state of one load.
type loading struct {
	Loader
	config   *Config
	dir      string // what messages name files from
	problems problems

	started []Source // every file so far
	chain   []Source // the files that lead to the one being read
	digests []string // of config.files
	lock    *Lock    // nil until it is needed
	lockErr error
}

// layer lays a file over the config, after the files that it includes.
func (l *loading) layer(include Include, data []byte) {
	l.started, l.chain = append(l.started, include.Source), append(l.chain, include.Source)
	defer func() { l.chain = l.chain[:len(l.chain)-1] }()
	name, before := l.nameOf(include.Source), len(l.problems)
	body := parseBody(name, data, &l.problems)
	// A newer verdict's blocks would only be noise beside this complaint.
	if l.checkVersion(body.Attributes[requiredVersion]); len(l.problems) > before {
		return
	}
	for _, inner := range l.includesOf(include, body) {
		if err := l.include(inner); err != nil {
			l.problems.at(inner.at, "%v", err)
		}
	}
	if len(l.problems) == before {
		l.config.decodeBody(body, &l.problems)
		l.config.settleLadders(name)
		l.config.settlePlugins(name)
	}
}

func (l *loading) includesOf(file Include, body *hclsyntax.Body) (includes []Include) {
	own := &Config{places: map[string]hcl.Range{}} // these blocks belong to their file alone
	for _, block := range body.Blocks {
		if block.Type != "include" || !own.checkLabels(block, blockType{name: "include", labels: []string{"name"}}, &l.problems) {
			continue
		}
		include := Include{Name: strings.TrimPrefix(file.Name+"."+block.Labels[0], "."), at: block.TypeRange}
		resolve := func(any) (err error) {
			include.Source, err = file.Source.resolve(include.Written)
			return err
		}
		before := len(l.problems)
		own.decodeBlock(block, []setting{{name: "source", into: &include.Written, check: resolve, required: true}}, nil, &l.problems)
		if len(l.problems) == before {
			includes = append(includes, include)
		}
	}
	return includes
}

func (l *loading) include(include Include) error {
	if i := slices.Index(l.chain, include.Source); i >= 0 {
		var names []string
		for _, source := range l.chain[i:] {
			names = append(names, l.nameOf(source))
		}
		return fmt.Errorf("the includes form a cycle: %s -> %s; remove one of them", strings.Join(names, " -> "), names[0])
	}
	if slices.Contains(l.started, include.Source) {
		return nil // read again, it would undo what was laid over it
	}
	if len(l.started) > maxIncludes {
		return fmt.Errorf("there are more than %d includes: look for a cycle", maxIncludes)
	}
	read := l.readRemote
	if include.Source.IsLocal() {
		read = l.readLocal
	}
	data, err := read(include)
	if err == nil {
		l.layer(include, data)
	}
	return err
}

func (l *loading) readLocal(include Include) ([]byte, error) {
	data, err := l.ReadFile(include.Source.Path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read include %q, %s: %w", include.Name, l.nameOf(include.Source), err)
	}
	l.record(include.Source.Path, data)
	return data, nil
}

func (l *loading) readRemote(include Include) ([]byte, error) {
	lock, err := l.readLock()
	if err != nil {
		return nil, err
	}
	locked, err := lock.Include(include.Name, include.Written)
	if err != nil {
		return nil, err
	}
	if l.Fetch != nil {
		return l.Fetch(include, locked)
	}
	cache, err := FindCache()
	if err != nil {
		return nil, err
	}
	if locked != nil {
		if data, intact := cache.ReadInclude(locked.SHA256); intact {
			return data, nil
		}
	}
	return nil, fmt.Errorf("include %q is not installed: run verdict install", include.Name)
}

// readLock makes the lock part of the config. A missing one is empty.
func (l *loading) readLock() (*Lock, error) {
	if l.lock != nil || l.lockErr != nil {
		return l.lock, l.lockErr
	}
	path := l.config.LockPath()
	switch data, err := l.ReadFile(path); {
	case l.IgnoreLock || errors.Is(err, fs.ErrNotExist):
		l.lock = NewLock()
	case err != nil:
		l.lockErr = fmt.Errorf("cannot read the lock: %w", err)
	default:
		l.record(path, data)
		l.lock, l.lockErr = parseLock(l.nameOf(Source{Path: path}), data)
	}
	l.config.Lock = l.lock
	return l.lock, l.lockErr
}

// findPlugins looks the installable plugins up in the lock and the cache.
func (l *loading) findPlugins() {
	for _, p := range l.config.Plugins {
		if p.Source == "" {
			continue
		}
		lock, err := l.readLock()
		if err == nil && l.Fetch == nil {
			err = p.findInstalled(lock)
		}
		if err != nil {
			l.problems.add(l.config.Where("plugin", p.Name), "%v", err)
		}
	}
}

func (l *loading) record(path string, data []byte) {
	l.config.files, l.digests = append(l.config.files, path), append(l.digests, Digest(data))
}

func (l *loading) nameOf(source Source) string {
	name := source.String()
	if rel, err := filepath.Rel(l.dir, name); source.IsLocal() && err == nil && len(rel) < len(name) {
		return rel
	}
	return name
}
