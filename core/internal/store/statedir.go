package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"
)

const stateFix = "set XDG_STATE_HOME to the absolute path of a folder that you can write to"

// StateDir returns the private folder for what verdict keeps between calls, and
// makes it if need be: $XDG_STATE_HOME/verdict, else the platform's equivalent.
func StateDir() (string, error) {
	// The XDG specification says to ignore a relative path, which would also
	// put the state inside the tree that is being judged.
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home := os.Getenv("HOME")
		if !filepath.IsAbs(home) {
			return "", errors.New("there is no home folder to keep verdict's state in; " + stateFix)
		}
		base = filepath.Join(home, ".local", "state")
		if runtime.GOOS == "darwin" {
			base = filepath.Join(home, "Library", "Application Support")
		}
	}
	dir := filepath.Join(base, "verdict")
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = unix.Access(dir, unix.W_OK|unix.X_OK)
	}
	if err == nil {
		err = makePrivate(dir)
	}
	if err != nil {
		if path, ok := errors.AsType[*os.PathError](err); ok {
			err = path.Err
		}
		return "", fmt.Errorf("cannot keep verdict's state in %s: %w; %s", dir, err, stateFix)
	}
	return dir, nil
}
