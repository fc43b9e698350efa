package jsondoc

import (
	"iter"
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
		return equalArrays(a, b)
	case Object:
		return equalObjects(a, b)
	case Number:
		return equalNumbers(a, b)
	default:
		return a.text == b.text
	}
}

func equalArrays(a, b *Value) bool {
	if a.source == nil && b.source == nil {
		return slices.EqualFunc(a.items, b.items, Equal)
	}

	next, stop := iter.Pull2(b.EachItem)
	defer stop()

	for _, item := range a.EachItem {
		if _, other, _ := next(); !Equal(item, other) {
			return false
		}
	}
	return true
}

func equalObjects(a, b *Value) bool {
	distinct := 0
	for key, value := range a.EachDistinctMember {
		if !Equal(value, b.Get(key)) {
			return false
		}
		distinct++
	}
	if distinct == b.Len() {
		return true
	}

	// If a repeats a key, b can have a key that a lacks even though their lengths are equal.
	for key := range b.EachMember {
		if a.Rank(key) < 0 {
			return false
		}
	}
	return true
}

func equalNumbers(a, b *Value) bool {
	if a.text == b.text {
		return true
	}

	x := a.Rat()
	y := b.Rat()
	return x != nil && y != nil && x.Cmp(y) == 0
}

// Index returns the position of the first value equal to want, or -1.
func Index(values []*Value, want *Value) int {
	return slices.IndexFunc(values, func(v *Value) bool { return Equal(v, want) })
}
