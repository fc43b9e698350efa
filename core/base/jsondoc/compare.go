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
	if v.Kind() != Number || v.IsOversized() {
		return nil
	}

	rat, _ := new(big.Rat).SetString(v.text)
	return rat
}

// IsOversized reports whether v is a number that would have over a thousand digits if written out.
func (v *Value) IsOversized() bool {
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
		return equalObjects(a, b)
	case Number:
		return equalNumbers(a, b)
	default:
		return a.text == b.text
	}
}

func equalObjects(a, b *Value) bool {
	for _, m := range a.members {
		if !Equal(a.Get(m.Key), b.Get(m.Key)) {
			return false
		}
	}

	// If a repeats a key, b can have a key that a lacks even though their lengths are equal.
	for _, m := range b.members {
		if a.Get(m.Key) == nil {
			return false
		}
	}
	return true
}

func equalNumbers(a, b *Value) bool {
	x := a.Rat()
	y := b.Rat()
	if x == nil || y == nil {
		return a.text == b.text
	}
	return x.Cmp(y) == 0
}

// Index returns the position of the first value equal to want, or -1.
func Index(values []*Value, want *Value) int {
	return slices.IndexFunc(values, func(v *Value) bool { return Equal(v, want) })
}
