package cli

import (
	"cmp"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/semver"
)

// sourceVersion is what a build with no tag counts as, so that required_version holds for it too.
// Raise it with each release.
const sourceVersion = "v1.5.0"

// version is set by the linker: a tag, or else a commit.
var version string

func buildVersion() string {
	built := version
	if info, ok := debug.ReadBuildInfo(); ok && built == "" && semver.IsValid(info.Main.Version) {
		built = info.Main.Version
	}
	return versionOf(built)
}

// versionOf keeps a tag, and puts any other name of a build after the source's version.
func versionOf(built string) string {
	// Go names a commit that follows no tag v0.0.0-TIME-COMMIT.
	built = strings.TrimPrefix(built, "v0.0.0-")
	if strings.Contains(built, ".") {
		return built
	}
	return sourceVersion + "+" + cmp.Or(strings.ReplaceAll(built, "+", "-"), "devel")
}
