package schema

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// OpenAPI's discriminator, which pydantic writes too, is spelled out here as plain JSON Schema: each branch requires
// the tag and fixes its values. So validation, forms, samples and comparisons all honour it without knowing of it.
// Spelling out a schema for a second time changes nothing.

// withDiscriminators returns the schema with every discriminator spelled out.
func (s *Schema) withDiscriminators(deadline time.Time) *Schema {
	s = s.rewritten(s.inheritanceRewrites(deadline))

	changes := rewrites{}
	for _, n := range s.discriminators() {
		if time.Now().After(deadline) {
			break
		}
		for _, union := range unionsOf(n) {
			s.tagBranches(n, union, changes)
		}
	}

	return s.rewritten(changes)
}

// discriminators returns the subschemas that have one.
func (s *Schema) discriminators() []*Node {
	var owners []*Node
	for _, n := range s.nodes {
		if discriminatorOf(n.Value) != "" {
			owners = append(owners, n)
		}
	}
	return owners
}

// tagBranches makes each object in a union require the tag, and gives it its values if it has none of its own.
func (s *Schema) tagBranches(owner *Node, union *jsondoc.Value, changes rewrites) {
	name := discriminatorOf(owner.Value)
	tag := s.tagOf(union)
	haveOwnValues := tag != nil && tag.name == name

	for _, branch := range s.exactBranches(union) {
		if len(branch.nodes) == 0 || !branch.allowsObject() || branch.Property(name).Types() == 0 {
			continue
		}

		var values []*jsondoc.Value
		if definition := branch.definition(); definition != nil && !branch.hasDiscriminator(name) {
			keys := mappedKeys(owner, definition)
			if keys == nil && !haveOwnValues {
				keys = nameAsKeys(definition)
			}

			property := branch.AndExact(owner).Property(name)
			values = tagValues(keys, property)
			if len(values) == len(branch.Property(name).Choices()) { // There is nothing to narrow.
				values = nil
			}
		}

		if len(values) > 0 || !branch.Required()[name] {
			changes.add(branch.nodes[0].Value, s.tagRequirer(name, values))
		}
	}
}

// hasDiscriminator reports whether a branch is itself a union with a tag of this name, whose branches have the values.
func (s Shape) hasDiscriminator(name string) bool {
	return slices.ContainsFunc(s.nodes, func(n *Node) bool {
		return discriminatorOf(n.Value) == name && len(unionsOf(n)) > 0
	})
}

// definition returns the subschema that a branch stands for, or nil if it is written in place. An allOf with more in
// it than the reference extends that subschema, and is not the same.
func (s Shape) definition() *Node {
	for _, n := range s.nodes {
		if len(n.Refs) > 0 {
			return n.Refs[0]
		}
		if n.Get("allOf").Len() != 1 || n.Get("properties") != nil {
			break
		}
	}

	return nil
}

// definitionName returns the key under which a subschema is defined. The root has none.
func definitionName(n *Node) string {
	keys := jsondoc.SplitPointer(n.Pointer)
	if len(keys) == 0 {
		return ""
	}
	return keys[len(keys)-1]
}

func mappingOf(n *Node) []jsondoc.Member { return n.Get("discriminator").Get("mapping").Members() }

// mappedKeys returns the keys that a discriminator maps to a definition. A mapping may give a reference or a bare name.
func mappedKeys(owner, definition *Node) []string {
	var keys []string
	for _, m := range mappingOf(owner) {
		target, isResolved := owner.mapped[m.Key]
		targetName, _ := url.PathUnescape(path.Base(m.Value.Str()))
		if target == definition || !isResolved && targetName == definitionName(definition) {
			keys = append(keys, m.Key)
		}
	}

	return keys
}

// nameAsKeys returns the key of a definition that no mapping has.
func nameAsKeys(definition *Node) []string {
	if name := definitionName(definition); name != "" {
		return []string{name}
	}
	return nil
}

// tagValues returns the values of a tag that some keys stand for. A constant holds whatever the keys are.
func tagValues(keys []string, property Shape) []*jsondoc.Value {
	if choices := property.Choices(); len(choices) == 1 {
		return []*jsondoc.Value{choices[0].Value}
	}

	var values []*jsondoc.Value
	for _, key := range keys {
		if value := tagValue(key, property); value != nil {
			values = append(values, value)
		}
	}

	return distinctBy(values, ValueKey)
}

// tagValue returns the value of a tag that a key stands for, or nil if the tag cannot have it. Keys are always text,
// even if the tag is a number.
func tagValue(key string, property Shape) *jsondoc.Value {
	if choices := property.Choices(); len(choices) > 0 {
		i := slices.IndexFunc(choices, func(c Choice) bool { return c.Value.Text() == key })
		if i < 0 {
			i = slices.IndexFunc(choices, func(c Choice) bool { return strings.EqualFold(c.Value.Text(), key) })
		}
		if i < 0 {
			return nil
		}
		return choices[i].Value
	}

	types := property.DeclaredTypes()
	if types&String != 0 {
		return jsondoc.NewString(key)
	}
	if literal, err := jsondoc.Parse(strings.ToLower(key)); err == nil && types.Allows(literal) {
		return literal
	}
	return nil
}

// tagRequirer returns a change that makes a subschema require a tag, with one of some values if there are any.
func (s *Schema) tagRequirer(name string, values []*jsondoc.Value) func(*jsondoc.Value) *jsondoc.Value {
	return func(subschema *jsondoc.Value) *jsondoc.Value {
		subschema = s.extensible(subschema)

		required := subschema.Get("required").Items()
		if tag := jsondoc.NewString(name); jsondoc.Index(required, tag) < 0 {
			subschema = subschema.With("required", jsondoc.NewArray(append(slices.Clip(required), tag)...))
		}
		if len(values) == 0 {
			return subschema
		}

		properties := subschema.Get("properties")
		property := s.extensible(properties.Get(name)).With("enum", jsondoc.NewArray(values...))
		return subschema.With("properties", properties.With(name, property))
	}
}

// extensible returns a subschema, which may be nil, in a form that more keywords can be added to.
func (s *Schema) extensible(subschema *jsondoc.Value) *jsondoc.Value {
	if s.draft >= 2019 || subschema.Get("$ref") == nil {
		return subschema
	}

	// Older drafts ignore the keywords beside a reference.
	return jsondoc.NewObject(jsondoc.Pair("allOf", jsondoc.NewArray(subschema)))
}
