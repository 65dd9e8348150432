package prompt

import "embed"

// Every property is required and no other is allowed, since Codex's service refuses any other schema.
//
//go:embed *.schema.json
var schemas embed.FS

// Schema returns the JSON Schema of a role's answer, or nil if it may answer in any form.
func Schema(role string) []byte {
	schema, _ := schemas.ReadFile(role + ".schema.json")
	return schema
}
