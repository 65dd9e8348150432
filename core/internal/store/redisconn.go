package store

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/verdict/verdict/core/internal/config"
)

const (
	// outage is how long an open store waits for a server that has gone away.
	outage = 5 * time.Second

	// receiptLife is how long a write is remembered, so that a retry can tell.
	receiptLife = 10 * time.Minute
)

type redisStore struct {
	client *redis.Client
	name   string // the URL, redacted
	outage time.Duration
}

// silentLogger replaces go-redis's, which prints to stderr what errors already say.
type silentLogger struct{}

func (silentLogger) Printf(context.Context, string, ...any) {}

var silence sync.Once

func openRedis(ctx context.Context, url string) (Store, error) {
	options, err := redisOptions(url)
	if err != nil {
		return nil, err
	}
	silence.Do(func() { redis.SetLogger(silentLogger{}) })
	s := &redisStore{client: redis.NewClient(options), name: config.Redact(url), outage: outage}
	// A server that is down now is reported at once; one that is starting is waited for.
	if err = s.checkVersion(ctx); redis.IsLoadingError(err) {
		err = s.retry(ctx, func() error { return s.checkVersion(ctx) })
	}
	if err != nil {
		_ = s.Close()
		return nil, s.explain(ctx, "open", err)
	}
	return s, nil
}

func (s *redisStore) checkVersion(ctx context.Context) error {
	text, err := s.client.Get(ctx, versionKey).Result()
	if errors.Is(err, redis.Nil) {
		return nil
	} else if err != nil {
		return err
	}
	found, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("the key %s holds no number; use another database", versionKey)
	} else if found > version {
		return newerError(found)
	}
	return nil
}

func (s *redisStore) Close() error { return s.client.Close() }

// retry repeats an operation, which must be safe to repeat, through an outage.
func (s *redisStore) retry(ctx context.Context, operation func() error) error {
	for start, pause := time.Now(), 10*time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := operation()
		// A timeout has used up the allowance, but a fresh connection may work.
		first := pause == 10*time.Millisecond
		if !passing(err) || !first && time.Since(start) > s.outage || sleep(ctx, pause) != nil {
			return err
		}
	}
}

// passing reports whether waiting may cure err.
func passing(err error) bool {
	return unreachable(err) || redis.IsLoadingError(err) || redis.IsMaxClientsError(err) || errors.Is(err, redis.TxFailedErr)
}

func unreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// write runs the commands that queue adds, all together and exactly once. They
// are stored with a receipt, so a retry after a lost reply finds them done.
func (s *redisStore) write(ctx context.Context, queue func(redis.Pipeliner)) error {
	receipt := receiptPrefix + rand.Text()
	attempt := func(tx *redis.Tx) error {
		if done, err := tx.Exists(ctx, receipt).Result(); err != nil || done > 0 {
			return err
		}
		commands, err := tx.TxPipelined(ctx, func(p redis.Pipeliner) error {
			queue(p)
			p.SetNX(ctx, versionKey, version, 0)
			p.Set(ctx, receipt, "", receiptLife)
			return nil
		})
		for _, command := range commands {
			if redis.IsExecAbortError(err) && command.Err() != nil {
				err = command.Err() // says why
			}
		}
		return err
	}
	return s.explain(ctx, "write to", s.retry(ctx, func() error { return s.client.Watch(ctx, attempt, receipt) }))
}

// explain names the store and, where the cause is known, the fix.
func (s *redisStore) explain(ctx context.Context, verb string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("cannot %s the store %s: %w", verb, s.name, context.Cause(ctx))
	}
	// A refused EXEC has NOPERM in the middle of its error.
	if _, refusal, refused := strings.Cut(err.Error(), "NOPERM "); refused {
		return fmt.Errorf("cannot %s the store %s: %s", verb, s.name, explainACL(refusal))
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	fix := ""
	switch {
	case untrusted:
		fix = "; name the server's authority with ?ca_file=FILE"
	case redis.IsAuthError(err):
		fix = "; check the user and password in the store URL"
	case redis.IsOOMError(err):
		fix = "; the server is full: raise its maxmemory, or remove old tasks"
	case unreachable(err):
		fix = "; check that the server is running, and that the URL has rediss:// if and only if it uses TLS"
	}
	// A server's error may quote the command that it refused, AUTH included.
	cause := strings.TrimRight(err.Error(), ". ")
	if _, reply := errors.AsType[redis.Error](err); reply {
		cause, _, _ = strings.Cut(cause, ", with args beginning with")
	}
	return fmt.Errorf("cannot %s the store %s: %s%s", verb, s.name, cause, fix)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// explainACL rewords a server's refusal, which may name the user.
func explainACL(refusal string) string {
	_, rest, ofCommand := strings.Cut(refusal, " to run the '")
	if !ofCommand {
		return "the user's ACL refuses a key; allow the patterns ~verdict:* and ~swarm:*"
	}
	command, _, _ := strings.Cut(rest, "'")
	return fmt.Sprintf("the user's ACL refuses the command %s; allow +%s, and the others that docs/store.md lists", strings.ToUpper(command), command)
}
