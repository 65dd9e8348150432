package plugins

import (
	"github.com/verdict/verdict/plugins/tests/cargo"
	"github.com/verdict/verdict/plugins/tests/gotest"
	"github.com/verdict/verdict/plugins/tests/jest"
	"github.com/verdict/verdict/plugins/tests/junit"
	"github.com/verdict/verdict/plugins/tests/mocha"
	"github.com/verdict/verdict/plugins/tests/pytest"
	"github.com/verdict/verdict/plugins/tests/results"
	"github.com/verdict/verdict/plugins/tests/tap"
	"github.com/verdict/verdict/plugins/tests/vitest"
	"github.com/verdict/verdict/sdk"
)

var adapters = []sdk.Plugin{
	jest.Plugin,
	gotest.Plugin,
	pytest.Plugin,
	vitest.Plugin,
	mocha.Plugin,
	tap.Plugin,
	cargo.Plugin,
	junit.Plugin,
	results.Plugin,
}
