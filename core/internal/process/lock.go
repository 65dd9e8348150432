package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// Lock is a lock on a file or a folder, shared between processes. It ends with its holder.
type Lock struct{ file *os.File }

// LockMode says who else may hold a lock at the same time.
type LockMode int

// The modes of flock.
const (
	Exclusive LockMode = syscall.LOCK_EX
	Shared    LockMode = syscall.LOCK_SH
)

// ErrLocked says that somebody else holds the lock.
var ErrLocked = errors.New("another process holds the lock")

// TryLock locks a file, which it creates if need be, or returns ErrLocked.
func TryLock(path string, mode LockMode) (*Lock, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	return lockOpen(file, mode)
}

func lockOpen(file *os.File, mode LockMode) (*Lock, error) {
	err := syscall.Flock(int(file.Fd()), int(mode)|syscall.LOCK_NB)
	if err == nil {
		return &Lock{file}, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, syscall.EINTR) {
		return nil, ErrLocked
	}
	return nil, fmt.Errorf("cannot lock %s: %w", file.Name(), err)
}

// WaitLock is TryLock that waits its turn. It polls, because a blocked flock
// cannot be interrupted.
func WaitLock(ctx context.Context, path string, mode LockMode) (*Lock, error) {
	for {
		lock, err := TryLock(path, mode)
		if !errors.Is(err, ErrLocked) {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// Release ends the lock at once. Closing the file would not: a child that
// another goroutine is forking holds every open file until it runs its program.
func (l *Lock) Release() {
	_ = syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN)
	_ = l.file.Close()
}
