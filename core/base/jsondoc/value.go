// Package jsondoc holds JSON exactly as it was written: key order, digits and escapes survive.
package jsondoc

import (
	"cmp"
	"slices"
	"strconv"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. Absent is the kind of a nil value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

var kindNames = [...]string{
	Absent: "nothing",
	Null:   "null",
	Bool:   "boolean",
	Number: "number",
	String: "string",
	Array:  "array",
	Object: "object",
}

func (k Kind) String() string { return kindNames[k] }

// Value is an immutable JSON value, safe for concurrent use. Nil means absent, and every method accepts it.
type Value struct {
	kind    Kind
	isLarge bool
	text    string // A scalar's content.
	quoted  string // A parsed string's source text.
	items   []*Value
	members []Member
	index   map[string]int // Only for objects too large to search linearly.
	source  *source        // Only for a large array or object, which has no items, members or index.
}

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value *Value
}

// minIndexedMembers is the size from which an object gets an index.
const minIndexedMembers = 24

// NewNull returns null.
func NewNull() *Value { return &Value{kind: Null, text: "null"} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewNumber returns a number with exactly these digits, which must be valid JSON.
func NewNumber(digits string) *Value { return &Value{kind: Number, text: digits} }

// NewInt returns a whole number.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewString returns a string.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

func newParsedString(quoted string) *Value {
	return &Value{kind: String, text: unquote(quoted), quoted: quoted}
}

// NewArray returns an array of the items.
func NewArray(items ...*Value) *Value {
	return &Value{kind: Array, items: items, isLarge: slices.ContainsFunc(items, (*Value).IsLarge)}
}

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = NewString(text)
	}
	return NewArray(items...)
}

// NewObject returns an object of the members that are not absent. It takes ownership of the slice.
func NewObject(members ...Member) *Value {
	present := slices.DeleteFunc(members, func(m Member) bool { return m.Value == nil })

	v := &Value{kind: Object, members: present}
	v.isLarge = slices.ContainsFunc(present, func(m Member) bool { return m.Value.isLarge })

	if len(v.members) >= minIndexedMembers {
		v.index = make(map[string]int, len(v.members))
		for i, m := range v.members {
			v.index[m.Key] = i
		}
	}
	return v
}

// Pair makes a Member.
func Pair(key string, value *Value) Member { return Member{Key: key, Value: value} }

// Kind returns the value's JSON type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// Str returns a string's content, and "" for anything else.
func (v *Value) Str() string {
	if v.Kind() != String {
		return ""
	}
	return v.text
}

// Text returns a string's content, and the compact JSON of anything else.
func (v *Value) Text() string {
	if v.Kind() == String {
		return v.text
	}
	return v.String()
}

// IsTrue reports whether the value is the boolean true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// IsFalse reports whether the value is the boolean false.
func (v *Value) IsFalse() bool { return v.Kind() == Bool && v.text == "false" }

// Items returns an array's items, which the caller must not change. For data of any size, use EachItem.
func (v *Value) Items() []*Value {
	if v.Kind() != Array {
		return nil
	}
	if v.source != nil {
		return v.source.expand().items
	}
	return v.items
}

// Members returns an object's members in order, which the caller must not change. For data of any size,
// use EachMember.
func (v *Value) Members() []Member {
	if v.Kind() != Object {
		return nil
	}
	if v.source != nil {
		return v.source.expand().members
	}
	return v.members
}

// Len counts an array's items or an object's members.
func (v *Value) Len() int {
	switch {
	case v == nil:
		return 0
	case v.source != nil:
		return v.source.length
	default:
		return len(v.items) + len(v.members)
	}
}

// Item returns an array's item, or nil.
func (v *Value) Item(index int) *Value {
	switch {
	case v.Kind() != Array || index < 0 || index >= v.Len():
		return nil
	case v.source != nil:
		return v.source.child(v.source.findItem(index))
	default:
		return v.items[index]
	}
}

// Get returns a member's value. If the key is repeated, the last one counts, as in most parsers.
func (v *Value) Get(key string) *Value {
	rank := v.Rank(key)
	switch {
	case rank < 0:
		return nil
	case v.source != nil:
		return v.source.child(v.source.placeAt(rank))
	default:
		return v.members[rank].Value
	}
}

// Rank returns a number that is greater for a later member of an object, or -1 if no member has the key.
func (v *Value) Rank(key string) int {
	switch {
	case v.Kind() != Object:
		return -1
	case v.source != nil:
		if start, found := v.source.findMember(key); found {
			return start
		}
	case v.index != nil:
		if i, found := v.index[key]; found {
			return i
		}
	default:
		for i, m := range slices.Backward(v.members) {
			if m.Key == key {
				return i
			}
		}
	}

	return -1
}

// With returns a copy of an object with one member replaced, or added at the end. A nil value removes it.
func (v *Value) With(key string, value *Value) *Value {
	if v.Kind() == Object && v.source != nil {
		return cmp.Or(v.source.with(key, value), v)
	}

	members := slices.Clone(v.Members())
	if i := v.Rank(key); i >= 0 {
		members[i].Value = value
	} else {
		members = append(members, Pair(key, value))
	}
	return NewObject(members...)
}

// Count returns the number of values in the tree.
func (v *Value) Count() int {
	if v != nil && v.source != nil {
		return v.source.count
	}

	n := 1
	for _, item := range v.Items() {
		n += item.Count()
	}
	for _, m := range v.Members() {
		n += m.Value.Count()
	}
	return n
}

// Keys returns an object's keys in order.
func (v *Value) Keys() []string {
	keys := make([]string, len(v.Members()))
	for i, m := range v.Members() {
		keys[i] = m.Key
	}
	return keys
}
