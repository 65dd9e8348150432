package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/sdk"
)

func layoutOf(t *testing.T, files map[string]string) *Layout {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Find([]*sdk.Ecosystem{
		{Name: "go", Markers: []string{"go.mod"}, Sources: []string{"**/*.go"}},
		{Name: "python", Markers: []string{"setup.py"}, Sources: []string{"**/*.py"}},
		{Name: "cmake", Markers: []string{"CMakeLists.txt"}, Sources: []string{"**/*.c"}},
		{Name: "dotnet", Markers: []string{"*.csproj"}, Sources: []string{"**/*.cs"}},
	}, root, slices.Collect(maps.Keys(files)))
}

func TestCovers(t *testing.T) {
	l := layoutOf(t, map[string]string{
		"go.mod": "", "nested/go.mod": "", "engine/CMakeLists.txt": "",
		"Cart.Tests/Cart.Tests.csproj": "",
		"Cart/Cart.csproj":             `<ProjectReference Include="..\lib\Money\Money.csproj" />`,
		"lib/Money/Money.csproj":       `<ProjectReference Include="../../Cart/Cart.csproj" />`,
		"Tool/Tool.csproj":             `<ProjectReference Include="..\Cart\Cart.csproj" />`,
	})
	goSuite := record.Suite{Ecosystem: "go"}
	cartTests := record.Suite{Ecosystem: "dotnet", Dir: "Cart.Tests", Covers: l.withReferences(l.named("dotnet"), "Cart.Tests", []string{"../Cart"})}
	for _, c := range []struct {
		name  string
		suite record.Suite
		file  string
		want  bool
	}{
		{"Go in the module", goSuite, "sum/sum.go", true},
		{"Go in another module", goSuite, "nested/sum.go", false},
		{"C with a project of its own", goSuite, "engine/sum.c", false},
		{"Python in a Go module", goSuite, "release.py", false},
		{"a referenced project", cartTests, "Cart/Lines/Line.cs", true},
		{"a project referenced through another", cartTests, "lib/Money/Money.cs", true},
		{"a project that nothing references", cartTests, "Tool/Main.cs", false},
		{"another language in a referenced project", cartTests, "Cart/release.py", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := l.Covers(c.suite, c.file); got != c.want {
				t.Errorf("Covers(%s) = %v, want %v", c.file, got, c.want)
			}
		})
	}
	if RunsProject(cartTests, "Cart") {
		t.Error("a reference to Cart counts as running its tests")
	}
}
