package signature

import (
	"cmp"
	"slices"

	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"a2adesk/core/base/jsondoc"
)

// place is a position in a card. It links to its parent, so that a walk spells no pointer that it does not need.
type place struct {
	parent *place
	key    string
}

func (p *place) pointer() string {
	if p == nil {
		return ""
	}
	return jsondoc.Child(p.parent.pointer(), p.key)
}

// pruner puts a card into a form, and notes what that loses. Its methods return nil for a value that goes.
type pruner struct {
	form
	lost []*place
}

// settle drops an empty value if the form does. What was lost inside it then counts as one loss, and so
// does the value itself if its mere presence says something, as that of a scheme with no scopes does.
func (p *pruner) settle(at *place, presenceCounts bool, prune func() *jsondoc.Value) *jsondoc.Value {
	before := len(p.lost)
	v := prune()
	if !p.dropEmpty || !isBlank(v) {
		return v
	}
	if presenceCounts || len(p.lost) > before {
		p.lost = append(p.lost[:before], at)
	}
	return nil
}

// children prunes the items of a list, or the entries of a map or of free-form JSON.
func (p *pruner) children(v *jsondoc.Value, at *place, as protoreflect.MessageDescriptor) *jsondoc.Value {
	return v.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		here := &place{at, key}
		return p.settle(here, true, func() *jsondoc.Value { return p.message(child, here, as) })
	})
}

// message takes a value for free-form JSON unless it is an object of one of the protocol's types.
func (p *pruner) message(v *jsondoc.Value, at *place, as protoreflect.MessageDescriptor) *jsondoc.Value {
	if as == nil || as.ParentFile().Package() == "google.protobuf" || v.Kind() != jsondoc.Object {
		return p.children(v, at, nil)
	}

	fields := p.fieldsIn(v, as)
	var kept []jsondoc.Member
	for _, m := range v.Members() {
		here := &place{at, m.Key}
		field := fields[m.Key]
		switch {
		case field != nil && p.dropDefaults && isOmitted(m.Value, field):
		case field != nil:
			value := p.settle(here, isChoice(field), func() *jsondoc.Value { return p.field(m.Value, here, field) })
			kept = append(kept, jsondoc.Pair(field.JSONName(), value))
		case !p.knownOnly:
			kept = append(kept, jsondoc.Pair(m.Key, p.settle(here, false, func() *jsondoc.Value { return p.children(m.Value, here, nil) })))
		case !isBlank(m.Value):
			p.lost = append(p.lost, here)
		}
	}

	pruned := jsondoc.NewObject(kept...)
	for i := 0; p.addRequired && i < as.Fields().Len(); i++ {
		if field := as.Fields().Get(i); isRequired(field) {
			pruned = pruned.With(field.JSONName(), cmp.Or(pruned.Get(field.JSONName()), defaultOf(field)))
		}
	}

	return pruned
}

func (p *pruner) field(v *jsondoc.Value, at *place, field protoreflect.FieldDescriptor) *jsondoc.Value {
	switch {
	case field.IsMap():
		return p.children(v, at, field.MapValue().Message())
	case field.IsList():
		return p.children(v, at, field.Message())
	}
	return p.message(v, at, field.Message())
}

// fieldsIn says which field each key stands for. Of two keys for one field or one choice, the first in the
// protocol's order counts.
func (p *pruner) fieldsIn(v *jsondoc.Value, as protoreflect.MessageDescriptor) map[string]protoreflect.FieldDescriptor {
	fields := map[string]protoreflect.FieldDescriptor{}
	chosen := map[protoreflect.OneofDescriptor]bool{}
	for i := range as.Fields().Len() {
		field := as.Fields().Get(i)
		key := field.JSONName()
		if p.dropSchemes && key == "securitySchemes" {
			continue
		}
		if p.knownOnly && isUnset(v.Get(key)) {
			key = string(field.Name())
		}

		if p.knownOnly && isChoice(field) {
			if isUnset(v.Get(key)) || chosen[field.ContainingOneof()] {
				continue
			}
			chosen[field.ContainingOneof()] = true
		}

		fields[key] = field
	}

	return fields
}

func isUnset(v *jsondoc.Value) bool { return v.Kind() == jsondoc.Absent || v.Kind() == jsondoc.Null }

func isBlank(v *jsondoc.Value) bool {
	return v.Kind() != jsondoc.Bool && v.Kind() != jsondoc.Number && v.Str() == "" && v.Len() == 0
}

func isChoice(field protoreflect.FieldDescriptor) bool {
	return field.ContainingOneof() != nil && !field.ContainingOneof().IsSynthetic()
}

func isRequired(field protoreflect.FieldDescriptor) bool {
	behaviours, _ := proto.GetExtension(field.Options(), annotations.E_FieldBehavior).([]annotations.FieldBehavior)
	return slices.Contains(behaviours, annotations.FieldBehavior_REQUIRED)
}

func isOmitted(v *jsondoc.Value, field protoreflect.FieldDescriptor) bool {
	return isUnset(v) || !field.HasPresence() && jsondoc.Equal(v, defaultOf(field)) && !isRequired(field)
}

// defaultOf knows no numbers, since a card has none.
func defaultOf(field protoreflect.FieldDescriptor) *jsondoc.Value {
	switch {
	case field.IsList():
		return jsondoc.NewArray()
	case field.Message() != nil:
		return jsondoc.NewObject()
	case field.Kind() == protoreflect.BoolKind:
		return jsondoc.NewBool(false)
	}
	return jsondoc.NewString("")
}
