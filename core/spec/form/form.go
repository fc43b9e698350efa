// Package form holds a schema as a tree of fields with a value. It knows nothing of widgets.
//
// Loading a value and reading it back loses nothing, whether or not the value fits the schema.
// A Form must be used from one goroutine, but a Snapshot may be checked on another.
package form

import (
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/schema"
)

const (
	// maxFields bounds the fields that one action creates, so that no schema or value can stall the window.
	maxFields = 5000
	// matchTimeout bounds the time that one action spends on validating conditions and alternatives.
	matchTimeout = 150 * time.Millisecond
)

// Form is the state of one form.
type Form struct {
	Root   *Field
	Schema *schema.Schema

	// variables is nil if {{name}} is plain text.
	variables *variable.Set

	// fieldsLeft and deadline are the budget of the current action.
	fieldsLeft int
	deadline   time.Time
}

// New returns a blank form for an input, in which only required fields hold their defaults.
func New(s *schema.Schema) *Form {
	f := &Form{Schema: s.ForInput()}
	f.Reset()
	return f
}

// Reset makes the form blank again.
func (f *Form) Reset() {
	f.newRoot()
	f.Root.reset()
}

// Load replaces the form's value. Unparsed is the text that could not be parsed, from a Snapshot.
func (f *Form) Load(value *jsondoc.Value, unparsed map[string]string) {
	f.newRoot()
	f.Root.load(value)
	if len(unparsed) == 0 {
		return
	}

	fields := f.Snapshot().fields
	for pointer, text := range unparsed {
		if field := fields[pointer]; field != nil && field.Kind.hasTextBox() {
			field.SetText(text)
		}
	}
}

func (f *Form) newRoot() {
	f.resetBudget()
	f.Root = f.newField(nil, "", f.Schema.Shape(), true)
}

// resetBudget starts the budget for one action of the user.
func (f *Form) resetBudget() {
	f.fieldsLeft = maxFields
	f.deadline = time.Now().Add(matchTimeout)
}

func (f *Form) newField(parent *Field, name string, shape schema.Shape, required bool) *Field {
	f.fieldsLeft--

	field := &Field{
		Name:     name,
		Required: required,
		Chosen:   -1,
		form:     f,
		parent:   parent,
	}
	field.setShape(shape)
	return field
}
