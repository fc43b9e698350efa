package diff

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// node is a value in a card's JSON, with its pointer. If the value is absent, the pointer is to the
// object that lacks it.
type node struct {
	*jsondoc.Value
	pointer string
}

// child returns the first of some members that is present, in camel case or snake case. Null counts as absent.
func (n node) child(names ...string) node {
	for _, name := range names {
		if value := n.Get(name); value.Kind() > jsondoc.Null {
			return n.member(name, value)
		}

		for _, m := range n.Members() {
			isSnakeCase := strings.Contains(m.Key, "_")
			if isSnakeCase && m.Value.Kind() > jsondoc.Null && jsondoc.CamelCase(m.Key) == name {
				return n.member(m.Key, m.Value)
			}
		}
	}

	return node{pointer: n.pointer}
}

func (n node) member(key string, value *jsondoc.Value) node {
	return node{Value: value, pointer: jsondoc.Child(n.pointer, key)}
}

// entries returns a list's items or an object's members.
func (n node) entries() []node {
	var entries []node
	for i, item := range n.Items() {
		entries = append(entries, node{Value: item, pointer: jsondoc.Item(n.pointer, i)})
	}
	for _, m := range n.Members() {
		entries = append(entries, n.member(m.Key, m.Value))
	}

	return entries
}

// or returns the other node if only that one has a value.
func (n node) or(other node) node {
	if n.Value == nil && other.Value != nil {
		return other
	}
	return n
}
