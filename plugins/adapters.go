package plugins

import (
	"github.com/verdict/verdict/plugins/tests/gotest"
	"github.com/verdict/verdict/plugins/tests/jest"
	"github.com/verdict/verdict/plugins/tests/pytest"
	"github.com/verdict/verdict/sdk"
)

var adapters = []sdk.Plugin{
	jest.Plugin,
	gotest.Plugin,
	pytest.Plugin,
}
