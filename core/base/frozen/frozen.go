// Package frozen converts between bytes and strings without a copy, for a large text that no one will change.
// It is the only package that breaks Go's memory safety for speed.
package frozen

import "unsafe"

// minBytes is the size below which a copy costs too little to matter.
const minBytes = 32 << 10

// String returns a buffer as a string. No one may write to the buffer afterwards.
func String(buffer []byte) string {
	isMostlyUnused := len(buffer) < cap(buffer)/2
	if len(buffer) < minBytes || isMostlyUnused {
		return string(buffer)
	}
	return unsafe.String(unsafe.SliceData(buffer), len(buffer))
}

// Bytes returns a string's own bytes, which no one may write to.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
