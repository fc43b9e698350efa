package form

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Kind is the sort of editor that a field needs.
type Kind uint8

// The kinds of field.
const (
	Free Kind = iota // JSON, for a value that the schema leaves open.
	Text
	LongText
	File
	Number
	Boolean
	Choice
	MultiChoice
	Object
	List
	Union
)

func (k Kind) typed() bool     { return k == Free || k == Text || k == LongText || k == Number }
func (k Kind) container() bool { return k == Object || k == List || k == Union }

// Field is one place in the value.
type Field struct {
	Kind Kind
	// Name is the key in the enclosing object, or "" for the root and for a list's items.
	Name     string
	Shape    schema.Shape
	Required bool
	// Extra marks a member that the schema does not name, whose name is the user's to edit.
	Extra bool
	// Touched is set once the user has edited the field or loaded a value into it.
	Touched bool
	// Revision changes when the field needs a new editor.
	Revision int
	// Choices are those of a Choice or MultiChoice.
	Choices []schema.Choice
	// Children are an Object's members, a List's items, or the chosen alternative of a Union.
	Children []*Field
	// Variants are a Union's alternatives, of which Chosen is the one in use, or -1.
	Variants []schema.Variant
	Chosen   int

	form   *Form
	parent *Field
	// held is a leaf's value. In a container it is a value that the children do not show, such as null.
	held *jsondoc.Value
	text string
	// misread says why the text was not understood.
	misread string
	// cleared is set if the user typed in the field and then emptied it.
	cleared bool
	open    bool
	// keepEmpty sends {} or [] where an empty container would be left out.
	keepEmpty bool
	// named tells an extra member whose name is "" from one that has no name yet.
	named bool
	// order is the key order of a loaded object, where that is not the schema's.
	order map[string]int
	// dormant keeps what was typed in members that a condition, or another alternative, has hidden.
	dormant map[string]*Field
}

const maxChips = 40

func (f *Form) newField(parent *Field, name string, shape schema.Shape, required bool) *Field {
	f.budget--
	field := &Field{form: f, parent: parent, Name: name, Required: required, Chosen: -1}
	field.setShape(shape)
	return field
}

// longNames are the names under which agents usually expect paragraphs or code.
var longNames = regexp.MustCompile(`(?i)(^|_|[a-z])(description|notes?|body|content|prompt|message|code_?snippet|source_?code|transcript|markdown)$`)

func (f *Field) setShape(shape schema.Shape) {
	f.Shape = shape
	f.Choices = shape.Choices()
	f.Variants = shape.Variants()

	switch types := shape.Types() &^ schema.Null; {
	case len(f.Choices) > 0, shape.Types() == schema.Null:
		f.Kind = Choice
	case len(f.Variants) > 0:
		f.Kind = Union
	case types == schema.Boolean:
		f.Kind = Boolean
	case types == schema.Integer, types == schema.Number:
		f.Kind = Number
	case types == schema.String:
		f.Kind = f.textKind()
	case types == schema.Array:
		f.Kind = List
		if choices := shape.Item(0).Choices(); shape.TupleLen() == 0 && len(choices) > 0 && len(choices) <= maxChips {
			f.Kind = MultiChoice
			f.Choices = choices
		}
	case types == schema.Object:
		f.Kind = Object
		if extra, _ := shape.Extra(); shape.Annotation("properties") == nil && len(shape.Names()) == 0 &&
			extra.Types() == schema.Any && extra.Variants() == nil && extra.Choices() == nil && !shape.Conditional() {
			f.Kind = Free
		}
	default:
		f.Kind = Free
	}
}

func (f *Field) textKind() Kind {
	shape := f.Shape
	length := f.Shape.Length()
	switch {
	case shape.Base64():
		return File
	case slices.Contains([]string{"textarea", "multiline", "markdown", "html"}, shape.Format()):
		return LongText
	case shape.Format() != "" || shape.Annotation("pattern") != nil:
		return Text
	case shape.Annotation("contentMediaType") != nil, length.Max > 256 && (length.Max != schema.Unbounded || longNames.MatchString(f.Name)):
		return LongText
	}

	return Text
}

// Label is the field's title, or else its name in words.
func (f *Field) Label() string {
	title := f.Shape.OwnTitle()
	if strings.EqualFold(title, f.Name) {
		title = "" // Generators such as Pydantic turn "checkIn" into "Checkin".
	}
	return cmp.Or(title, human.Label(f.Name))
}

// Depth counts the fields around this one.
func (f *Field) Depth() (depth int) {
	for outer := f.parent; outer != nil; outer = outer.parent {
		depth++
	}
	return depth
}

// Help is the field's description.
func (f *Field) Help() string { return f.Shape.Annotation("description").Str() }

// Default is what the agent assumes if the field is left out, or nil.
func (f *Field) Default() *jsondoc.Value { return f.Shape.Annotation("default") }

// Text is what the field's text box holds.
func (f *Field) Text() string { return f.text }

// Value is the field's value, or nil if it is left out.
func (f *Field) Value() *jsondoc.Value { return f.read("", nil) }

// IsNull reports whether the field is set to null.
func (f *Field) IsNull() bool { return f.held.Kind() == jsondoc.Null }

// IsOpen reports whether a container shows its children.
func (f *Field) IsOpen() bool { return f.open }

// SendsEmpty reports whether a container with nothing in it is sent, rather than left out.
func (f *Field) SendsEmpty() bool { return f.open && f.keepEmpty }

// Opaque returns a value that the field keeps but cannot edit, being of another type or too large.
func (f *Field) Opaque() *jsondoc.Value {
	if f.IsNull() || !f.Kind.container() && (f.Kind != MultiChoice || f.held.Kind() == jsondoc.Array) {
		return nil
	}
	return f.held
}

// Cleaned returns the value that is sent, if it is not spelt as it was typed.
func (f *Field) Cleaned() string {
	if f.Kind != Text && f.Kind != Number || f.held == nil || f.IsNull() || f.held.Text() == strings.TrimSpace(f.text) || f.held.Text() == f.text {
		return ""
	}
	return f.held.Text()
}

// read builds the value, and tells the snapshot, if there is one, which field is where.
func (f *Field) read(at string, s *Snapshot) *jsondoc.Value {
	if s != nil {
		s.fields[at] = f
		if f.misread != "" {
			s.own[f], s.Typed[at] = f.misread, f.text
		}
	}

	switch {
	case f.held != nil || !f.open:
		return f.held
	case f.Kind == Union:
		if s != nil {
			s.picks[at] = append(s.picks[at], f.Variants[f.Chosen])
		}
		return f.Children[0].read(at, s)
	}

	value := f.readMembers
	if f.Kind == List {
		value = f.readItems
	}
	if content := value(at, s); content.Len() > 0 || f.keepEmpty {
		return content
	}

	return nil
}

func (s *Snapshot) note(f *Field, problem string) {
	if s != nil {
		s.own[f] = problem
	}
}
