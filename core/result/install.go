package result

// Installation is what verdict install did.
type Installation struct {
	Installed   []Installed `json:"installed"`
	Lock        *string     `json:"lock"` // its path; null if the config needs none
	LockChanged bool        `json:"lockChanged"`
}

// Installed is an include or a plugin that is in the cache.
type Installed struct {
	Kind    string `json:"kind"` // include or plugin
	Name    string `json:"name"`
	Source  string `json:"source"`
	SHA256  string `json:"sha256"`  // of the file or the archive
	Fetched bool   `json:"fetched"` // false if the cache had it already
}
