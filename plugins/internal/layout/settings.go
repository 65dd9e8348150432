package layout

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// ReadSettings decodes JSON that may have comments. A broken file declares nothing: its own tool will say what is wrong with it.
func ReadSettings(text string, into any) {
	standard, _ := hujson.Standardize([]byte(text + "\n")) // a comment must end in a line break
	_ = json.Unmarshal(standard, into)
}

// Strings lists the strings of a decoded value, however deep.
func Strings(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, Strings(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, Strings(value[key])...)
		}
	}
	return all
}

// ReadTOML decodes a file, or returns nil if it is broken.
func ReadTOML(text string) map[string]any {
	tables := map[string]any{}
	if toml.Unmarshal([]byte(text), &tables) != nil {
		return nil
	}
	return tables
}

// Table follows keys through a decoded value. It returns nil unless they lead to a table.
func Table(value any, keys ...string) map[string]any {
	table, _ := value.(map[string]any)
	for _, key := range keys {
		table, _ = table[key].(map[string]any)
	}
	return table
}
