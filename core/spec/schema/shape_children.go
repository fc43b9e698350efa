package schema

import (
	"slices"
	"time"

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

	// What a schema extends comes before what it adds, unless it lists its own properties first.
	visited := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if visited[n] || !slices.Contains(s.parts, n) {
			return
		}

		visited[n] = true
		for _, m := range n.Members() {
			switch m.Key {
			case "$ref":
				for _, target := range n.refs {
					visit(target)
				}
			case "allOf":
				for _, item := range m.Value.Items() {
					visit(s.schema.byValue[item])
				}
			case "properties":
				for _, property := range s.keyword(n, m.Key).Members() {
					add(property.Key)
				}
			}
		}
	}

	for _, n := range s.parts {
		visit(n)
	}

	for _, name := range s.requiredNames() {
		add(name)
	}

	return names
}

func (s Shape) requiredNames() []string {
	var names []string
	for _, list := range s.values("required") {
		for _, name := range list.Items() {
			names = append(names, name.Str())
		}
	}
	return append(names, s.alsoRequired...)
}

// Required returns the set of properties that must be present.
func (s Shape) Required() map[string]bool {
	required := map[string]bool{}
	for _, name := range s.requiredNames() {
		required[name] = true
	}
	return required
}

// Property returns the shape of an object's member, whether the schema names it or not.
func (s Shape) Property(name string) Shape {
	var subschemas []*jsondoc.Value
	for _, properties := range s.values("properties") {
		if subschema := properties.Get(name); subschema != nil {
			subschemas = append(subschemas, subschema)
		}
	}

	for _, patterns := range s.values("patternProperties") {
		for _, m := range patterns.Members() {
			if s.schema.nameMatches(m.Key, name) {
				subschemas = append(subschemas, m.Value)
			}
		}
	}

	if len(subschemas) == 0 {
		subschemas = append(s.values("additionalProperties"), s.values("unevaluatedProperties")...)
	}

	return s.of(subschemas...)
}

// Extra returns the shape of members that the schema does not name, and whether it invites them.
func (s Shape) Extra() (shape Shape, invited bool) {
	for _, patterns := range s.values("patternProperties") {
		if patterns.Len() > 0 {
			return s.of(patterns.Members()[0].Value), true
		}
	}

	rules := append(s.values("additionalProperties"), s.values("unevaluatedProperties")...)
	shape = s.of(rules...)
	return shape, shape.Types() != 0 && (len(rules) > 0 || len(s.Names()) == 0)
}

// TupleLen returns how many leading items of a list have rules of their own.
func (s Shape) TupleLen() int {
	length := 0
	for _, list := range append(s.values("prefixItems"), s.values("items")...) {
		length = max(length, len(list.Items()))
	}
	return length
}

// Item returns the shape of a list's item at an index.
func (s Shape) Item(index int) Shape {
	var subschemas []*jsondoc.Value
	for _, n := range s.parts {
		prefix := s.keyword(n, "prefixItems")
		rest := s.keyword(n, "items")
		if rest.Kind() == jsondoc.Array {
			prefix = rest
			rest = s.keyword(n, "additionalItems")
		}

		if index < len(prefix.Items()) {
			rest = prefix.Items()[index]
		}
		if rest != nil {
			subschemas = append(subschemas, rest)
		}
	}

	if len(subschemas) == 0 {
		subschemas = s.values("unevaluatedItems")
	}

	return s.of(subschemas...)
}

// Conditional reports whether the shape depends on its value.
func (s Shape) Conditional() bool {
	return slices.ContainsFunc([]string{"if", "dependencies", "dependentSchemas", "dependentRequired"},
		func(keyword string) bool { return s.Annotation(keyword) != nil })
}

// Given returns the shape with the conditions applied that hold for a value.
func (s Shape) Given(value *jsondoc.Value, deadline time.Time) Shape {
	return s.given(s.schema.quick, value, deadline)
}

func (s Shape) given(v *validator, value *jsondoc.Value, deadline time.Time) Shape {
	for i := 0; i < len(s.parts); i++ { // A condition that holds may add parts.
		n := s.parts[i]
		if condition := s.keyword(n, "if"); condition != nil && s.schema.draft >= 7 {
			outcome := "else"
			if v.accepts(s.schema.byValue[condition], value, deadline) {
				outcome = "then"
			}
			s = s.and(s.schema.byValue[n.Get(outcome)])
		}

		for _, keyword := range []string{"dependencies", "dependentSchemas", "dependentRequired"} {
			for _, m := range s.keyword(n, keyword).Members() {
				if value.Get(m.Key) != nil {
					s = s.dependOn(m.Value, v, value, deadline)
				}
			}
		}
	}

	return s
}

func (s Shape) dependOn(dependency *jsondoc.Value, v *validator, value *jsondoc.Value, deadline time.Time) Shape {
	for _, name := range dependency.Items() {
		s.alsoRequired = append(slices.Clip(s.alsoRequired), name.Str())
	}

	// A dependency that is a oneOf picks its alternative by the value, not by a picker.
	for _, item := range dependency.Get("oneOf").Items() {
		if properties := item.Get("properties").Members(); len(properties) > 0 {
			selector := properties[0]
			if held := value.Get(selector.Key); held != nil && v.accepts(s.schema.byValue[selector.Value], held, deadline) {
				return s.settle(dependency.Get("oneOf")).and(s.schema.byValue[dependency], s.schema.byValue[item])
			}
		}
	}

	return s.and(s.schema.byValue[dependency])
}
