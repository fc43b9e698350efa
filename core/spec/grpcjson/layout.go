package grpcjson

import "google.golang.org/protobuf/reflect/protoreflect"

// layout is a message's definition in a form that is quick to look up.
type layout struct {
	// wellKnown is set for protobuf's well-known types, which have their own JSON mapping.
	wellKnown protoreflect.Name
	// fields is indexed by field number.
	fields []field
}

type field struct {
	// key is the quoted JSON name with its colon. It is empty for a field number that is not defined.
	key      string
	kind     protoreflect.Kind
	repeated bool
	message  *layout
	enum     protoreflect.EnumValueDescriptors
}

// layoutCache holds the layouts built so far, because a message can contain itself.
type layoutCache map[protoreflect.FullName]*layout

func (cache layoutCache) build(message protoreflect.MessageDescriptor) *layout {
	if l := cache[message.FullName()]; l != nil {
		return l
	}

	l := new(layout)
	cache[message.FullName()] = l
	if message.ParentFile().Package() == "google.protobuf" {
		l.wellKnown = message.Name()
	}

	for i := range message.Fields().Len() {
		descriptor := message.Fields().Get(i)
		number := int(descriptor.Number())
		for len(l.fields) <= number {
			l.fields = append(l.fields, field{})
		}
		l.fields[number] = cache.buildField(descriptor)
	}

	return l
}

func (cache layoutCache) buildField(descriptor protoreflect.FieldDescriptor) field {
	f := field{
		key:      `"` + descriptor.JSONName() + `":`,
		kind:     descriptor.Kind(),
		repeated: descriptor.Cardinality() == protoreflect.Repeated,
	}

	if message := descriptor.Message(); message != nil {
		f.message = cache.build(message)
	}
	if enum := descriptor.Enum(); enum != nil {
		f.enum = enum.Values()
	}
	return f
}
