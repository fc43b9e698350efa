package team

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// field is a top-level field of a skill's input or output.
type field struct {
	schema.Field
}

// shapeOf returns the shape of a schema that data must follow. Ok is false if there is no such schema.
func shapeOf(contract *card.Contract) (shape schema.Shape, ok bool) {
	if !contract.IsEnforced() {
		return schema.Shape{}, false
	}

	loaded, err := contract.Schema()
	if err != nil { // Its skill is sent text, but its passwords must still be known.
		return schema.Outline(contract.Doc), true
	}

	// An output differs only in what is required, and a team reads only the names of its fields.
	return loaded.ForInput().Shape(), true
}

// fieldsOf returns the fields of a contract, which may be nil.
func fieldsOf(contract *card.Contract) []field {
	shape, ok := shapeOf(contract)
	if !ok {
		return nil
	}

	var fields []field
	for _, f := range shape.Fields() {
		fields = append(fields, field{Field: f})
	}

	return fields
}

// fieldNames returns the names of the fields of a contract, which may be nil.
func fieldNames(contract *card.Contract) []string {
	var names []string
	for _, f := range fieldsOf(contract) {
		names = append(names, f.Name)
	}

	return names
}

// invitesOtherFields reports whether a schema asks for fields that it does not name, as a map's does.
func invitesOtherFields(contract *card.Contract) bool {
	shape, ok := shapeOf(contract)
	if !ok || shape.Types()&schema.Object == 0 {
		return false
	}

	// A union names its fields in its alternatives, so an empty root says nothing.
	if len(shape.Names()) == 0 && len(shape.Fields()) > 0 {
		return false
	}

	_, invited := shape.Extra()
	return invited
}

// hasShared reports whether any of some fields has the same shared name as another.
func hasShared(fields []field, other field) bool {
	name := other.sharedName()
	return slices.ContainsFunc(fields, func(f field) bool { return f.sharedName() == name })
}

// findField looks a name up however it is spelled.
func findField(fields []field, name string) (field, bool) {
	i := slices.IndexFunc(fields, func(f field) bool { return normalize(f.Name) == normalize(name) })
	if i < 0 {
		return field{}, false
	}

	return fields[i], true
}

func (f field) shape() schema.Shape { return f.Shapes[0] }

func (f field) title() string { return f.shape().OwnTitle() }

func (f field) description() string { return f.shape().Annotation("description").Str() }

func (f field) label() string { return cmp.Or(f.title(), f.Name) }

// isSecret reports whether the field is a password, or has one inside it.
func (f field) isSecret() bool { return slices.ContainsFunc(f.Shapes, schema.Shape.HoldsSecret) }

// isReadOnly reports whether the field is the agent's to set. It is neither asked for nor given a shared value.
func (f field) isReadOnly() bool {
	isWritable := func(s schema.Shape) bool { return !s.ReadOnly() }
	return !f.Required && !slices.ContainsFunc(f.Shapes, isWritable)
}

// writableFieldsOf returns the fields of an input, which may be nil, that are not read-only.
func writableFieldsOf(input *card.Contract) []field {
	return slices.DeleteFunc(fieldsOf(input), field.isReadOnly)
}

// accepts reports whether a value fits the field under any alternative, once it is given the tags that it lacks.
// The field's schema must be usable.
func (f field) accepts(value *jsondoc.Value) bool {
	deadline := time.Now().Add(limit.ValidationTimeout)
	return slices.ContainsFunc(f.Shapes, func(s schema.Shape) bool {
		return s.Matches(s.WithTags(value, deadline), deadline)
	})
}

// requestFields are the usual names of the field in which a skill is told what to do.
var requestFields = []string{"text", "query", "prompt", "message", "question", "request"}

// takesRequest reports whether the field is to be filled with the request's text.
func (f field) takesRequest() bool {
	isText := f.shape().Types() == schema.String
	return f.Required && !f.IsTag && isText && slices.Contains(requestFields, normalize(f.Name))
}

// kindDepth is how far into lists and objects two fields are compared.
const kindDepth = 3

// kind is the same for two fields that one value can fill.
func (f field) kind() string {
	var kind strings.Builder
	for _, shape := range f.Shapes {
		writeKind(&kind, shape, kindDepth)
	}

	return kind.String()
}

func writeKind(kind *strings.Builder, shape schema.Shape, depth int) {
	types := shape.Types() &^ schema.Null
	kind.WriteString("(" + types.String() + " " + shape.Format())
	defer kind.WriteString(")")

	for _, choice := range shape.Choices() {
		kind.WriteString(" " + choice.Value.String())
	}

	if depth == 0 {
		return
	}

	for _, variant := range shape.Variants() {
		writeKind(kind, variant.Shape, depth-1)
	}

	if types == schema.Array {
		writeKind(kind, shape.Item(0), depth-1)
	}

	for _, name := range shape.Names() {
		kind.WriteString(" " + name)
		writeKind(kind, shape.Property(name), depth-1)
	}
}

// qualified is the key of a value that is meant for one member only.
func qualified(member, name string) string { return member + "." + name }

// hasField reports whether a key of a team's input names a field of any member's skill.
func (r Roster) hasField(key string) bool { return r.index().inputKeys()[normalize(key)] }

// inputKeys returns, normalized, every key of a team's input that a member has a field for.
func (r Roster) inputKeys() map[string]bool {
	keys := map[string]bool{}
	for _, s := range r {
		if s.Card == nil {
			continue
		}

		for _, skill := range s.Card.Skills {
			for _, f := range fieldsOf(skill.Input) {
				keys[normalize(qualified(s.Name, f.Name))] = true
				if !f.isReadOnly() {
					keys[normalize(f.Name)] = true
				}
			}
		}
	}

	return keys
}
