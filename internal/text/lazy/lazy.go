// Package lazy compiles a regular expression when it is first used, so that start-up pays for none.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives the compiled expression. Its first call panics if expr is not valid.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
