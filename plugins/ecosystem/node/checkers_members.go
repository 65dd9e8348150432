package node

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// rebuild takes a member's folder, the file that holds its types, and its build's line. It builds the member if git
// ignores that file and a source is newer. What the build finds is for the member's own check to report.
const rebuild = `rebuild() (
  cd "$1" && git check-ignore -q "$2" || exit 0
  isStale() { [ ! -e "$1" ] || git ls-files -co --exclude-standard -z | xargs -0 sh -c 'find "$@" -newer "$0" 2>/dev/null' "$1" | grep -q .; }
  isStale "$2" || exit 0
  PATH=$PWD/node_modules/.bin:$PATH sh -c "$3" >/dev/null 2>&1
  if isStale "$2"; then echo "the types of $1 could not be built with: $3"; exit 1; fi
)
`

// afterBuilds has a check first bring up to date the members that it knows only by their built types.
func (w typedWorkspace) afterBuilds(check typeCheck) []string {
	own := w.packageOf(path.Join(check.dir, "file"))
	var lines []string
	for _, member := range w.inBuildOrder(own, map[string]bool{}) {
		p := w.packages[member]
		isReferred := check.builds && slices.Contains(layout.Reach(check.configs, w.references), w.configAt(member))
		types := p.typesFile()
		isBuiltApart := member != own && w.configAt(member) != "" && !isReferred
		if isBuiltApart && types != "" {
			folder, _ := filepath.Rel(check.dir, member) // both start from the root
			build := cmp.Or(p.Scripts["build:types"], p.Scripts["build"], "tsc")
			lines = append(lines, "rebuild "+spell(folder, types, build)+" || exit "+strconv.Itoa(sdk.CannotCheck)+"\n")
		}
	}
	if lines == nil {
		return check.command
	}
	return append([]string{"sh", "-c", rebuild + strings.Join(lines, "") + `exec "$@"`, "sh"}, check.command...)
}

// inBuildOrder lists a package after the members that it needs.
func (w typedWorkspace) inBuildOrder(dir string, seen map[string]bool) (order []string) {
	if seen[dir] {
		return nil
	}
	seen[dir] = true
	for _, member := range w.membersNeeded(dir) {
		order = append(order, w.inBuildOrder(member, seen)...)
	}
	return append(order, dir)
}

// typesFile returns the declarations that other packages get, or "" if they get its source.
func (p manifest) typesFile() string {
	entries := slices.Concat([]string{p.Types, p.Typings}, layout.Strings(p.Exports), []string{p.Main})
	if at := slices.IndexFunc(entries, func(entry string) bool { return strings.Contains(entry, ".d.") && !strings.Contains(entry, "*") }); at >= 0 {
		return entries[at]
	}
	if stem, isBuilt := strings.CutSuffix(p.Main, ".js"); isBuilt {
		return stem + ".d.ts"
	}
	return ""
}
