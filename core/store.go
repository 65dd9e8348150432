package core

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/verdict/verdict/core/internal/store"
)

// stores holds the stores that have been opened, by URL.
type stores struct {
	mu   sync.Mutex
	open map[string]store.Store
	warn sync.Once
}

func (s *stores) get(ctx context.Context, url string) (store.Store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[url] == nil {
		opened, err := store.Open(ctx, url)
		if err != nil {
			return nil, err
		}
		if s.open == nil {
			s.open = map[string]store.Store{}
		}
		s.open[url] = opened
	}
	return s.open[url], nil
}

func (s *stores) close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, opened := range s.open {
		err = errors.Join(err, opened.Close())
	}
	s.open = nil
	return err
}

// store returns the configured store, opening it on first use.
func (h *Host) store(ctx context.Context) (store.Store, error) {
	url := cmp.Or(h.options.Store, h.config.StoreURL)
	h.stores.warn.Do(func() {
		if store.SkipsVerification(url) {
			h.log.Warn("the store URL has skip_verify, so anyone on the network can pose as the server: name its authority with ca_file instead")
		}
	})
	return h.stores.get(ctx, url)
}
