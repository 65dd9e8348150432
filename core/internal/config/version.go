package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/mod/semver"
)

// requiredVersion is the one attribute that stands outside any block.
const requiredVersion = "required_version"

// checkVersion holds this verdict to a file's required_version, if it has one.
func (l *loading) checkVersion(attr *hclsyntax.Attribute) {
	if attr == nil {
		return
	}
	value, diags := attr.Expr.Value(nil)
	if diags.HasErrors() {
		l.problems.diagnostic(diags, attr.NameRange)
		return
	}
	required, _ := asString(value)
	version := releaseOf(l.Version)
	met, err := meets(version, required)
	switch {
	case err != nil:
		l.problems.at(attr.NameRange, "bad %s: %v", requiredVersion, err)
	case version == "":
		l.config.unchecked = append(l.config.unchecked, fmt.Sprintf("%s:%d: %s is not checked, because this build of verdict is no release",
			attr.NameRange.Filename, attr.NameRange.Start.Line, requiredVersion))
	case !met:
		l.problems.at(attr.NameRange, "this config needs verdict %s, and this is %s: install a version that fits", required, l.Version)
	}
	l.config.versions = append(l.config.versions, requirement{required, attr.NameRange})
}

// releaseOf returns the release that a build is or follows, such as "v1.2.0" for
// "v1.2.0-3-gabc". It is empty for a build that knows none.
func releaseOf(version string) string {
	release, _, _ := strings.Cut(semver.Canonical("v"+strings.TrimPrefix(version, "v")), "-")
	// A commit's id may be all digits, and Go calls an untagged build v0.0.0.
	if !strings.Contains(version, ".") || release == "v0.0.0" {
		return ""
	}
	return release
}

// meets reports whether a version meets all the conditions in a list such as ">= 1.2, < 2".
func meets(version, conditions string) (bool, error) {
	// The outcomes of semver.Compare that each operator accepts.
	accepts := map[string][]int{"": {0}, "=": {0}, "!=": {-1, 1}, ">": {1}, ">=": {0, 1}, "<": {-1}, "<=": {-1, 0}, "~>": {0, 1}}
	met := true
	for condition := range strings.SplitSeq(conditions, ",") {
		condition = strings.TrimSpace(condition)
		number := strings.TrimLeft(condition, "=!<>~")
		operator := strings.TrimSuffix(condition, number)
		bound := "v" + strings.TrimPrefix(strings.TrimSpace(number), "v")
		if accepts[operator] == nil || !semver.IsValid(bound) {
			return false, fmt.Errorf(`%q is no condition: write one such as ">= 1.2", or several with commas between`, condition)
		}
		met = met && slices.Contains(accepts[operator], semver.Compare(version, bound))
		if operator == "~>" { // only the last number may grow
			series := semver.Major
			if strings.Count(bound, ".") > 1 {
				series = semver.MajorMinor
			}
			met = met && series(version) == series(bound)
		}
	}
	return met, nil
}
