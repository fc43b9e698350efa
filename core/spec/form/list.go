package form

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

const needsValue = "Enter a value, or remove it"

func (f *Field) appendItem() *Field {
	index := len(f.Children)
	// A position of a tuple may be left blank; an item that the user added may not.
	required := index >= f.Shape.TupleLen() || index < f.Shape.ItemCount().Min && f.Required
	item := f.form.newField(f, "", f.Shape.Item(index), required)
	f.Children = append(f.Children, item)
	return item
}

// renumber gives each item the rules of its new position.
func (f *Field) renumber() {
	if f.Kind == List && f.Shape.TupleLen() > 0 {
		for i, item := range f.Children {
			item.reshape(f.Shape.Item(i))
		}
	}
}

// CanAddItem reports whether a List has room for another item.
func (f *Field) CanAddItem() bool { return f.Kind == List && len(f.Children) < f.Shape.ItemCount().Max }

// AddItem adds a blank item at the end of a List.
func (f *Field) AddItem() {
	f.edit(func() {
		if !f.open {
			f.unfold()
			if len(f.Children) > 0 {
				return
			}
		}

		item := f.appendItem()
		item.start()
		if item.Kind.container() && !item.open && item.held == nil {
			item.unfold() // The user asked for this level of a recursive schema.
		}
	})
}

// Movable reports whether a list's item can be moved or removed, as the positions of a tuple cannot.
func (f *Field) Movable() bool {
	return slices.Index(f.parent.Children, f) >= f.parent.Shape.TupleLen()
}

// Move swaps an item with the one before it (-1) or after it (1).
func (f *Field) Move(direction int) {
	items := f.parent.Children
	from := slices.Index(items, f)
	if to := from + direction; to >= f.parent.Shape.TupleLen() && to < len(items) {
		f.parent.edit(func() { items[from], items[to] = items[to], items[from] })
	}
}

func (f *Field) readItems(at string, s *Snapshot) *jsondoc.Value {
	var items []*jsondoc.Value
	var blank []*Field
	for i, child := range f.Children {
		value := child.read(jsondoc.Item(at, len(items)+len(blank)), s)
		if value == nil {
			if child.Required {
				s.note(child, needsValue)
			}
			if i < f.Shape.TupleLen() {
				blank = append(blank, child)
			}

			continue
		}

		for _, gap := range blank { // Null keeps the later values in their places.
			items = append(items, jsondoc.NewNull())
			s.note(gap, "Needed, because a later position is filled in")
		}

		items = append(items, value)
		blank = nil
	}

	return jsondoc.NewArray(items...)
}
