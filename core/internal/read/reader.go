// Package read takes input through the document model, the plugins and the
// host's rules, to a result.
package read

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
)

// Reader reads agent output and test logs. It is safe for concurrent use.
type Reader struct {
	Config *config.Config
	Host   *plugin.Host
	Once   bool // there will be one reading, so the plugins can stop while the rules run
}

// Slurp reads all of in, and refuses it as soon as it is known to be over the limit.
func (r *Reader) Slurp(in io.Reader) ([]byte, error) {
	limit := r.Config.InputLimit()
	var buf bytes.Buffer
	if file, ok := in.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > limit {
				return nil, r.tooBig()
			}
			buf = *bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		}
	}
	if _, err := buf.ReadFrom(io.LimitReader(in, limit+1)); err != nil {
		return nil, err
	}
	if int64(buf.Len()) > limit {
		return nil, r.tooBig()
	}
	return buf.Bytes(), nil
}

func (r *Reader) tooBig() error {
	return fmt.Errorf("the input is over the limit of %d MiB: raise it with limits { input_mb = N } in %s", r.Config.InputMB, config.FileName)
}
