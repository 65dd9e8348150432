package install

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// extract copies the file of this name, at the top of a .tar.gz or in a folder
// there, to out. It writes nothing else, and still refuses an archive that tar
// could not unpack safely: no honest release is like that.
func extract(archive, name string, out io.Writer) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return errDamaged(err)
	}
	limited := &io.LimitedReader{R: unzipped, N: unpackedLimit}
	found, err := copyNamed(tar.NewReader(limited), name, out)
	switch {
	case limited.N == 0:
		return errTooLarge()
	case err != nil:
		return err
	case found != 1:
		return fmt.Errorf("the archive must hold one file named %q, as the plugin's block is, and it holds %d", name, found)
	}
	return nil
}

func copyNamed(entries *tar.Reader, name string, out io.Writer) (found int, err error) {
	for room := int64(unpackedLimit); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return 0, errDamaged(err)
		}
		if leavesFolder(header) {
			return 0, fmt.Errorf("the archive's %q leads out of its folder", header.Name)
		}
		if room -= header.Size; room < 0 {
			return 0, errTooLarge()
		}
		nearTop := strings.Count(path.Clean(header.Name), "/") <= 1
		if header.Typeflag != tar.TypeReg || path.Base(header.Name) != name || !nearTop {
			continue
		}
		found++
		if _, err := io.Copy(out, entries); err != nil {
			return 0, errDamaged(err)
		}
	}
}

func leavesFolder(header *tar.Header) bool {
	target := header.Name
	switch header.Typeflag {
	case tar.TypeXGlobalHeader: // its name is no path
		return false
	case tar.TypeLink:
		target = header.Linkname
	case tar.TypeSymlink:
		target = path.Join(path.Dir(header.Name), header.Linkname)
	}
	return !filepath.IsLocal(header.Name) || !filepath.IsLocal(target) || path.IsAbs(header.Linkname)
}

func errTooLarge() error {
	return fmt.Errorf("the archive unpacks to more than the limit of %d MiB", unpackedLimit>>20)
}

func errDamaged(cause error) error {
	return fmt.Errorf("cannot unpack it as a .tar.gz archive: %w", cause)
}
