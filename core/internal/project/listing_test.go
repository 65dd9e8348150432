package project

import (
	"slices"
	"testing"
)

func TestListingMatchesAsTheGlobDoes(t *testing.T) {
	files := []string{".rspec", "Makefile", "a.d/b", "a.go", "a/b.test.js", "a/b.ts", "a/c.csproj", "a/c.mjs", "a[1].go", "x.", "y.tar.gz"}
	l := Find(nil, t.TempDir(), files)
	for _, glob := range []string{
		"**/*.go", "**/*.{js,ts}", "**/*.{test.js,ts}", "**/*.*proj", "**/*.[cm]js", "**/*.{m,}js", "**/{Makefile,*.go}",
		"**/.rspec", "**/{Make,.rs}*", "{a,y}.{d,tar}*/**", "**/Makefile", "a.d/**", "*.", "*.{,go}", "*.tar.gz", "**/*.{c{s,x}proj,go}", `a\[1\].go`, "*",
	} {
		want := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !names([]string{glob}, file) })
		if got := slices.Sorted(slices.Values(l.listing("").matching(glob))); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", glob, got, want)
		}
	}
}
