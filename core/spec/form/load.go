package form

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// maxTyped is the longest text put in a text box, which lays out all that it holds.
const maxTyped = 64 << 10

func (f *Field) clear() {
	f.held = nil
	f.text = ""
	f.misread = ""
	f.cleared = false
	f.open = false
	f.keepEmpty = false
	f.Children = nil
	f.dormant = nil
	f.order = nil
	f.Chosen = -1
}

// start makes the field blank. One that is required takes its default, or unfolds.
func (f *Field) start() {
	f.clear()
	switch fallback := f.Default(); {
	case !f.Required:
	case fallback.Kind() > jsondoc.Null && f.Shape.Matches(fallback, f.form.deadline):
		f.load(fallback)
		f.Touched = false
	case f.Kind == Choice && len(f.Choices) == 1 && !f.Shape.Nullable():
		f.held = f.Choices[0].Value
	case f.Kind == MultiChoice:
		f.held = jsondoc.NewArray()
	case f.Kind.container() && f.mayUnfold():
		f.unfold()
	}
}

// mayUnfold stops at recursion, where the user opens one level at a time.
func (f *Field) mayUnfold() bool {
	for outer := f.parent; outer != nil; outer = outer.parent {
		if outer.Kind != Union && f.Shape.Recurs(outer.Shape) {
			return false
		}
	}
	return f.form.budget > 0 && f.Depth() < 32
}

// unfold gives a container blank children.
func (f *Field) unfold() {
	f.held = nil
	f.open = true
	f.keepEmpty = f.Required

	switch f.Kind {
	case Union:
		f.choose(0).start()
	case Object:
		f.syncMembers(nil, (*Field).start)
	default:
		count := f.Shape.ItemCount()
		for len(f.Children) < max(min(count.Min, 20), min(f.Shape.TupleLen(), count.Max)) && f.form.budget > 0 {
			f.appendItem().start()
		}
	}
}

// load makes the field hold exactly this value.
func (f *Field) load(value *jsondoc.Value) {
	f.clear()
	f.held = value
	f.Touched = value != nil
	if f.Kind == MultiChoice && value.Kind() == jsondoc.Array && !f.fitsChips(value) {
		f.Kind = List
	}

	switch {
	case value == nil:
		if f.Required && f.Kind == Object && f.mayUnfold() {
			f.open = true
			f.syncMembers(nil, func(child *Field) { child.load(nil) })
		}
	case f.Kind.typed():
		f.loadText(value)
	case value.Kind() == jsondoc.Null, f.form.budget < value.Len():
	case f.Kind == Union:
		f.held = nil
		f.choose(f.bestVariant(value)).load(value)
	case f.Kind == Object && value.Kind() == jsondoc.Object:
		f.loadMembers(value)
	case f.Kind == List && value.Kind() == jsondoc.Array:
		f.held, f.open, f.keepEmpty = nil, true, f.Required || value.Len() == 0
		for _, item := range value.Items() {
			f.appendItem().load(item)
		}
	}
}

func (f *Field) loadText(value *jsondoc.Value) {
	if f.Kind == Free {
		f.text = value.Indented()
	} else if value.Kind() != jsondoc.Null {
		f.text = value.Text()
	}

	if f.Kind == Text && strings.ContainsAny(f.text, "\r\n") && !f.Shape.Secret() {
		f.Kind = LongText
	}
	if len(f.text) > maxTyped {
		f.text = ""
	}
}

// TooLong reports whether the field holds more text than its box can show. Typing replaces it.
func (f *Field) TooLong() bool {
	return f.Kind.typed() && f.text == "" && len(f.held.Text()) > len("null")
}

func (f *Field) fitsChips(list *jsondoc.Value) bool {
	for i, item := range list.Items() {
		if i >= maxChips || jsondoc.Index(list.Items(), item) != i ||
			!slices.ContainsFunc(f.Choices, func(c schema.Choice) bool { return jsondoc.Equal(c.Value, item) }) {
			return false
		}
	}
	return true
}

// reshape gives the field other rules, as when a condition starts to hold, and keeps its value.
func (f *Field) reshape(shape schema.Shape) {
	if f.Shape.Same(shape) {
		return
	}

	value := f.Value()
	was := f.Kind
	f.setShape(shape)

	switch {
	case f.Kind == was && !was.container():
	case f.Kind == was && was == Object:
		f.resync()
	default:
		f.Revision++
		if value == nil {
			f.start()
		} else {
			f.load(value)
		}
	}
}
