package live

import "a2adesk/core/base/jsondoc"

// node is a JSON value in a frame, with all that a finding about it needs.
type node struct {
	*jsondoc.Value
	pointer  string
	evidence string
	topic    string
}

func (n node) child(key string) node {
	n.Value = n.Get(key)
	n.pointer = jsondoc.Child(n.pointer, key)
	return n
}

func (n node) items() []node {
	items := make([]node, len(n.Items()))
	for i, item := range n.Items() {
		items[i] = node{
			Value:    item,
			pointer:  jsondoc.Item(n.pointer, i),
			evidence: n.evidence,
			topic:    n.topic,
		}
	}
	return items
}

// isSet treats null as unset, as protobuf's JSON mapping does.
func (n node) isSet() bool {
	return n.Kind() > jsondoc.Null
}
