package form

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

const needsValue = "Enter a value, or remove it"

func (f *Field) appendItem() *Field {
	index := len(f.Children)

	// An item that the user added needs a value. A position of a tuple needs one only to meet minItems.
	required := true
	if index < f.Shape.TupleLen() {
		required = f.Required && index < f.Shape.ItemCount().Min
	}

	item := f.form.newField(f, "", f.Shape.Item(index), required)
	f.Children = append(f.Children, item)
	return item
}

func (f *Field) loadItems(list *jsondoc.Value) {
	f.markOpen(f.Required || list.Len() == 0)
	for _, item := range list.Items() {
		f.appendItem().load(item)
	}
}

// reshapeTupleItems gives each item of a tuple the shape of its current position.
func (f *Field) reshapeTupleItems() {
	if f.Kind != List || f.Shape.TupleLen() == 0 {
		return
	}

	for i, item := range f.Children {
		item.reshape(f.Shape.Item(i))
	}
}

// CanAddItem reports whether a List has room for another item.
func (f *Field) CanAddItem() bool {
	return f.Kind == List && len(f.Children) < f.Shape.ItemCount().Max
}

// AddItem adds a blank item at the end of a List.
func (f *Field) AddItem() {
	f.edit(func() {
		if !f.open {
			f.expand()
			if len(f.Children) > 0 {
				return
			}
		}

		f.appendItem().resetAndExpand()
	})
}

// IsMovable reports whether a list's item can be moved or removed. The positions of a tuple cannot.
func (f *Field) IsMovable() bool {
	return slices.Index(f.parent.Children, f) >= f.parent.Shape.TupleLen()
}

// Move swaps an item with the one before it (-1) or after it (1).
func (f *Field) Move(direction int) {
	items := f.parent.Children
	from := slices.Index(items, f)
	to := from + direction
	if to < f.parent.Shape.TupleLen() || to >= len(items) {
		return
	}

	f.parent.edit(func() {
		items[from], items[to] = items[to], items[from]
	})
}

func (f *Field) readItems(pointer string, s *Snapshot) *jsondoc.Value {
	var items []*jsondoc.Value
	var blanks []*Field // The blank positions of a tuple since the last value.
	for i, child := range f.Children {
		index := len(items) + len(blanks)
		value := child.read(jsondoc.Item(pointer, index), s)
		if value == nil {
			if child.Required {
				s.addProblem(child, needsValue)
			}
			if i < f.Shape.TupleLen() {
				blanks = append(blanks, child)
			}
			continue
		}

		for _, blank := range blanks { // Null keeps the later values at their positions.
			items = append(items, jsondoc.NewNull())
			s.addProblem(blank, "Needed, because a later position is filled in")
		}

		items = append(items, value)
		blanks = nil
	}

	return jsondoc.NewArray(items...)
}
