package compare

import (
	"testing"

	"github.com/verdict/verdict/sdk"
)

func TestShortName(t *testing.T) {
	for name, want := range map[string]string{
		"total":                      "total",
		"Shop::Cart.empty?":          "empty",
		"Cart.save!":                 "save",
		"Cart.total=":                "total",
		"Cart.<<":                    "<<",
		"Cart.#größe":                "größe",
		"Cart::total":                "total",
		"Cart.prototype[step]":       "step",
		"<Cart as fmt::Display>.fmt": "fmt",
	} {
		if got := ShortName(&sdk.Function{Name: name}); got != want {
			t.Errorf("for %s got %q, want %q", name, got, want)
		}
	}
}
