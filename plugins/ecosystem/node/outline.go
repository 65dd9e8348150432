package node

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/outline"
	"github.com/verdict/verdict/sdk"
)

// reader builds a file's outline. Its methods take and give indexes of tokens.
type reader struct {
	*outline.Code
	out     *sdk.Outline
	typed   bool           // the file is TypeScript
	owners  map[int]string // the name of the class or object that a brace opens
	testers []string       // the functions that define a test
}

func outlineFile(_ context.Context, file *sdk.File) (*sdk.Outline, error) {
	if r := read(file); r != nil {
		return r.out, nil
	}
	return nil, nil
}

// read returns nil for a file that it cannot follow.
func read(file *sdk.File) *reader {
	ext, syntax := path.Ext(file.Path), withMarkup
	if strings.HasSuffix(ext, "ts") {
		syntax = typeScript
	}
	code := outline.Scan(file.Text, syntax)
	if code == nil {
		return nil
	}
	r := &reader{
		Code: code, out: code.Outline("#!/", "/// <reference", "@jsx", "@jest-environment", "@vitest-environment"),
		typed: strings.Contains(ext, "ts"), owners: map[int]string{},
		testers: []string{"it", "test", "specify", "xit", "xtest", "xspecify", "fit"},
	}
	r.imports()
	if !strings.HasSuffix(file.Path, ".d"+ext) { // declarations have no bodies
		r.block(0, len(code.Tokens), nil)
	}
	slices.SortStableFunc(r.out.Skips, func(a, b sdk.Skip) int { return a.Span.Start - b.Span.Start })
	return r
}

// imports finds those that bind a name, and learns what the file calls its runner.
func (r *reader) imports() {
	for i := 0; i < len(r.Tokens); i = r.Next(i) {
		module, last := r.importAt(i)
		if module < 0 {
			continue
		}
		if r.At(last + 1).Is(";") {
			last++
		}
		r.out.Imports = append(r.out.Imports, r.Span(i, last))
		isRunner := slices.Contains([]string{"node:test", "tape", "ava", "tap"}, unquote(r.At(module).Text))
		if isRunner && r.At(i+1).Kind == outline.Word {
			r.testers = append(r.testers, r.At(i+1).Text)
		}
	}
}

// importAt returns the module and the last token of an import that starts at i, or -1.
func (r *reader) importAt(i int) (module, last int) {
	const longest = 7 // as in: import a, * as b from
	if r.At(i).Is("import") {
		for n, j := 0, i+1; n < longest && r.At(j).Kind != outline.String; n, j = n+1, r.Next(j) {
			if r.At(j).Is("from") && r.At(j+1).Kind == outline.String {
				return j + 1, j + 1
			}
		}
	}
	j := r.Next(i + 1)
	if r.At(i).Is("const", "let", "var") && r.Reads(j, "=", "require", "(") && r.At(j+3).Kind == outline.String {
		return j + 3, r.At(j + 2).Match
	}
	return -1, -1
}

// block reads from one token up to another. It goes into all that is no named function or test.
func (r *reader) block(i, end int, groups []string) {
	for ; i < end; i++ {
		if call, ok := r.testCall(i); ok {
			r.addTest(call, groups)
			i = r.At(call.open).Match
		} else if f, ok := r.functionAt(i); ok {
			r.addFunction(f)
			i = f.last
		} else {
			r.noteOwner(i)
		}
	}
}

// noteOwner remembers the name of a class or object that starts at i.
func (r *reader) noteOwner(i int) {
	const longestHeader = 60
	switch token := r.At(i); {
	case token.Is("class") && !r.At(i-1).Is("."):
		name := r.At(i + 1).Text
		if r.At(i+1).Is("{", "extends") {
			name = r.boundName(i).name
		}
		r.owners[r.Find(max(i, r.Angled(i+2))+1, i+longestHeader, "{")] = name
	case token.Is("{") && r.At(i-1).Is("=", ":"):
		r.owners[i] = r.boundName(i).name
	}
	delete(r.owners, -1)
}
