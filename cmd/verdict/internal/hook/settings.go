package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// settingsFile is a client's settings, of the form
// {"hooks": {EVENT: [{"hooks": [HANDLER, ...]}, ...]}}. Edits leave the rest of its text as it is.
type settingsFile struct {
	client *client
	path   string
	prefix string // a byte order mark, if it had one
	root   hujson.Value
	layout layout
}

// readSettings takes a missing or empty file for one without settings.
func readSettings(c *client, path string) (*settingsFile, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the settings of %s: %w", c.title, err)
	}
	file, err := parseSettings(c, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; mend the file, which was left as it is", shortPath(path), err)
	}
	file.path = path
	return file, nil
}

func parseSettings(c *client, data []byte) (file *settingsFile, err error) {
	file = &settingsFile{client: c}
	if rest, found := bytes.CutPrefix(data, []byte(byteOrderMark)); found {
		file.prefix, data = byteOrderMark, rest
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}\n")
	}
	if file.root, err = hujson.Parse(data); err != nil {
		return nil, errors.New("it is not JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !c.allowsComments && !file.root.IsStandard() {
		return nil, fmt.Errorf("it has a comment or a trailing comma, which %s cannot read", c.title)
	}
	file.layout = layoutOf(data)
	return file, file.checkShape()
}

func (f *settingsFile) checkShape() error {
	if f.root.Value.Kind() != '{' {
		return errors.New("it is not a JSON object")
	}
	hooks := member(&f.root, "hooks")
	if hooks != nil && hooks.Value.Kind() != '{' {
		return errors.New(`"hooks" is not an object`)
	}
	for _, event := range f.client.events() {
		if groups := member(hooks, event); groups != nil && groups.Value.Kind() != '[' {
			return fmt.Errorf(`%q in "hooks" is not a list`, event)
		}
	}
	return nil
}

// hookedClient returns NAME if a handler runs "verdict hook NAME", by whatever path, and else "".
func hookedClient(handler *hujson.Value) string {
	words := strings.Fields(stringOf(member(handler, "command")))
	if len(words) < 3 || filepath.Base(strings.Trim(words[0], `"'`)) != "verdict" || words[1] != "hook" {
		return ""
	}
	return words[2]
}

func isVerdicts(handler *hujson.Value) bool {
	return slices.Contains(clientNames(), hookedClient(handler))
}

// command returns how an event calls verdict for this client, or "".
func (f *settingsFile) command(event string) string {
	for _, group := range elements(member(member(&f.root, "hooks"), event)) {
		for _, handler := range elements(member(&group, "hooks")) {
			if hookedClient(&handler) == f.client.name {
				return stringOf(member(&handler, "command"))
			}
		}
	}
	return ""
}

func (f *settingsFile) hasHooks() bool {
	return f.command(f.client.promptEvent) != "" && f.command(f.client.stopEvent) != ""
}

// addHooks adds a handler to each event, and reports whether that changed anything.
// One that the user has adjusted stays, unless it is to be replaced.
func (f *settingsFile) addHooks(h handler, replace bool) (changed bool) {
	for _, event := range f.client.events() {
		if old := f.command(event); old == h.Command || (old != "" && !replace) {
			continue
		}
		hooks := f.layout.ensureMember(&f.root, "hooks", &hujson.Object{}, 1)
		groups := f.layout.ensureMember(hooks, event, &hujson.Array{}, 2)
		removeHandlers(groups)
		// It goes last, since Codex ties its trust in a hook to the hook's position.
		f.layout.appendElement(groups, f.encode(group{Hooks: []handler{h}}, 3), 3)
		changed = true
	}
	return changed
}

func (f *settingsFile) encode(g group, depth int) hujson.ValueTrimmed {
	text, _ := json.MarshalIndent(g, strings.Repeat(f.layout.indent, depth), f.layout.indent)
	value, _ := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(f.layout.newline)))
	return value.Value
}

// removeHooks removes verdict's handlers and whatever they leave empty, and reports whether there were any.
func (f *settingsFile) removeHooks() (changed bool) {
	hooks := member(&f.root, "hooks")
	for _, event := range f.client.events() {
		if removeHandlers(member(hooks, event)) {
			changed = true
			deleteIfEmpty(hooks, event)
		}
	}
	if changed {
		deleteIfEmpty(&f.root, "hooks")
	}
	return changed
}

func removeHandlers(groups *hujson.Value) (removed bool) {
	deleteElements(groups, func(group *hujson.Value) bool {
		handlers := member(group, "hooks")
		hadOurs := deleteElements(handlers, isVerdicts)
		removed = removed || hadOurs
		return hadOurs && len(elements(handlers)) == 0
	})
	return removed
}

func (f *settingsFile) content() []byte { return append([]byte(f.prefix), f.root.Pack()...) }

func (f *settingsFile) save() error {
	if err := replaceFile(f.path, f.content()); err != nil {
		return fmt.Errorf("cannot write %s: %w", shortPath(f.path), err)
	}
	return nil
}

// replaceFile writes all of a file or none. It keeps the file's mode, and a link to it.
func replaceFile(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o666)
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(target), ".verdict-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Chmod(info.Mode().Perm()), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}
