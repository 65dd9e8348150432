package gate

import (
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
)

// diff returns the work's files, for a page that shows them.
func (x Examined) diff() (files []result.FileDiff) {
	if x.set == nil {
		return nil
	}
	for _, f := range x.set.Files {
		if f.IsWork {
			files = append(files, result.FileDiff{Path: f.Path, Old: project.TextOf(f.Old), New: project.TextOf(f.New)})
		}
	}
	return files
}
