package install

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// staging holds files in a temporary folder of the cache, until commit moves them to their places.
type staging struct {
	cache        string
	dir          string // empty until it is needed
	destinations []string
}

// folder returns the temporary folder.
func (s *staging) folder() (dir string, err error) {
	if s.dir == "" {
		if err = os.MkdirAll(s.cache, 0o755); err == nil {
			s.dir, err = os.MkdirTemp(s.cache, "staging-")
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot write to the cache: %w; set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	return s.dir, nil
}

// create opens the file that commit will move to destination.
func (s *staging) create(destination string, mode fs.FileMode) (*os.File, error) {
	dir, err := s.folder()
	if err != nil {
		return nil, err
	}
	s.destinations = append(s.destinations, destination)
	return os.OpenFile(filepath.Join(dir, strconv.Itoa(len(s.destinations)-1)), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
}

func (s *staging) write(destination string, data []byte) error {
	file, err := s.create(destination, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// commit moves each file in one step, so that no other process sees half of one.
func (s *staging) commit() error {
	for i, destination := range s.destinations {
		err := os.MkdirAll(filepath.Dir(destination), 0o755)
		if err == nil {
			err = os.Rename(filepath.Join(s.dir, strconv.Itoa(i)), destination)
		}
		if err != nil {
			return fmt.Errorf("cannot write to the cache: %w", err)
		}
	}
	return nil
}

func (s *staging) discard() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}

// replaceFile writes all of a file, or leaves the old one.
func replaceFile(path string, data []byte) error {
	temporary := path + "." + rand.Text()
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, data, 0o666); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
