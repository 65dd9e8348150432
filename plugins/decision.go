package plugins

import "github.com/verdict/verdict/sdk"

var decision = []sdk.Plugin{}
