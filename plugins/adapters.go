package plugins

import "github.com/verdict/verdict/sdk"

var adapters = []sdk.Plugin{}
