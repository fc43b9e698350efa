package contract

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxItems is the largest limit on a list that is tried.
	maxItems = 1000
	// longListItems is how many items a full list has if the schema sets no limit.
	longListItems = 12
	// maxUniqueItemAttempts is how many random items are tried to find one that a list does not have yet.
	maxUniqueItemAttempts = 40
)

const limitTooLargeReason = "The limit is too large to send"

func (b *builder) addLists(at position, ordinary *jsondoc.Value) {
	allowed := at.shape.ItemCount()
	known := len(at.slot.choices)

	longest := allowed.Max
	if longest > maxItems {
		longest = max(longListItems, allowed.Min)
	}
	items := b.extend(at.shape, at.name(), ordinary.Items(), longest)

	listOf := func(length int) *jsondoc.Value { return jsondoc.NewArray(firstN(items, length)...) }
	sized := choice{kind: extreme, isUnique: at.shape.Unique()}

	b.offer(at, choice{isUnique: sized.isUnique}, ordinary)
	b.offer(at, sized, listOf(allowed.Min))

	full := sized
	if len(items) == allowed.Max && allowed.Max > 1 {
		full.remark = "the maximum"
		full.inward = listOf(allowed.Max - 1)
	}
	b.offer(at, full, listOf(len(items)))

	if allowed.Max > maxItems && allowed.Max < schema.Unbounded {
		b.omit(describePointer(at.slot.pointer)+" has "+human.Count(allowed.Max, "item"), limitTooLargeReason)
	}

	sized.isExtra = true
	for length := 1; length <= 3; length++ {
		b.offer(at, sized, listOf(length))
	}

	lists := slices.Clone(at.slot.choices[known:])
	b.expandLater(at, func() { b.addItems(at, lists, items) })

	if len(items) > 1 && !sized.isUnique {
		b.offer(at, choice{kind: madeUp, remark: "both the same", isExtra: true}, jsondoc.NewArray(items[0], items[0]))
	}
}

// addItems makes a slot for each item of a tuple and for the first item after those. The lists share them.
// The next item gets one too, since an agent may treat the first in a way of its own.
func (b *builder) addItems(at position, lists []*choice, items []*jsondoc.Value) {
	second := at.shape.TupleLen() + 1
	for i, item := range firstN(items, second) {
		if !b.addItem(at, lists, i, item) {
			return
		}
	}

	// In a set of listed values, each takes the place of its twin, and so is in later places already.
	isSet := at.shape.Unique() && len(at.shape.Item(second).Choices()) > 0
	if len(items) > second && !isSet && !at.slot.isRepeat {
		slices.SortStableFunc(lists, func(a, b *choice) int { return a.value.Len() - b.value.Len() })
		b.repeats = append(b.repeats, func() { b.addItem(at, lists, second, items[second]) })
	}
}

// addItem makes the slot at one index of those lists that are long enough, and reports whether it could.
func (b *builder) addItem(at position, lists []*choice, index int, item *jsondoc.Value) bool {
	holders := slices.DeleteFunc(slices.Clone(lists), func(c *choice) bool { return c.value.Len() <= index })
	if len(holders) == 0 {
		return false
	}

	pointer := jsondoc.Item(at.slot.pointer, index)
	if !b.hasRoom() {
		b.omit(describePointer(pointer), tooLargeReason)
		return false
	}

	s := b.newSlot(holders[0], "", pointer)
	s.holders = holders
	s.isRepeat = s.isRepeat || index > at.shape.TupleLen()
	for _, list := range holders[1:] {
		list.children = append(list.children, s)
	}

	b.fill(at.inner(s, at.shape.Item(index)), item)
	return true
}

// extend adds items to a list until it has a length, or no more can be found.
func (m *model) extend(list schema.Shape, name string, items []*jsondoc.Value, length int) []*jsondoc.Value {
	items = slices.Clone(items)
	for size := 0; len(items) < length && size < maxInputBytes; {
		item := m.nextItem(list, name, items)
		if item == nil {
			break
		}

		items = append(items, item)
		size += len(item.String())
	}

	return items
}

// nextItem returns an item to append to a list, or nil if it finds none.
func (m *model) nextItem(list schema.Shape, name string, items []*jsondoc.Value) *jsondoc.Value {
	shape := list.Item(len(items))
	isNew := func(item *jsondoc.Value) bool { return jsondoc.Index(items, item) < 0 }

	listed := shape.Choices()
	for _, each := range listed {
		if isNew(each.Value) {
			return each.Value
		}
	}

	item := m.plausible(shape, name)
	if text := item.Str(); strings.HasPrefix(text, "Sample ") && !isNew(item) { // It is not an example of the schema's.
		if numbered := jsondoc.NewString(text + " " + strconv.Itoa(len(items)+1)); m.matches(shape, numbered) {
			item = numbered
		}
	}

	for attempt := 0; item != nil && list.Unique() && !isNew(item); attempt++ {
		if attempt == maxUniqueItemAttempts || len(listed) > 0 {
			return nil
		}
		item = m.random(shape, name)
	}

	return item
}
