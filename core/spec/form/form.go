// Package form is a schema as a tree of fields with a value. It knows nothing of widgets.
//
// Loading a value and reading it back loses nothing, whether or not the value fits the schema.
// A Form is for one goroutine; a Snapshot may be checked on another.
package form

import (
	"cmp"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxFields is where a form stops unfolding by itself, so that no schema or value can stall the window.
	maxFields = 5000
	// matchTime bounds the validation that one edit may spend on conditions and alternatives.
	matchTime = 150 * time.Millisecond
)

// Form is the state of one form.
type Form struct {
	Root   *Field
	Schema *schema.Schema

	budget   int
	deadline time.Time
}

// New returns a blank form, in which only required fields hold their defaults.
func New(s *schema.Schema) *Form {
	f := &Form{Schema: s}
	f.Reset()
	return f
}

// Reset makes the form blank again.
func (f *Form) Reset() {
	f.newRoot()
	f.Root.start()
}

// Load replaces the form's value. Typed is the text that was not understood, from a Snapshot.
func (f *Form) Load(value *jsondoc.Value, typed map[string]string) {
	f.newRoot()
	f.Root.load(value)
	if len(typed) > 0 {
		fields := f.Snapshot().fields
		for pointer, text := range typed {
			if field := fields[pointer]; field != nil && field.Kind.typed() {
				field.SetText(text)
			}
		}
	}
}

func (f *Form) newRoot() {
	f.begin()
	f.Root = f.newField(nil, "", f.Schema.Shape(), true)
}

// begin renews the allowance of work for one action of the user.
func (f *Form) begin() {
	f.budget = maxFields
	f.deadline = time.Now().Add(matchTime)
}

// Snapshot is the form's value at one moment.
type Snapshot struct {
	Value *jsondoc.Value
	// Typed holds, by pointer, the text of each field that could not be understood.
	Typed map[string]string

	schema *schema.Schema
	picks  schema.Picks
	fields map[string]*Field
	own    map[*Field]string
}

// Snapshot reads the form.
func (f *Form) Snapshot() *Snapshot {
	s := &Snapshot{
		Typed: map[string]string{}, schema: f.Schema,
		picks: schema.Picks{}, fields: map[string]*Field{}, own: map[*Field]string{},
	}
	s.Value = f.Root.read("", s)
	return s
}

// Data is the value to send. A message needs one, so a form that is left out altogether sends null.
func (s *Snapshot) Data() *jsondoc.Value { return cmp.Or(s.Value, jsondoc.NewNull()) }

// Problems says what is wrong with each field.
type Problems map[*Field]string

// Check validates the snapshot, which may take up to the limit for one validation.
func (s *Snapshot) Check() Problems {
	problems := Problems{}
	root := s.fields[""]
	found := []schema.Problem{{Message: schema.Required}}
	err := error(nil)
	if s.Value != nil {
		found, err = s.schema.Validate(s.Value, s.picks)
	}
	if err != nil {
		problems[root] = schema.Unchecked(err).Message
	}

	for _, problem := range found {
		pointer := problem.Pointer
		for s.fields[pointer] == nil {
			pointer = pointer[:strings.LastIndexByte(pointer, '/')]
		}

		problem.Pointer = problem.Pointer[len(pointer):]
		if field := s.fields[pointer]; problems[field] == "" {
			problems[field] = problem.String()
		}
	}

	for field, message := range s.own { // These say more than the schema can about the same value.
		problems[field] = message
	}

	return problems
}
