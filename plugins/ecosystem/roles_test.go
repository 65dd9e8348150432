package ecosystem_test

import (
	"slices"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/plugins/ecosystem/generic"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

func matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// languageOf returns the ecosystem that has a file among its sources, or else generic.
func languageOf(file string) *sdk.Ecosystem {
	for _, e := range []*sdk.Ecosystem{golang.Plugin, node.Plugin, python.Plugin, rust.Plugin} {
		if matches(e.Sources, file) {
			return e
		}
	}
	return generic.Plugin
}

func TestGlobsGiveRoles(t *testing.T) {
	for want, files := range map[sdk.Role][]string{
		sdk.SourceRole: {"plugins/tests/add.go", "pod_spec.go", "src/target/mod.rs", "src/contest.py", "numpy/testing/asserts.py", "src/latest.ts"},
		sdk.TestRole: {
			"a_test.go", "internal/testutil/same.go", "x/testdata/bad.go", "tests/__init__.py", "src/calc/testutils/__init__.py",
			"a.test.tsx", "test/util.js", "tests/fee.rs", "src/cart/tests.rs", "Cart.Tests/CartTests.cs", "tests/fee.bin", "tests/expected.md",
			"testdata/README.md", "app/fixtures/a.json", "out.golden", "spec/cart_spec.rb",
		},
		sdk.SettingsRole: {"tests/conftest.py", "sitecustomize.py", "src/__mocks__/fs.js", "jest.config.ts", ".mocharc.cjs"},
		sdk.DocsRole:     {"README.md", "tests/README.md", "LICENSE", "CHANGELOG.txt", "docs/guide.txt", "docs/conf.py"},
		sdk.OtherRole:    {"spec/openapi.yaml", "requirements.txt", "locale/fr.po", "history.c"},
	} {
		for _, file := range files {
			e, got := languageOf(file), sdk.OtherRole
			switch {
			case matches(e.Settings, file):
				got = sdk.SettingsRole
			case matches(e.Tests, file):
				got = sdk.TestRole
			case matches(e.Docs, file):
				got = sdk.DocsRole
			case matches(e.Sources, file):
				got = sdk.SourceRole
			}
			if got != want {
				t.Errorf("%s has the role %s, want %s", file, got, want)
			}
		}
	}
}
