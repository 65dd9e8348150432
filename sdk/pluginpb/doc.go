// Package pluginpb is the wire protocol, generated from plugin.proto. A plugin
// written in Go needs only package sdk. The protocol is a promise; these Go
// names are not.
package pluginpb

//go:generate buf generate

// The handshake that plugin.proto describes.
const (
	Version     = 1
	CookieKey   = "VERDICT_PLUGIN"
	CookieValue = "1"
)
