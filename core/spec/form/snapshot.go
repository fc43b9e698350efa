package form

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/schema"
)

// Snapshot is the form's value at one moment.
type Snapshot struct {
	Value *jsondoc.Value
	// Unparsed holds, by pointer, the text of each field that could not be parsed.
	Unparsed map[string]string

	schema    *schema.Schema
	variables *variable.Set
	picks     schema.ChosenVariants
	// fields holds each field by its pointer into Value. A union stands for its tag.
	fields map[string]*Field
	// formProblems holds the problems that the form found itself, without validation.
	formProblems Problems
}

// Snapshot reads the form.
func (f *Form) Snapshot() *Snapshot {
	s := &Snapshot{
		Unparsed:     map[string]string{},
		schema:       f.Schema,
		variables:    f.variables,
		picks:        schema.ChosenVariants{},
		fields:       map[string]*Field{},
		formProblems: Problems{},
	}
	s.Value = f.Root.read("", s)
	return s
}

// Data returns the value to send. A message needs one, so a form with no value sends null.
func (s *Snapshot) Data() *jsondoc.Value {
	if s.Value == nil {
		return jsondoc.NewNull()
	}
	return s.Value
}

// Problems says what is wrong with each field.
type Problems map[*Field]string

// Check validates the snapshot. It may take as long as the limit for one validation.
func (s *Snapshot) Check() Problems {
	problems := Problems{}
	for _, problem := range s.validate() {
		field, rest := s.nearestField(problem.Pointer)
		problem.Pointer = rest
		if problems[field] == "" {
			problems[field] = problem.String()
		}
	}

	for field, message := range s.formProblems { // These are more specific than the schema's.
		problems[field] = message
	}

	return problems
}

func (s *Snapshot) validate() []schema.Problem {
	if s.Value == nil {
		return []schema.Problem{{Message: schema.RequiredMessage}}
	}

	return Validate(s.schema, s.Value, s.picks, s.variables)
}

// nearestField returns the innermost field that contains a pointer, and the rest of the pointer.
func (s *Snapshot) nearestField(pointer string) (field *Field, rest string) {
	prefix := pointer
	for s.fields[prefix] == nil {
		prefix = prefix[:strings.LastIndexByte(prefix, '/')]
	}
	return s.fields[prefix], pointer[len(prefix):]
}

// read builds the field's value, and records the field in the snapshot, which may be nil.
func (f *Field) read(pointer string, s *Snapshot) *jsondoc.Value {
	s.addField(pointer, f)
	if f.value != nil || !f.open {
		return f.value
	}

	var content *jsondoc.Value
	switch f.Kind {
	case Union:
		s.addPick(pointer, f)
		return f.Children[0].read(pointer, s)
	case List:
		content = f.readItems(pointer, s)
	default:
		content = f.readMembers(pointer, s)
	}

	if content.Len() == 0 && !f.keepEmpty {
		return nil
	}
	return content
}

func (s *Snapshot) addField(pointer string, f *Field) {
	if s == nil {
		return
	}

	s.fields[pointer] = f.problemOwner()
	if f.parseError != "" {
		s.formProblems[f] = f.parseError
		s.Unparsed[pointer] = f.text
	}
}

func (s *Snapshot) addPick(pointer string, union *Field) {
	if s == nil {
		return
	}

	variant := union.Variants[union.Chosen]
	s.picks[pointer] = append(s.picks[pointer], variant)

	// Validation reports a tag that is wrong, but may allow one that is missing.
	if union.LacksTag() && union.Value().Get(variant.Tag.Name) == nil {
		s.addProblem(union, "Choose one, so that "+variant.Tag.Name+" is sent")
	}
}

func (s *Snapshot) addProblem(f *Field, message string) {
	if s != nil {
		s.formProblems[f] = message
	}
}
