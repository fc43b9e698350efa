package grpcjson

import "google.golang.org/protobuf/reflect/protoreflect"

// layout is a message's definition in a form that is quick to look up.
type layout struct {
	// wellKnown is the name of one of protobuf's own types, which have their own JSON.
	wellKnown protoreflect.Name
	fields    []field // By number.
}

type field struct {
	// key is the member's name as it starts in JSON. It is empty for a number that is not defined.
	key      string
	kind     protoreflect.Kind
	repeated bool
	message  *layout
	enum     protoreflect.EnumValueDescriptors
}

// layouts holds those made so far, since messages can hold themselves.
type layouts map[protoreflect.FullName]*layout

func (made layouts) of(message protoreflect.MessageDescriptor) *layout {
	if l := made[message.FullName()]; l != nil {
		return l
	}

	l := new(layout)
	made[message.FullName()] = l
	if message.ParentFile().Package() == "google.protobuf" {
		l.wellKnown = message.Name()
	}

	for i := range message.Fields().Len() {
		defined := message.Fields().Get(i)
		f := field{key: `"` + defined.JSONName() + `":`, kind: defined.Kind(), repeated: defined.Cardinality() == protoreflect.Repeated}
		if defined.Message() != nil {
			f.message = made.of(defined.Message())
		} else if defined.Enum() != nil {
			f.enum = defined.Enum().Values()
		}

		l.fields = append(l.fields, make([]field, max(0, int(defined.Number())+1-len(l.fields)))...)
		l.fields[defined.Number()] = f
	}

	return l
}
