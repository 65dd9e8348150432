package plugins

import "github.com/verdict/verdict/sdk"

var envelopes = []sdk.Plugin{}
