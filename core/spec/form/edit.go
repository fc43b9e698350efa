package form

import (
	"encoding/base64"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// edit runs one action of the user, and then applies the conditions of the objects around the field.
func (f *Field) edit(change func()) {
	f.form.resetBudget()
	change()

	for field := f; field != nil; field = field.parent {
		field.Touched = true
		if field.Kind == Object && field.Shape.Conditional() {
			field.applyConditions()
		}
	}
}

// SetText takes what the user has typed so far, and never rewrites it. Text that cannot be parsed
// becomes a string value, so that nothing is lost and a tester can send it anyway.
func (f *Field) SetText(text string) {
	f.edit(func() {
		f.text = text
		f.emptied = text == ""

		value, err := f.parse(text)
		if err != nil {
			f.value = jsondoc.NewString(text)
			f.parseError = err.Error()
			return
		}

		f.value = value
		f.parseError = ""
	})
}

// Set gives the field a value, or leaves it out if the value is nil.
func (f *Field) Set(value *jsondoc.Value) {
	f.edit(func() {
		oldKind := f.Kind
		f.load(value)
		if f.Kind != oldKind {
			f.Revision++
		}
	})
}

// SetFile makes a File field hold these bytes.
func (f *Field) SetFile(data []byte) {
	f.Set(jsondoc.NewString(base64.StdEncoding.EncodeToString(data)))
}

// EmptyValue returns the field's empty value, such as "" or [], or nil if its kind has none. Sending that
// differs from leaving the field out.
func (f *Field) EmptyValue() *jsondoc.Value {
	switch f.Kind {
	case Text, LongText:
		return jsondoc.NewString("")
	case List, MultiChoice:
		return jsondoc.NewArray()
	case Object:
		return jsondoc.NewObject()
	default:
		return nil
	}
}

// Toggle adds a choice to a MultiChoice or takes it out.
func (f *Field) Toggle(choice schema.Choice) {
	f.edit(func() {
		items := slices.Clone(f.value.Items())
		if i := jsondoc.Index(items, choice.Value); i >= 0 {
			items = slices.Delete(items, i, i+1)
		} else {
			items = append(items, choice.Value)
		}

		if len(items) == 0 && !f.Required {
			f.value = nil
		} else {
			f.value = jsondoc.NewArray(items...)
		}
	})
}

// Open replaces whatever a container held with blank children.
func (f *Field) Open() {
	f.edit(func() {
		f.clear()
		if f.Kind.isContainer() {
			f.expand()
		}
	})
}

// Remove takes an item out of its list, or an extra member out of its object.
func (f *Field) Remove() {
	parent := f.parent
	parent.edit(func() {
		parent.Children = slices.DeleteFunc(parent.Children, func(child *Field) bool { return child == f })
		parent.keepEmpty = parent.Required
		parent.reshapeTupleItems()
	})
}
