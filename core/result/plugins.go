package result

// Plugin describes a plugin that a config can name.
type Plugin struct {
	Kind   string `json:"kind"`   // one of sdk.Kinds()
	Name   string `json:"name"`   // as the config writes it
	Origin string `json:"origin"` // bundled, external, or pattern for one that the config declares
	Place  *int   `json:"place"`  // in its ladder or list, from 1; null if it is not in use
	Weak   bool   `json:"weak"`   // a weak rung: never enough for PROCEED
	Doc    string `json:"doc"`
}

// Config describes a config that has no mistakes.
type Config struct {
	Path     *string  `json:"path"`   // null when only the defaults apply
	SHA256   *string  `json:"sha256"` // what --config-sha256 takes
	Warnings []string `json:"warnings"`
}
