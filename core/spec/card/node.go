package card

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// node is a value in the card with its pointer. For a missing field, the value is nil and the pointer says
// where it belongs.
type node struct {
	*jsondoc.Value
	pointer string
}

func (n node) exists() bool { return n.Value != nil }

// key returns the last step of the pointer.
func (n node) key() string {
	return n.pointer[strings.LastIndexByte(n.pointer, '/')+1:]
}

// childAt returns a list's item, or an object's member, by its index.
func (n node) childAt(i int) node {
	if n.Kind() == jsondoc.Array {
		return node{Value: n.Items()[i], pointer: jsondoc.Item(n.pointer, i)}
	}

	m := n.Members()[i]
	return node{Value: m.Value, pointer: jsondoc.Child(n.pointer, m.Key)}
}

// items yields the items of a list.
func (n node) items(yield func(node) bool) {
	for i := range n.Items() {
		if !yield(n.childAt(i)) {
			return
		}
	}
}

// members yields the keys and values of an object.
func (n node) members(yield func(string, node) bool) {
	for i, m := range n.Members() {
		if !yield(m.Key, n.childAt(i)) {
			return
		}
	}
}

// child finds a member under its camelCase or snake_case name. Null counts as absent.
func (n node) child(name string) node {
	if value := n.Get(name); isPresent(value) {
		return node{Value: value, pointer: jsondoc.Child(n.pointer, name)}
	}

	for _, m := range n.Members() {
		if isPresent(m.Value) && strings.Contains(m.Key, "_") && jsondoc.CamelCase(m.Key) == name {
			return node{Value: m.Value, pointer: jsondoc.Child(n.pointer, m.Key)}
		}
	}
	return node{pointer: jsondoc.Child(n.pointer, name)}
}

// hasAny reports whether any of the named children exists.
func (n node) hasAny(names ...string) bool {
	for _, name := range names {
		if n.child(name).exists() {
			return true
		}
	}
	return false
}

// path follows child names that are separated by slashes.
func (n node) path(path string) node {
	for name := range strings.SplitSeq(path, "/") {
		n = n.child(name)
	}
	return n
}

// text reads a scalar, or the first translation of a localised text.
func (n node) text() string {
	if members := n.Members(); len(members) > 0 {
		return strings.TrimSpace(members[0].Value.Str())
	}
	if n.Kind() == jsondoc.Array || n.Kind() == jsondoc.Object {
		return ""
	}
	return strings.TrimSpace(n.Text())
}

func (n node) list() []string { return stringList(n.Value) }

// stringList reads a list of strings, or one string of comma-separated items.
func stringList(v *jsondoc.Value) []string {
	var texts []string
	for text := range strings.SplitSeq(v.Str(), ",") {
		text = strings.TrimSpace(text)
		if text != "" {
			texts = append(texts, text)
		}
	}

	for _, item := range v.Items() {
		if isPresent(item) {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// isPresent reports whether a value exists and is not null.
func isPresent(v *jsondoc.Value) bool {
	return v.Kind() != jsondoc.Absent && v.Kind() != jsondoc.Null
}

func isEmptyList(v *jsondoc.Value) bool {
	return v.Kind() == jsondoc.Array && v.Len() == 0
}

func isEmptyString(v *jsondoc.Value) bool {
	return v.Kind() == jsondoc.String && v.Str() == ""
}

// isBlank reports whether a value is absent, "" or [].
func isBlank(v *jsondoc.Value) bool {
	return v == nil || isEmptyString(v) || isEmptyList(v)
}
