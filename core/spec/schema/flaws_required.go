package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// families groups the subschemas that may describe the same value. One that is shared joins all that
// use it, which can hide a flaw but never invents one.
type families map[*node]*node

func (f families) head(n *node) *node {
	for f[n] != nil {
		if above := f[f[n]]; above != nil {
			f[n] = above
		}
		n = f[n]
	}
	return n
}

// join reports whether the two were apart.
func (f families) join(a, b *node) bool {
	a = f.head(a)
	b = f.head(b)
	if a == b || a == nil || b == nil {
		return false
	}

	f[b] = a
	return true
}

// field is a property of a family.
type field struct {
	family *node
	name   string
}

// itemsField stands for a list's items among its fields.
const itemsField = "\x00items"

// maxJoinRounds bounds the depth to which fields that are defined twice are followed.
const maxJoinRounds = 16

// definedFields groups the subschemas, and returns the fields that each group defines.
func (x *index) definedFields() (families, map[field]*node) {
	f := families{}
	for _, n := range x.nodes {
		for _, target := range n.refs {
			f.join(n, target)
		}

		for _, m := range n.Members() {
			if slices.Contains([]string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}, m.Key) {
				f.join(n, x.byValue[m.Value])
				for _, item := range m.Value.Items() {
					f.join(n, x.byValue[item])
				}

				for _, dependent := range m.Value.Members() {
					if strings.HasPrefix(m.Key, "depend") {
						f.join(n, x.byValue[dependent.Value])
					}
				}
			}
		}
	}

	var defined map[field]*node
	for round, joined := 0, true; joined && round < maxJoinRounds; round++ {
		defined = map[field]*node{}
		joined = false
		for _, n := range x.nodes {
			for _, m := range append(slices.Clip(n.Get("properties").Members()), jsondoc.Pair(itemsField, n.Get("items"))) {
				if key, subschema := (field{f.head(n), m.Key}), x.byValue[m.Value]; defined[key] == nil {
					defined[key] = subschema
				} else if f.join(defined[key], subschema) {
					joined = true
				}
			}
		}
	}

	return f, defined
}

// maxGuesses bounds the names that are compared with all of an object's properties.
const maxGuesses = 20

func (c *critic) requiredNames() {
	if !slices.ContainsFunc(c.nodes, requiresOthers) {
		return
	}

	f, defined := c.definedFields()
	// An open family may define a name in a way that is not seen here, or has a finding already.
	open := map[*node]bool{}
	for _, n := range c.nodes {
		if n.Get("patternProperties").Len()+n.Get("additionalProperties").Len()+n.Get("unevaluatedProperties").Len() > 0 {
			open[f.head(n)] = true
		}
	}

	for _, found := range c.findings {
		if above, key := splitPointer(found.Pointer); slices.Contains(refKeywords, key) || human.Likely(key, []string{"properties"}) != "" {
			open[f.head(c.byPointer[above])] = true
		}
	}

	guesses := 0
	for _, n := range c.nodes {
		for i, name := range n.Get("required").Items() {
			if family := f.head(n); open[family] || defined[field{family, name.Str()}] != nil || forbids(n, name.Str()) {
				continue
			}

			hint := ""
			guesses++
			if guesses <= maxGuesses {
				if meant := human.Likely(name.Str(), n.Get("properties").Keys()); meant != "" {
					hint = "; " + human.Line(meant, 60) + " is likely meant"
				}
			}

			c.report(ruleUndefined, jsondoc.Item(jsondoc.Child(n.at, "required"), i), "%q is required, but is not among the properties%s", human.Line(name.Str(), 60), hint)
		}
	}
}

func requiresOthers(n *node) bool {
	return slices.ContainsFunc(n.Get("required").Items(), func(name *jsondoc.Value) bool { return n.Get("properties").Get(name.Str()) == nil })
}

// forbids reports whether a subschema refuses every object that has a property.
func forbids(n *node, name string) bool {
	own := n.Get("properties").Get(name)
	return own.IsFalse() || own == nil && n.Get("additionalProperties").IsFalse() && n.Get("patternProperties").Len() == 0
}

func splitPointer(pointer string) (above, key string) {
	last := strings.LastIndexByte(pointer, '/')
	return pointer[:max(last, 0)], pointer[last+1:]
}
