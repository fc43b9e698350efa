package jsondoc

import (
	"cmp"
	"slices"
	"strconv"
)

// EachItem yields an array's items with their indexes.
func (v *Value) EachItem(yield func(index int, item *Value) bool) {
	if v.Kind() != Array {
		return
	}
	if v.source == nil {
		slices.All(v.items)(yield)
		return
	}

	for i, p := range v.source.places {
		if !yield(i, v.source.child(p)) {
			return
		}
	}
}

// EachMember yields an object's members in order.
func (v *Value) EachMember(yield func(key string, value *Value) bool) { v.eachMember(false, yield) }

// EachDistinctMember is like EachMember, but of a repeated key it yields only the member that Get returns.
func (v *Value) EachDistinctMember(yield func(key string, value *Value) bool) {
	v.eachMember(true, yield)
}

func (v *Value) eachMember(distinct bool, yield func(key string, value *Value) bool) {
	if v.Kind() != Object {
		return
	}

	for i, m := range v.members {
		isOverridden := distinct && v.Rank(m.Key) != i
		if !isOverridden && !yield(m.Key, m.Value) {
			return
		}
	}
	if v.source == nil {
		return
	}

	for _, p := range v.source.places {
		key := v.source.keyAt(p.start)
		isOverridden := distinct && v.Rank(key) != p.start
		if !isOverridden && !yield(key, v.source.child(p)) {
			return
		}
	}
}

// Children yields an object's members or an array's items. An item's key is its index.
func (v *Value) Children(yield func(key string, child *Value) bool) {
	v.EachMember(yield)
	for i, item := range v.EachItem {
		if !yield(strconv.Itoa(i), item) {
			return
		}
	}
}

// MapChildren returns an array or object with each child replaced. A nil replacement drops it. An item's key is
// its index. If nothing changes, or the value has no children, it is returned as it is.
func (v *Value) MapChildren(replace func(key string, child *Value) *Value) *Value {
	switch {
	case v.Len() == 0:
		return v
	case v.source != nil:
		return cmp.Or(v.mapSource(replace), v)
	case v.kind == Array:
		items := make([]*Value, 0, len(v.items))
		for i, item := range v.items {
			item = replace(strconv.Itoa(i), item)
			if item != nil {
				items = append(items, item)
			}
		}

		if slices.Equal(items, v.items) {
			return v
		}
		return NewArray(items...)
	default:
		members := make([]Member, len(v.members))
		for i, m := range v.members {
			members[i] = Pair(m.Key, replace(m.Key, m.Value))
		}

		if slices.Equal(members, v.members) {
			return v
		}
		return NewObject(members...)
	}
}

func (v *Value) mapSource(replace func(key string, child *Value) *Value) *Value {
	return v.source.rewrite(func(index int, p place, child *Value) *Value {
		if v.kind == Array {
			return replace(strconv.Itoa(index), child)
		}
		return replace(v.source.keyAt(p.start), child)
	})
}
