// Package critical finds the chain of work that an end waited for.
package critical

import (
	"slices"
	"time"
)

// Path starts from the last of some work to end, and goes back each time to the last to end of what that waited for.
// It returns the chain in the order in which it ran.
func Path[T any](work []T, end func(T) time.Duration, waitedFor func(T) []T) []T {
	var path []T
	for len(work) > 0 {
		last := work[0]
		for _, other := range work[1:] {
			if end(other) > end(last) {
				last = other
			}
		}

		path = append(path, last)
		work = waitedFor(last)
	}

	slices.Reverse(path)
	return path
}
