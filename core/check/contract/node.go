package contract

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// node is a position in an input, such as a field or an item, with the part of the schema that applies there.
type node struct {
	pointer string
	shape   schema.Shape
	// input is a whole input. Once the node is populated, it is valid, and has a value at the pointer and
	// little else.
	input *jsondoc.Value
}

func (n node) value() *jsondoc.Value { return n.input.At(n.pointer) }

// name is the hint from which the sampler makes a plausible value.
func (n node) name() string {
	lastSlash := strings.LastIndexByte(n.pointer, '/')
	return cmp.Or(n.pointer[lastSlash+1:], "text")
}

// withValue returns the node with another value. Nil removes the value.
func (n node) withValue(value *jsondoc.Value) node {
	n.input = setAt(n.input, n.pointer, value)
	return n
}

func (n node) member(name string) node {
	return node{pointer: jsondoc.Child(n.pointer, name), shape: n.shape.Property(name), input: n.input}
}

func (n node) item(index int) node {
	return node{pointer: jsondoc.Item(n.pointer, index), shape: n.shape.Item(index), input: n.input}
}

// settableFields names the members of an object that a caller may set. For a map, it names one member.
func (n node) settableFields() []string {
	names := n.shape.Names()
	members := n.value().Members()
	if len(names) == 0 && len(members) > 0 {
		return []string{members[0].Key}
	}

	var settable []string
	for _, name := range firstN(names, maxNodes) {
		field := n.shape.Property(name)
		isDiscouraged := field.ReadOnly() || field.Annotation("deprecated").IsTrue()
		if !isDiscouraged || n.value().Get(name) != nil {
			settable = append(settable, name)
		}
	}

	return settable
}

// setAt returns an input with a value at a pointer. Unlike Edit, it can also add a member or a last item.
func setAt(input *jsondoc.Value, pointer string, value *jsondoc.Value) *jsondoc.Value {
	if pointer == "" || input.At(pointer) != nil {
		return input.Edit(map[string]*jsondoc.Value{pointer: value})
	}

	lastSlash := strings.LastIndexByte(pointer, '/')
	parentPointer := pointer[:lastSlash]

	parent := input.At(parentPointer)
	if parent.Kind() == jsondoc.Array {
		parent = appendItem(parent, value)
	} else {
		key := jsondoc.SplitPointer(pointer[lastSlash:])[0]
		parent = parent.With(key, value)
	}

	return input.Edit(map[string]*jsondoc.Value{parentPointer: parent})
}

// appendItem returns a copy of a list with one more item.
func appendItem(list, item *jsondoc.Value) *jsondoc.Value {
	items := append(slices.Clip(list.Items()), item)
	return jsondoc.NewArray(items...)
}
