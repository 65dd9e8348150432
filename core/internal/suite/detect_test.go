package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/verdict/verdict/core/internal/store/record"
)

func TestCommandsFollowTestScripts(t *testing.T) {
	dir := t.TempDir()
	const manifest = `{"scripts": {"test": "npm run build && npm run test:unit", "build": "node build.js", "test:unit": "sh t.sh || npm test"}}`
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{
		"npm": "[[npm test] [npm run build && npm run test:unit] [sh t.sh || npm test]]",
		"go":  "[[go test]]",
	} {
		if got := fmt.Sprint(Commands(record.Suite{Command: []string{program, "test"}}, dir)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
