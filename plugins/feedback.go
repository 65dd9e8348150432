package plugins

import "github.com/verdict/verdict/sdk"

var feedback = []sdk.Plugin{}
