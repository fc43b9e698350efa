package form

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxTextBoxBytes bounds the text put in a text box, since the box lays out all that it holds.
	maxTextBoxBytes = 64 << 10
	// maxAutoExpandDepth is the depth at which containers stop opening by themselves.
	maxAutoExpandDepth = 32
	// maxInitialItems bounds the blank items that a list is given to meet its minItems.
	maxInitialItems = 20
)

// clear removes the field's value, text and children.
func (f *Field) clear() {
	f.value = nil
	f.text = ""
	f.parseError = ""
	f.emptied = false
	f.open = false
	f.keepEmpty = false
	f.Children = nil
	f.stash = nil
	f.keyOrder = nil
	f.Chosen = -1
}

// reset makes the field blank. A required field takes its default, or expands.
func (f *Field) reset() {
	f.clear()
	if !f.Required {
		return
	}

	defaultValue := f.Default()
	switch {
	case f.tagValue() != nil:
		f.load(f.tagValue())
		f.Touched = false
	case defaultValue.Kind() > jsondoc.Null && f.Shape.Matches(defaultValue, f.form.deadline):
		f.load(defaultValue)
		f.Touched = false
	case f.Kind == Choice && len(f.Choices) == 1 && !f.Shape.Nullable():
		f.value = f.Choices[0].Value
	case f.Kind == MultiChoice:
		f.value = jsondoc.NewArray()
	case f.Kind.isContainer() && f.canAutoExpand():
		f.expand()
	}
}

// resetAndExpand is reset for a field that the user asked for. It opens even a recursive container.
func (f *Field) resetAndExpand() {
	f.reset()
	if f.Kind.isContainer() && !f.open && f.value == nil {
		f.expand()
	}
}

// canAutoExpand reports whether a container may open by itself. In a recursive schema it may not,
// and the user opens one level at a time.
func (f *Field) canAutoExpand() bool {
	for ancestor := f.parent; ancestor != nil; ancestor = ancestor.parent {
		if ancestor.Kind != Union && f.Shape.Recurs(ancestor.Shape) {
			return false
		}
	}
	return f.form.fieldsLeft > 0 && f.Depth() < maxAutoExpandDepth
}

// markOpen makes a container take its value from its children.
func (f *Field) markOpen(keepEmpty bool) {
	f.value = nil
	f.open = true
	f.keepEmpty = keepEmpty
}

// expand opens a container and gives it blank children.
func (f *Field) expand() {
	f.markOpen(f.Required)

	switch f.Kind {
	case Union:
		f.expandFirstVariant()
	case Object:
		f.syncMembers(nil, (*Field).reset)
	default:
		count := f.Shape.ItemCount()
		requiredItems := min(count.Min, maxInitialItems)
		tupleItems := min(f.Shape.TupleLen(), count.Max)
		for len(f.Children) < max(requiredItems, tupleItems) && f.form.fieldsLeft > 0 {
			f.appendItem().reset()
		}
	}
}

// load makes the field hold exactly this value.
func (f *Field) load(value *jsondoc.Value) {
	f.clear()
	f.value = value
	f.Touched = value != nil

	if f.Kind == MultiChoice && value.Kind() == jsondoc.Array && !f.fitsMultiChoice(value) {
		f.Kind = List
	}

	switch {
	case value == nil:
		if f.Required && f.Kind == Object && f.canAutoExpand() {
			f.open = true
			f.syncMembers(nil, func(child *Field) { child.load(nil) })
		}
	case f.Kind.hasTextBox():
		f.loadText(value)
	case value.Kind() == jsondoc.Null, f.VariableName() != "", value.Len() > f.form.fieldsLeft:
		// The value is kept whole, without children.
	case f.Kind == Union:
		f.setVariant(f.bestVariant(f.form.asSent(value))).load(value)
	case f.Kind == Object && value.Kind() == jsondoc.Object:
		f.loadMembers(value)
	case f.Kind == List && value.Kind() == jsondoc.Array:
		f.loadItems(value)
	}
}

func (f *Field) loadText(value *jsondoc.Value) {
	if f.Kind == RawJSON {
		f.text = value.Indented()
	} else if value.Kind() != jsondoc.Null {
		f.text = value.Text()
	}

	if f.Kind == Text && strings.ContainsAny(f.text, "\r\n") && !f.Shape.Secret() {
		f.Kind = LongText
	}
	if len(f.text) > maxTextBoxBytes {
		f.text = ""
	}
}

// fitsMultiChoice reports whether every item of a list is one of the choices, and none is repeated.
func (f *Field) fitsMultiChoice(list *jsondoc.Value) bool {
	items := list.Items()
	if len(items) > maxMultiChoices {
		return false
	}

	for i, item := range items {
		isChoice := slices.ContainsFunc(f.Choices, func(c schema.Choice) bool { return jsondoc.Equal(c.Value, item) })
		if !isChoice || jsondoc.Index(items, item) != i {
			return false
		}
	}

	return true
}

// reshape gives the field another shape, as when a condition starts to hold, and keeps its value.
func (f *Field) reshape(shape schema.Shape) {
	if f.Shape.Same(shape) {
		return
	}

	value := f.Value()
	oldKind := f.Kind
	f.setShape(shape)

	keepsKind := f.Kind == oldKind
	if keepsKind && !f.Kind.isContainer() {
		return
	}
	if keepsKind && f.Kind == Object {
		f.applyConditions()
		return
	}

	f.Revision++
	if value == nil {
		f.reset()
	} else {
		f.load(value)
	}
}
