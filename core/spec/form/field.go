package form

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Field is the state of the editor for one position in the value.
type Field struct {
	Kind Kind
	// Name is the key in the enclosing object, or "" for the root and for a list's items.
	Name     string
	Shape    schema.Shape
	Required bool
	// Extra marks a member that the schema does not name. The user can edit its name.
	Extra bool
	// Touched is set once the user has edited the field or loaded a value into it.
	Touched bool
	// Revision changes when the field needs a new editor.
	Revision int
	// Choices are those of a Choice or MultiChoice.
	Choices []schema.Choice
	// Children are an Object's members, a List's items, or the chosen alternative of a Union.
	Children []*Field
	// Variants are a Union's alternatives.
	Variants []schema.Variant
	// Chosen is the index of the variant in use, or -1.
	Chosen int

	form   *Form
	parent *Field
	// value is a leaf's value. In a container it is a value that the children cannot show, such as null.
	value *jsondoc.Value
	text  string
	// parseError says why the text could not be parsed.
	parseError string
	// emptied is set if the user typed in the field and then deleted the text.
	emptied bool
	open    bool
	// keepEmpty makes an empty container {} or [], where it would otherwise be left out.
	keepEmpty bool
	// hasName tells an extra member whose name is "" from one that has no name yet.
	hasName bool
	// keyOrder is the order of a loaded object's keys, if it differs from the schema's.
	keyOrder map[string]int
	// stash keeps the children that a condition, or the choice of another alternative, has hidden,
	// so that their values return with them. It is keyed by name, or in a Union by index.
	stash map[string]*Field
}

// Label returns the field's title, or else its name in words.
func (f *Field) Label() string {
	// A title that repeats the name is ignored: generators such as Pydantic turn "checkIn" into "Checkin".
	if title := f.Shape.OwnTitle(); title != "" && !strings.EqualFold(title, f.Name) {
		return title
	}
	return human.Label(f.Name)
}

// Depth counts the field's ancestors.
func (f *Field) Depth() int {
	depth := 0
	for ancestor := f.parent; ancestor != nil; ancestor = ancestor.parent {
		depth++
	}
	return depth
}

// Description returns the field's description.
func (f *Field) Description() string { return f.Shape.Annotation("description").Str() }

// Default returns what the agent assumes if the field is left out, or nil.
func (f *Field) Default() *jsondoc.Value {
	return f.Shape.WithTags(f.Shape.Annotation("default"), time.Now().Add(matchTimeout))
}

// ShownChildren returns the children that need an editor. A union's tag does not, since choosing the variant sets it.
// Nor does a read-only member, unless it was given a value.
func (f *Field) ShownChildren() []*Field {
	if f.Kind != Object {
		return f.Children
	}

	return slices.DeleteFunc(slices.Clone(f.Children), func(child *Field) bool {
		return child.tagValue() != nil || child.Shape.ReadOnly() && !child.Required && !child.Touched
	})
}

// Text returns the content of the field's text box.
func (f *Field) Text() string { return f.text }

// Value returns the field's value, or nil if it is left out.
func (f *Field) Value() *jsondoc.Value { return f.read("", nil) }

// IsNull reports whether the field is set to null.
func (f *Field) IsNull() bool { return f.value.Kind() == jsondoc.Null }

// IsOpen reports whether a container shows its children.
func (f *Field) IsOpen() bool { return f.open }

// SendsEmpty reports whether a container with nothing in it is sent, rather than left out.
func (f *Field) SendsEmpty() bool { return f.open && f.keepEmpty }

// UneditableValue returns a value that the field keeps but cannot edit, because it has another type or is too
// large. It returns nil if there is none.
func (f *Field) UneditableValue() *jsondoc.Value {
	switch {
	case f.IsNull(), f.VariableName() != "":
		return nil
	case f.Kind.isContainer(), f.Kind == MultiChoice && f.value.Kind() != jsondoc.Array:
		return f.value
	default:
		return nil
	}
}

// NormalizedText returns the text that is sent if it differs from what was typed, or else "".
func (f *Field) NormalizedText() string {
	if f.Kind != Text && f.Kind != Number {
		return ""
	}
	if f.value == nil || f.IsNull() {
		return ""
	}

	sent := f.value.Text()
	if sent == f.text || sent == strings.TrimSpace(f.text) {
		return ""
	}
	return sent
}

// IsTooLong reports whether the field holds more text than its box can show. Typing replaces it.
func (f *Field) IsTooLong() bool {
	return f.Kind.hasTextBox() && f.text == "" && len(f.value.Text()) > len("null")
}
