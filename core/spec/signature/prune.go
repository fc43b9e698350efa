package signature

import (
	"slices"

	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"a2adesk/core/base/jsondoc"
)

type (
	messageType = protoreflect.MessageDescriptor
	fieldType   = protoreflect.FieldDescriptor
)

// location is a position in a card. It links to its parent, so that a pointer is only built when it is needed.
// Nil is the root.
type location struct {
	parent *location
	key    string
}

func (l *location) child(key string) *location {
	return &location{parent: l, key: key}
}

func (l *location) pointer() string {
	if l == nil {
		return ""
	}
	return jsondoc.Child(l.parent.pointer(), l.key)
}

// pruner converts a card to a form, and records the content that the form leaves out.
// Its methods return nil for a value that is dropped.
type pruner struct {
	form
	uncovered []*location
}

// dropIfEmpty runs prune, and drops an empty result if the form does. Whatever was left out inside the value is then
// recorded as the value itself. So is a value whose mere presence matters, such as a scheme with no scopes.
func (p *pruner) dropIfEmpty(at *location, presenceMatters bool, prune func() *jsondoc.Value) *jsondoc.Value {
	before := len(p.uncovered)
	v := prune()
	if p.dropFalse && isFalseOrZero(v) {
		p.uncovered = append(p.uncovered, at)
		return nil
	}
	if !p.dropEmpty || !isEmpty(v) {
		return v
	}

	if presenceMatters || len(p.uncovered) > before {
		p.uncovered = append(p.uncovered[:before], at)
	}
	return nil
}

// pruneChildren prunes the items of a list, or the entries of a map or of free-form JSON.
func (p *pruner) pruneChildren(v *jsondoc.Value, at *location, childType messageType) *jsondoc.Value {
	return v.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		here := at.child(key)
		return p.dropIfEmpty(here, true, func() *jsondoc.Value {
			return p.pruneMessage(child, here, childType)
		})
	})
}

// pruneMessage prunes an object of one of the protocol's types. It treats any other value as free-form JSON.
func (p *pruner) pruneMessage(v *jsondoc.Value, at *location, message messageType) *jsondoc.Value {
	isProtocolType := message != nil && message.ParentFile().Package() != "google.protobuf"
	if !isProtocolType || v.Kind() != jsondoc.Object {
		return p.pruneChildren(v, at, nil)
	}

	fields := p.matchFields(v, message)
	var kept []jsondoc.Member
	for _, m := range v.Members() {
		here := at.child(m.Key)
		if field := fields[m.Key]; field != nil {
			kept = append(kept, jsondoc.Pair(field.JSONName(), p.pruneField(m.Value, here, field)))
		} else {
			kept = append(kept, jsondoc.Pair(m.Key, p.pruneUnknownField(m.Value, here)))
		}
	}

	pruned := jsondoc.NewObject(kept...)
	if p.addRequired {
		return withRequiredFields(pruned, message)
	}
	return pruned
}

func (p *pruner) pruneField(v *jsondoc.Value, at *location, field fieldType) *jsondoc.Value {
	if p.dropDefaults && isOmittable(v, field) {
		return nil
	}

	return p.dropIfEmpty(at, isInOneof(field), func() *jsondoc.Value {
		switch {
		case field.IsMap():
			return p.pruneChildren(v, at, field.MapValue().Message())
		case field.IsList():
			return p.pruneChildren(v, at, field.Message())
		default:
			return p.pruneMessage(v, at, field.Message())
		}
	})
}

func (p *pruner) pruneUnknownField(v *jsondoc.Value, at *location) *jsondoc.Value {
	if !p.knownOnly {
		return p.dropIfEmpty(at, false, func() *jsondoc.Value { return p.pruneChildren(v, at, nil) })
	}

	if !isEmpty(v) {
		p.uncovered = append(p.uncovered, at)
	}
	return nil
}

// matchFields maps an object's keys to the message's fields. If two keys name the same field, or members of the
// same oneof, the first in the protocol's order wins.
func (p *pruner) matchFields(v *jsondoc.Value, message messageType) map[string]fieldType {
	fields := map[string]fieldType{}
	oneofsSet := map[protoreflect.OneofDescriptor]bool{}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		key := field.JSONName()
		if p.dropSchemes && key == "securitySchemes" {
			continue
		}
		if p.knownOnly && isUnset(v.Get(key)) {
			key = string(field.Name()) // The snake_case name.
		}

		if p.knownOnly && isInOneof(field) {
			if isUnset(v.Get(key)) || oneofsSet[field.ContainingOneof()] {
				continue
			}
			oneofsSet[field.ContainingOneof()] = true
		}

		fields[key] = field
	}

	return fields
}

// withRequiredFields adds the default value of each REQUIRED field that an object lacks.
func withRequiredFields(object *jsondoc.Value, message messageType) *jsondoc.Value {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		if isRequired(field) && object.Get(field.JSONName()) == nil {
			object = object.With(field.JSONName(), defaultValue(field))
		}
	}
	return object
}

func isUnset(v *jsondoc.Value) bool {
	return v.Kind() == jsondoc.Absent || v.Kind() == jsondoc.Null
}

// isEmpty reports whether a value is absent, null, "", [] or {}.
func isEmpty(v *jsondoc.Value) bool {
	if v.Kind() == jsondoc.Bool || v.Kind() == jsondoc.Number {
		return false
	}
	return v.Str() == "" && v.Len() == 0
}

func isInOneof(field fieldType) bool {
	oneof := field.ContainingOneof()
	return oneof != nil && !oneof.IsSynthetic()
}

func isRequired(field fieldType) bool {
	extension := proto.GetExtension(field.Options(), annotations.E_FieldBehavior)
	behaviors, _ := extension.([]annotations.FieldBehavior)
	return slices.Contains(behaviors, annotations.FieldBehavior_REQUIRED)
}

// isOmittable reports whether §8.4.1 leaves a field with this value out.
func isOmittable(v *jsondoc.Value, field fieldType) bool {
	if isUnset(v) {
		return true
	}
	return !field.HasPresence() && jsondoc.Equal(v, defaultValue(field)) && !isRequired(field)
}

// defaultValue does not handle numbers, because a card has no numeric fields.
func defaultValue(field fieldType) *jsondoc.Value {
	switch {
	case field.IsList():
		return jsondoc.NewArray()
	case field.Message() != nil:
		return jsondoc.NewObject()
	case field.Kind() == protoreflect.BoolKind:
		return jsondoc.NewBool(false)
	default:
		return jsondoc.NewString("")
	}
}
