package cli

import "testing"

func TestEveryBuildHasAVersion(t *testing.T) {
	for built, want := range map[string]string{
		"v1.4.2":                           "v1.4.2",
		"v1.4.2-3-g4be1c07":                "v1.4.2-3-g4be1c07",
		"4be1c07-dirty":                    sourceVersion + "+4be1c07-dirty",
		"v0.0.0-20260101000000-4be1+dirty": sourceVersion + "+20260101000000-4be1-dirty",
		"":                                 sourceVersion + "+devel",
	} {
		if got := versionOf(built); got != want {
			t.Errorf("%q: got %q, want %q", built, got, want)
		}
	}
}
