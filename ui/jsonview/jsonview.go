// Package jsonview has the JSON shapes that the command line and the MCP server both give.
package jsonview

import "time"

// Milliseconds returns a duration as JSON gives it: in milliseconds, to the microsecond.
func Milliseconds(d time.Duration) float64 {
	return float64(d.Microseconds()) / 1000
}

// EmptyIfNil makes a list encode as [] rather than null.
func EmptyIfNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}

	return list
}
