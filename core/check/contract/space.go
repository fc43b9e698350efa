package contract

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// slot is a position in the input, such as a field or a list's item, with the choices that are tried there.
type slot struct {
	// index is its place in a row. A parent's is lower than its children's.
	index   int
	pointer string
	// key is a field's name, and is empty for an item.
	key   string
	depth int

	parent *slot
	// holders are the parent's choices that have this slot in them.
	holders []*choice

	choices []*choice
	// ordinary is the value that a person would most likely give.
	ordinary *choice
	// absent is nil unless the slot may be left out.
	absent *choice
	// otherText is plain text that is not the ordinary one. It is nil unless the slot takes free text.
	otherText *choice
	isSecret  bool
	// isEnum is set if the schema lists the slot's values, as it does for a boolean too.
	isEnum bool
	// isRepeat is set in and below a list's second item, whose choices are those of the first, and are not paired.
	isRepeat bool
}

// choiceKind says how likely an agent is to have a good reason, which its schema does not state, to turn a choice down.
type choiceKind int

const (
	// listed is a choice that the schema offers in so many words: an example, an enum's value, null or nothing.
	listed choiceKind = iota
	// extreme is a number or a size that is valid, but may be unrealistic.
	extreme
	// characters is text that differs from plain text only in what it is written with.
	characters
	// madeUp is a name, a code or a date that may stand for nothing that the agent knows.
	madeUp
)

// choice is one thing to put in a slot.
type choice struct {
	// id numbers the choices of a space. One that is made while shrinking has none.
	id   int
	slot *slot
	// value is nil if the slot is left out. For an object or a list, the children's choices replace parts of it.
	value *jsondoc.Value
	kind  choiceKind
	// remark says why the value is tried, as in "at the maximum of 9". It may be empty.
	remark string
	// isExtra is set for a choice that is tried once, and not with every choice of the other slots.
	isExtra bool
	// isFiller is set for an extra choice that is nothing special, such as one more number of a range. It goes where
	// a row has nothing else to try, or after all else.
	isFiller bool
	// inward is set for a choice at a stated limit. It is the value one step inside that limit.
	inward *jsondoc.Value

	children []*slot
	// fixed holds those of an object's members that have no slot.
	fixed []jsondoc.Member
	// isUnique is set for a list whose items must differ.
	isUnique bool

	// context is the smallest valid row with this choice.
	context row
}

// withValue returns a stand-in for the choice, with another text, number or list.
func (c *choice) withValue(value *jsondoc.Value) *choice {
	changed := *c
	changed.value = value
	changed.remark = ""
	changed.children = firstN(c.children, value.Len())

	return &changed
}

// length counts the characters of a text.
func (c *choice) length() int { return utf8.RuneCountInString(c.value.Str()) }

// describe words a choice, as in "nights = 9, at the maximum of 9". It never shows a secret.
func (c *choice) describe() string {
	const maxShownLength = 40

	field := describePointer(c.slot.pointer)
	length := c.length()

	var text string
	switch {
	case c.value == nil:
		text = field + " is left out"
	case c.value.Kind() == jsondoc.Object:
		text = field + " is given"
	case c.value.Kind() == jsondoc.Array:
		text = field + " has " + human.Count(c.value.Len(), "item")
	case length > maxShownLength && c.kind == extreme:
		text = field + " has " + human.Count(length, "character")
	case c.slot.isSecret:
		text = field + " = a password"
	default:
		text = field + " = " + human.Line(c.value.String(), maxShownLength)
	}

	return withRemark(text, c.remark)
}

func withRemark(text, remark string) string {
	if remark == "" {
		return text
	}

	return text + ", " + remark
}

// describePointer returns a pointer as a title shows it, such as "rooms/0/adults".
func describePointer(pointer string) string {
	path := strings.Join(jsondoc.SplitPointer(pointer), "/")
	return cmp.Or(human.Line(path, 80), "the input")
}

// encloses reports whether another slot is inside this one, at any depth.
func (s *slot) encloses(inner *slot) bool {
	for inner.depth > s.depth {
		if inner.parent == s {
			return true
		}
		inner = inner.parent
	}

	return false
}

// canMeet reports whether the structure of an input lets it have two choices at once. Its rules may still forbid that.
func canMeet(a, b *choice) bool {
	slotA := a.slot
	slotB := b.slot
	allowedA := []*choice{a}
	allowedB := []*choice{b}

	for slotA != slotB {
		if slotA.depth >= slotB.depth {
			allowedA = slotA.holders
			slotA = slotA.parent
		} else {
			allowedB = slotB.holders
			slotB = slotB.parent
		}
	}

	return slices.ContainsFunc(allowedA, func(c *choice) bool { return slices.Contains(allowedB, c) })
}

// row is one input, as a choice for every slot. The choice of a slot that is not in use has no effect.
type row []*choice

// uses reports whether a slot is part of the input.
func (r row) uses(s *slot) bool {
	for ; s.parent != nil; s = s.parent {
		if !slices.Contains(s.holders, r[s.parent.index]) {
			return false
		}
	}

	return true
}

// has reports whether a choice is part of the input.
func (r row) has(c *choice) bool { return r[c.slot.index] == c && r.uses(c.slot) }

// used returns the choices that are part of the input.
func (r row) used() []*choice {
	return slices.DeleteFunc(slices.Clone(r), func(c *choice) bool { return !r.uses(c.slot) })
}

// with returns a copy of the row with some choices, and with whatever must enclose them.
func (r row) with(choices ...*choice) row {
	changed := slices.Clone(r)
	for _, c := range choices {
		changed[c.slot.index] = c
		for s := c.slot; s.parent != nil; s = s.parent {
			if !slices.Contains(s.holders, changed[s.parent.index]) {
				changed[s.parent.index] = s.holders[0]
			}
		}
	}

	return changed
}

// replacing returns a copy of the row with a choice in its slot, whether or not that is in use.
func (r row) replacing(c *choice) row {
	changed := slices.Clone(r)
	changed[c.slot.index] = c

	return changed
}

// changesFrom returns the choices in use that another row does not have in their slots.
func (r row) changesFrom(other row) []*choice {
	return slices.DeleteFunc(r.used(), func(c *choice) bool { return other[c.slot.index] == c })
}

// input returns the value that the row stands for.
func (r row) input() *jsondoc.Value { return r.valueOf(r[0]) }

func (r row) valueOf(c *choice) *jsondoc.Value {
	if len(c.children) == 0 {
		return c.value
	}
	if c.value.Kind() == jsondoc.Array {
		return r.listOf(c)
	}

	members := make([]jsondoc.Member, 0, len(c.children)+len(c.fixed))
	for _, child := range c.children {
		members = append(members, jsondoc.Pair(child.key, r.valueOf(r[child.index])))
	}

	return jsondoc.NewObject(append(members, c.fixed...)...)
}

func (r row) listOf(c *choice) *jsondoc.Value {
	items := slices.Clone(c.value.Items())
	for i, child := range c.children {
		item := r.valueOf(r[child.index])
		if c.isUnique {
			if twin := jsondoc.Index(items, item); twin >= 0 {
				items[twin] = items[i]
			}
		}
		items[i] = item
	}

	return jsondoc.NewArray(items...)
}

// firstN returns at most n items from the start of a slice.
func firstN[T any](items []T, n int) []T {
	return items[:min(len(items), n)]
}
