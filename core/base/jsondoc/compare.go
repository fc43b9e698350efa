package jsondoc

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// maxDigits bounds exact arithmetic: expanding 1e999999999 would take gigabytes.
const maxDigits = 1000

// Rat returns a number's exact value, or nil for anything else and for a number too long to expand.
func (v *Value) Rat() *big.Rat {
	if v.Kind() != Number || v.Oversized() {
		return nil
	}
	rat, _ := new(big.Rat).SetString(v.text)
	return rat
}

// Oversized reports whether v is a number that would have over a thousand digits if written out.
func (v *Value) Oversized() bool {
	if v.Kind() != Number {
		return false
	}

	exponent := 0
	if at := strings.IndexAny(v.text, "eE"); at >= 0 {
		exponent, _ = strconv.Atoi(v.text[at+1:]) // Out of range gives the nearest int.
	}
	return len(v.text) > maxDigits || exponent > maxDigits || exponent < -maxDigits
}

// Equal reports whether two values mean the same: key order and the spelling of numbers do not count.
func Equal(a, b *Value) bool {
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}

	switch a.Kind() {
	case Absent:
		return true
	case Array:
		return slices.EqualFunc(a.items, b.items, Equal)
	case Object:
		// With a repeated key, as many members need not be as many keys.
		return !slices.ContainsFunc(a.members, func(m Member) bool { return !Equal(a.Get(m.Key), b.Get(m.Key)) }) &&
			!slices.ContainsFunc(b.members, func(m Member) bool { return a.Get(m.Key) == nil })
	case Number:
		if x, y := a.Rat(), b.Rat(); x != nil && y != nil {
			return x.Cmp(y) == 0
		}
	}

	return a.text == b.text
}

// Index returns the position of the first value equal to want, or -1.
func Index(values []*Value, want *Value) int {
	return slices.IndexFunc(values, func(v *Value) bool { return Equal(v, want) })
}
