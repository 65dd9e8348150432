package gate

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read/asked"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
)

// StateTerms checks what a caller has stated, and returns it as terms.
func StateTerms(criteria, only, except []string) (record.Terms, error) {
	terms := record.Terms{Binding: len(criteria) > 0, Only: only, Except: except}
	for _, words := range criteria {
		if words = strings.Join(strings.Fields(words), " "); words == "" {
			return terms, errors.New("a --criterion is empty: say what must hold, or leave the flag out")
		}
		terms.Criteria = append(terms.Criteria, record.Criterion{Text: words})
	}
	for _, glob := range slices.Concat(only, except) {
		if !doublestar.ValidatePattern(glob) || !filepath.IsLocal(glob) || strings.HasPrefix(glob, "!") {
			return terms, fmt.Errorf("%q is no glob for --only or --except: give a path from the workspace's root, such as api/ or 'docs/**/*.md'", glob)
		}
	}
	return terms, nil
}

// JoinTerms returns the stored terms, with those that are stated now and the task's own criteria.
// Criteria are only added, so that each keeps its number, and an edit to the task's file drops none.
func (g *Gate) JoinTerms(stored, stated record.Terms, task string) record.Terms {
	terms := record.Terms{Binding: stored.Binding || stated.Binding, Only: stated.Only, Except: stated.Except}
	if len(stated.Only) == 0 {
		terms.Only = stored.Only
	}
	if len(stated.Except) == 0 {
		terms.Except = stored.Except
	}
	if g.Reader.Config.Gate.Criteria == rules.ProofOff {
		return terms
	}
	var own []record.Criterion
	if decoded, err := text.Decode([]byte(task)); err == nil {
		own = asked.Criteria(decoded, g.templates)
	}
	terms.Criteria = asked.Join(stored.Criteria, stated.Criteria, own)
	return terms
}

// templates returns the texts of the repository's forms for pull requests, issues and specs.
func (g *Gate) templates() (texts []string) {
	const name = "*{template,TEMPLATE,Template}*"
	top := cmp.Or(tree.Top(g.Root), g.Root)
	files, _ := doublestar.Glob(os.DirFS(top), "{,docs/,.github/,.gitlab/,.gitea/,.specify/}{"+name+","+name+"/*}.{md,MD,yml,yaml}") // the pattern is valid
	layout := project.Find(nil, top, nil)
	for _, file := range files {
		content, _ := layout.Text(file)
		texts = append(texts, content)
	}
	return texts
}
