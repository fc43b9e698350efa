package demo

import (
	"regexp"
	"sync"
)

// pattern is compiled when it is first used, so that commands which run no demo start sooner.
type pattern func() *regexp.Regexp

func lazily(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
