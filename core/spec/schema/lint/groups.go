package lint

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// groups partitions a schema's subschemas, so that those that may describe the same value are in one
// group. A shared definition joins all that use it, which can hide a mistake but never invents one.
type groups struct {
	// parent is a union-find forest. A group is identified by its root.
	parent map[*schema.Node]*schema.Node
	// properties holds a subschema for each property that a group defines.
	properties map[propertyKey]*schema.Node
}

type propertyKey struct {
	group *schema.Node
	name  string
}

// itemsProperty is the name under which a list's items count as a property.
const itemsProperty = "\x00items"

// maxJoinRounds bounds the depth to which properties that are defined twice are followed.
const maxJoinRounds = 16

func newGroups(s *schema.Schema) *groups {
	g := &groups{parent: map[*schema.Node]*schema.Node{}}
	for _, n := range s.Nodes() {
		g.joinApplicators(s, n)
	}

	for range maxJoinRounds {
		if !g.collectProperties(s) {
			break
		}
	}

	return g
}

// joinApplicators joins a subschema with those that it applies to the same value.
func (g *groups) joinApplicators(s *schema.Schema, n *schema.Node) {
	for _, target := range n.Refs {
		g.join(n, target)
	}

	for _, m := range n.Members() {
		switch m.Key {
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			g.joinOneOrList(s, n, m.Value)
		case "dependentSchemas", "dependencies":
			g.joinOneOrList(s, n, m.Value)
			for _, dependent := range m.Value.Members() {
				g.join(n, s.NodeOf(dependent.Value))
			}
		}
	}
}

func (g *groups) joinOneOrList(s *schema.Schema, n *schema.Node, value *jsondoc.Value) {
	g.join(n, s.NodeOf(value))
	for _, item := range value.Items() {
		g.join(n, s.NodeOf(item))
	}
}

// collectProperties rebuilds g.properties, and joins the definitions of a property that a group has
// more than once. It reports whether it joined any.
func (g *groups) collectProperties(s *schema.Schema) (joined bool) {
	g.properties = map[propertyKey]*schema.Node{}
	define := func(n *schema.Node, name string, subschema *jsondoc.Value) {
		key := propertyKey{group: g.root(n), name: name}
		if earlier := g.properties[key]; earlier == nil {
			g.properties[key] = s.NodeOf(subschema)
		} else if g.join(earlier, s.NodeOf(subschema)) {
			joined = true
		}
	}

	for _, n := range s.Nodes() {
		for _, m := range n.Get("properties").Members() {
			define(n, m.Key, m.Value)
		}
		define(n, itemsProperty, n.Get("items"))
	}

	return joined
}

// defines reports whether any subschema in a node's group defines a property.
func (g *groups) defines(n *schema.Node, name string) bool {
	return g.properties[propertyKey{group: g.root(n), name: name}] != nil
}

func (g *groups) root(n *schema.Node) *schema.Node {
	for g.parent[n] != nil {
		if grandparent := g.parent[g.parent[n]]; grandparent != nil {
			g.parent[n] = grandparent
		}
		n = g.parent[n]
	}
	return n
}

// join merges the groups of two nodes, and reports whether they were separate. It ignores nil.
func (g *groups) join(a, b *schema.Node) bool {
	a = g.root(a)
	b = g.root(b)
	if a == b || a == nil || b == nil {
		return false
	}

	g.parent[b] = a
	return true
}
