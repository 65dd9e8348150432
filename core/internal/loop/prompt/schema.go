package prompt

// Schema returns the JSON Schema of a role's answer. cites says that an implementer has criteria to cite.
// Every property is required and no other is allowed, since Codex's service refuses any other schema.
func Schema(role string, cites bool) (string, error) {
	return execute(builtIn(), role+".schema.tmpl", cites)
}
