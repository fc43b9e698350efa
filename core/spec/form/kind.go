package form

import (
	"regexp"
	"slices"

	"a2adesk/core/spec/schema"
)

// Kind is the sort of editor that a field needs.
type Kind uint8

// The kinds of field.
const (
	RawJSON Kind = iota // Raw JSON, for a value whose structure the schema does not describe.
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

func (k Kind) hasTextBox() bool { return k == RawJSON || k == Text || k == LongText || k == Number }

func (k Kind) isContainer() bool { return k == Object || k == List || k == Union }

const (
	// maxMultiChoices is the most choices that a MultiChoice shows. With more, the field is a List.
	maxMultiChoices = 40
	// maxShortText is the greatest maxLength that still gets a one-line box.
	maxShortText = 256
)

var longTextFormats = []string{"textarea", "multiline", "markdown", "html"}

// longTextNames matches the names under which agents usually expect paragraphs or code.
var longTextNames = regexp.MustCompile(
	`(?i)(^|_|[a-z])(description|notes?|body|content|prompt|message|code_?snippet|source_?code|transcript|markdown)$`)

// setShape gives the field a shape, and the kind that suits it.
func (f *Field) setShape(shape schema.Shape) {
	f.Shape = shape
	f.Choices = shape.Choices()
	f.Variants = shape.Variants()

	types := shape.Types()
	nonNull := types &^ schema.Null

	switch {
	case len(f.Choices) > 0, types == schema.Null:
		f.Kind = Choice
	case len(f.Variants) > 0:
		f.Kind = Union
	case nonNull == schema.Boolean:
		f.Kind = Boolean
	case nonNull == schema.Integer, nonNull == schema.Number:
		f.Kind = Number
	case nonNull == schema.String:
		f.Kind = textKind(f.Name, shape)
	case nonNull == schema.Array:
		f.Kind = List
		if choices := multiChoices(shape); choices != nil {
			f.Kind = MultiChoice
			f.Choices = choices
		}
	case nonNull == schema.Object && describesMembers(shape):
		f.Kind = Object
	default:
		f.Kind = RawJSON
	}
}

// multiChoices returns the choices of a list's items if they suit a MultiChoice, or else nil.
func multiChoices(list schema.Shape) []schema.Choice {
	choices := list.Item(0).Choices()
	if list.TupleLen() > 0 || len(choices) == 0 || len(choices) > maxMultiChoices {
		return nil
	}
	return choices
}

// describesMembers reports whether an object's shape says anything about its members.
func describesMembers(object schema.Shape) bool {
	if object.Annotation("properties") != nil || len(object.Names()) > 0 || object.Conditional() {
		return true
	}

	extra, _ := object.Extra()
	return extra.Types() != schema.Any || extra.Variants() != nil || extra.Choices() != nil
}

func textKind(name string, shape schema.Shape) Kind {
	maxLength := shape.Length().Max

	switch {
	case shape.Base64():
		return File
	case slices.Contains(longTextFormats, shape.Format()):
		return LongText
	case shape.Format() != "" || shape.Annotation("pattern") != nil:
		return Text
	case shape.Annotation("contentMediaType") != nil:
		return LongText
	case maxLength <= maxShortText:
		return Text
	case maxLength != schema.Unbounded || longTextNames.MatchString(name):
		return LongText
	default:
		return Text
	}
}
