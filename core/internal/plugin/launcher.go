package plugin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/verdict/verdict/internal/spawn"
)

var errClosed = errors.New("the host is closed")

// launcher keeps at most one process of a program running.
type launcher struct {
	program    program
	log        hclog.Logger
	timeout    time.Duration
	replyLimit int
	ahead      atomic.Pointer[spawn.Child] // already running, for the first launch

	mu       sync.Mutex
	current  *launch
	closed   bool
	retiring sync.WaitGroup // the clean-up of dead processes
}

// launch is one attempt to start the program.
type launch struct {
	cancel func()
	done   chan struct{} // closed once conn or err is set
	conn   *connection
	err    error
}

// start returns the launch in progress or in use, or else makes one. It
// returns nil after close.
func (l *launcher) start() *launch {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	if old := l.current; old != nil && isClosed(old.done) && old.conn != nil && old.conn.ended() {
		l.log.Debug("starting the plugin again")
		l.retiring.Go(old.conn.close)
		l.current = nil
	}
	if l.current == nil {
		ctx, cancel := context.WithTimeout(context.Background(), l.timeout)
		attempt := &launch{cancel: cancel, done: make(chan struct{})}
		l.current = attempt
		go func() {
			defer close(attempt.done)
			defer cancel()
			attempt.conn, attempt.err = l.dial(ctx)
		}()
	}
	return l.current
}

// adopt connects to a child that already runs the program, if there is one. It
// does so at once, so that the child's socket is not left lying while input is awaited.
func (l *launcher) adopt(child *spawn.Child) {
	if child != nil {
		l.ahead.Store(child)
		l.start()
	}
}

// connect waits for the process. A failed launch is tried again by the call
// after the one that reports it.
func (l *launcher) connect(ctx context.Context) (*connection, error) {
	attempt := l.start()
	if attempt == nil {
		return nil, fmt.Errorf("%s was not started: %w", l.program.title, errClosed)
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-attempt.done:
	}
	if attempt.err == nil {
		return attempt.conn, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == attempt {
		l.current = nil
	}
	return nil, fmt.Errorf("%s%s %w", at(l.program.where), l.program.title, attempt.err)
}

func (l *launcher) open(ctx context.Context) (session, error) { return l.connect(ctx) }

// running returns the connection in use, or nil.
func (l *launcher) running() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil || !isClosed(l.current.done) {
		return nil
	}
	return l.current.conn
}

// retire ends the process in use without waiting for it.
func (l *launcher) retire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && isClosed(l.current.done) && l.current.conn != nil {
		_ = l.current.conn.Stdin.Close() // now, since the goroutine may have to wait for a core
		l.retiring.Go(l.current.conn.close)
		l.current = nil
	}
}

func (l *launcher) close() {
	l.mu.Lock()
	last := l.current
	l.current, l.closed = nil, true
	l.mu.Unlock()
	if last != nil {
		last.cancel()
		if <-last.done; last.conn != nil {
			last.conn.close()
		}
	}
	l.retiring.Wait()
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
