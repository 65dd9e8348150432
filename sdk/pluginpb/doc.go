// Package pluginpb is the wire protocol, generated from plugin.proto. A plugin
// written in Go needs only package sdk.
package pluginpb

//go:generate buf generate

// The handshake that plugin.proto describes.
const (
	Version     = 1
	CookieKey   = "VERDICT_PLUGIN"
	CookieValue = "1"
)

// TextField is the number of ReadRequest.text, which both sides handle without a copy.
const TextField = 2
