// Package lazy keeps what a plugin may never use from slowing every start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles the expression when it is first asked for.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
