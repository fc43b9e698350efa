package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// Names returns an object's properties in the schema's order, then those that are only required.
func (s Shape) Names() []string {
	var names []string
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			names = append(names, name)
			seen[name] = true
		}
	}

	// Inherited properties come first or last according to whether $ref or allOf is written before properties.
	visited := map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if visited[n] || !slices.Contains(s.nodes, n) {
			return
		}

		visited[n] = true
		for _, m := range n.Members() {
			switch m.Key {
			case "$ref":
				for _, target := range n.Refs {
					visit(target)
				}
			case "allOf":
				for _, item := range m.Value.Items() {
					visit(s.schema.byValue[item])
				}
			case "properties":
				for _, property := range s.Keyword(n, m.Key).Members() {
					add(property.Key)
				}
			}
		}
	}

	for _, n := range s.nodes {
		visit(n)
	}
	for _, name := range s.RequiredNames() {
		add(name)
	}

	return names
}

// RequiredNames returns the properties that must be present, in the schema's order. A name may repeat.
func (s Shape) RequiredNames() []string {
	var names []string
	for _, list := range s.Values("required") {
		for _, name := range list.Items() {
			names = append(names, name.Str())
		}
	}
	for _, tag := range s.tags {
		names = append(names, tag.Name)
	}

	return append(names, s.alsoRequired...)
}

// Required returns the set of properties that must be present.
func (s Shape) Required() map[string]bool {
	required := map[string]bool{}
	for _, name := range s.RequiredNames() {
		required[name] = true
	}
	return required
}

// Property returns the shape of an object's member, whether the schema names it or not.
func (s Shape) Property(name string) Shape {
	var subschemas []*jsondoc.Value
	for _, properties := range s.Values("properties") {
		if subschema := properties.Get(name); subschema != nil {
			subschemas = append(subschemas, subschema)
		}
	}

	for _, patterns := range s.Values("patternProperties") {
		for _, m := range patterns.Members() {
			if s.schema.NameMatches(m.Key, name) {
				subschemas = append(subschemas, m.Value)
			}
		}
	}

	if len(subschemas) == 0 {
		subschemas = s.additionalProperties()
	}

	return s.schema.ShapeOf(subschemas...)
}

func (s Shape) additionalProperties() []*jsondoc.Value {
	return append(s.Values("additionalProperties"), s.Values("unevaluatedProperties")...)
}

// Extra returns the shape of the members that the schema does not name. They are expected if the
// schema describes them, or allows them and names no others.
func (s Shape) Extra() (shape Shape, expected bool) {
	for _, patterns := range s.Values("patternProperties") {
		if patterns.Len() > 0 {
			return s.schema.ShapeOf(patterns.Members()[0].Value), true
		}
	}

	subschemas := s.additionalProperties()
	shape = s.schema.ShapeOf(subschemas...)
	if shape.Types() == 0 {
		return shape, false
	}

	return shape, len(subschemas) > 0 || len(s.Names()) == 0
}

// TupleLen returns how many leading items of a list have rules of their own.
func (s Shape) TupleLen() int {
	length := 0
	lists := append(s.Values("prefixItems"), s.Values("items")...)
	for _, list := range lists {
		length = max(length, len(list.Items()))
	}
	return length
}

// Item returns the shape of a list's item at an index.
func (s Shape) Item(index int) Shape { return s.schema.ShapeOf(s.ItemSubschemas(index)...) }

// ItemSubschemas returns the subschemas that apply to a list's item at an index.
func (s Shape) ItemSubschemas(index int) []*jsondoc.Value {
	var subschemas []*jsondoc.Value
	for _, n := range s.nodes {
		prefix := s.Keyword(n, "prefixItems")
		rest := s.Keyword(n, "items")
		if rest.Kind() == jsondoc.Array { // A tuple, as drafts before 2020-12 write it.
			prefix = rest
			rest = s.Keyword(n, "additionalItems")
		}

		if index < len(prefix.Items()) {
			subschemas = append(subschemas, prefix.Items()[index])
		} else if rest != nil {
			subschemas = append(subschemas, rest)
		}
	}

	if len(subschemas) == 0 {
		return s.Values("unevaluatedItems")
	}
	return subschemas
}
