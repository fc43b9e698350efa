package contract

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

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
