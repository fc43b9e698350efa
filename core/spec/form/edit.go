package form

import (
	"encoding/base64"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// edit runs one action of the user, then lets the conditions around the field take effect.
func (f *Field) edit(change func()) {
	f.form.begin()
	change()
	for field := f; field != nil; field = field.parent {
		field.Touched = true
		if field.Kind == Object && field.Shape.Conditional() {
			field.resync()
		}
	}
}

// SetText takes what the user has typed so far, and never rewrites it. Text that is not understood
// is held as a string, so that nothing is lost and a tester can send it anyway.
func (f *Field) SetText(text string) {
	f.edit(func() {
		f.text, f.misread, f.cleared = text, "", text == ""
		var err error
		f.held, err = f.parse(text)
		if err != nil {
			f.held = jsondoc.NewString(text)
			f.misread = err.Error()
		}
	})
}

// Set gives the field a value, or leaves it out if the value is nil.
func (f *Field) Set(value *jsondoc.Value) {
	f.edit(func() {
		was := f.Kind
		f.load(value)
		if f.Kind != was {
			f.Revision++
		}
	})
}

// SetFile makes a File field hold these bytes.
func (f *Field) SetFile(data []byte) {
	f.Set(jsondoc.NewString(base64.StdEncoding.EncodeToString(data)))
}

// Empty returns the field's empty value, which differs from leaving it out, or nil if it has none.
func (f *Field) Empty() *jsondoc.Value {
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
		items := slices.Clone(f.held.Items())
		if i := jsondoc.Index(items, choice.Value); i >= 0 {
			items = slices.Delete(items, i, i+1)
		} else {
			items = append(items, choice.Value)
		}

		f.held = jsondoc.NewArray(items...)
		if len(items) == 0 && !f.Required {
			f.held = nil
		}
	})
}

// Open shows a container's children, blank, in place of whatever it held.
func (f *Field) Open() {
	f.edit(func() {
		f.clear()
		if f.Kind.container() {
			f.unfold()
		}
	})
}

// Remove takes an item out of its list, or an extra member out of its object.
func (f *Field) Remove() {
	f.parent.edit(func() {
		f.parent.Children = slices.DeleteFunc(f.parent.Children, func(child *Field) bool { return child == f })
		f.parent.keepEmpty = f.parent.Required
		f.parent.renumber()
	})
}
