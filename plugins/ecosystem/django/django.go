// Package django finds the tests that manage.py runs. The python ecosystem plans that command, and reads the source.
package django

import (
	"context"
	"path"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/plugins/internal/virtualenv"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves the tests to pytest where that is set up, in the project or above it.
var Plugin = &sdk.Ecosystem{
	Name:     "django",
	Doc:      "Django projects, with manage.py test",
	Markers:  []string{"manage.py"},
	Settings: []string{"conftest.py", "{,.}pytest.{ini,toml}", "pyproject.toml", "setup.cfg", "tox.ini"},
	Clues:    virtualenv.Clues,
	Detect:   detect,
}

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	// Other frameworks have a manage.py too.
	if !strings.Contains(project.Files["manage.py"], "django") {
		return nil, nil
	}
	for file, text := range project.Files {
		isPytests := path.Base(file) == "conftest.py" || strings.Contains(path.Base(file), "pytest")
		if isPytests || runlog.Has(text, "[tool.pytest", "[tool:pytest]", "[pytest]", "pytest-django") {
			return nil, nil
		}
	}
	return &sdk.Detection{Commands: virtualenv.Python(project.Files, "manage.py", "test")}, nil
}
