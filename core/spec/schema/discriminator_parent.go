package schema

import (
	"net/url"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
)

// In OpenAPI, a discriminator may be on a parent that other definitions extend with allOf. A reference to the parent
// then means any of its children, whether or not it lists them in a oneOf. If it does, a validator that knows only
// JSON Schema goes round in a circle. So the parent's own rules become a base for the children to extend instead.

// baseKeyword holds a parent's base.
const baseKeyword = "x-base"

// extension is one definition's extending of another.
type extension struct {
	child *Node
	// reference is the item of the child's allOf that refers to the parent.
	reference *Node
}

// family is a parent that has a discriminator, with its descendants.
type family struct {
	schema *Schema
	parent *Node
	// extensions has those of the whole schema, by the definition that is extended.
	extensions map[*Node][]extension
	// discriminators are all the subschemas that have one.
	discriminators []*Node
}

func (s *Schema) inheritanceRewrites(deadline time.Time) rewrites {
	discriminators := s.discriminators()
	if len(discriminators) == 0 {
		return nil
	}

	changes := rewrites{}
	extensions := s.extensions()
	for _, n := range discriminators {
		if len(extensions[n]) == 0 || n.base != s.root.base {
			continue
		}

		f := family{schema: s, parent: n, extensions: extensions, discriminators: discriminators}
		f.rewrite(changes, deadline)
		if time.Now().After(deadline) {
			return nil // Half of a family would reject the other half.
		}
	}

	return changes
}

// extensions returns every definition that has a reference in its allOf, by that reference's target.
func (s *Schema) extensions() map[*Node][]extension {
	isReferred := map[*Node]bool{}
	for _, n := range s.nodes {
		for _, target := range n.Refs {
			isReferred[target] = true
		}
		for _, target := range n.mapped {
			isReferred[target] = true
		}
	}

	extensions := map[*Node][]extension{}
	for _, n := range s.nodes {
		// A field that wraps a reference in allOf, to describe it, uses the parent and does not extend it.
		if !isDefinition(n) && (!isReferred[n] || n == s.root) || n.base != s.root.base {
			continue
		}

		for _, item := range n.Get("allOf").Items() {
			if reference := s.byValue[item]; reference != nil && len(reference.Refs) > 0 {
				parent := reference.Refs[0]
				extensions[parent] = append(extensions[parent], extension{child: n, reference: reference})
			}
		}
	}

	return extensions
}

func isDefinition(n *Node) bool {
	keys := jsondoc.SplitPointer(n.Pointer)
	return len(keys) == 2 && (keys[0] == "$defs" || keys[0] == "definitions")
}

// descendants returns a definition, and then all that extend it at any remove.
func (f family) descendants(ancestor *Node) []*Node {
	found := []*Node{ancestor}
	for i := 0; i < len(found) && i < maxTagValues; i++ {
		for _, e := range f.extensions[found[i]] {
			if !slices.Contains(found, e.child) {
				found = append(found, e.child)
			}
		}
	}

	return found
}

// listed returns the definitions that the parent's own unions refer to.
func (f family) listed() []*Node {
	var definitions []*Node
	for _, union := range unionsOf(f.parent) {
		for _, branch := range f.schema.exactBranches(union) {
			definitions = append(definitions, branch.definition())
		}
	}
	return definitions
}

func (f family) rewrite(changes rewrites, deadline time.Time) {
	children := f.descendants(f.parent)[1:]
	listed := f.listed()
	isListed := func(child *Node) bool { return slices.Contains(listed, child) }
	if len(listed) > 0 && !slices.ContainsFunc(children, isListed) {
		return // These add to a union, and are not its variants.
	}

	base := jsondoc.NewString(referenceTo(jsondoc.Child(f.parent.Pointer, baseKeyword)))
	for _, e := range f.extensions[f.parent] {
		changes.add(e.reference.Value, func(v *jsondoc.Value) *jsondoc.Value { return v.With("$ref", base) })
	}

	var branches []*jsondoc.Value
	for _, child := range children {
		if time.Now().After(deadline) {
			return
		}

		// A child's rules hold for its descendants too, so it must allow their tags.
		changes.add(child.Value, f.requirer(f.descendants(child)...))

		reference := jsondoc.NewObject(jsondoc.Pair("$ref", jsondoc.NewString(referenceTo(child.Pointer))))
		branches = append(branches, f.requirer(child)(reference))
	}

	branches = append(branches, f.otherBranches(children)...)
	changes.add(f.parent.Value, func(parent *jsondoc.Value) *jsondoc.Value {
		parent = parent.With(baseKeyword, baseOf(parent))
		if len(listed) > 0 {
			return parent
		}
		return parent.With("oneOf", jsondoc.NewArray(branches...))
	})
}

// requirer returns a change that makes a subschema require the tag of one of some members of the family.
func (f family) requirer(members ...*Node) func(*jsondoc.Value) *jsondoc.Value {
	name := discriminatorOf(f.parent.Value)

	var values []*jsondoc.Value
	for _, member := range members {
		property := f.schema.ExactShape(member).Property(name)
		values = append(values, tagValues(f.keysOf(member), property)...)
	}

	return f.schema.tagRequirer(name, distinctBy(values, ValueKey))
}

// keysOf returns a member's keys in every mapping of the family's tag, or else its name. The mapping is often on a
// union of the children, and not on their parent.
func (f family) keysOf(member *Node) []string {
	var keys []string
	for _, owner := range f.discriminators {
		if discriminatorOf(owner.Value) == discriminatorOf(f.parent.Value) {
			keys = append(keys, mappedKeys(owner, member)...)
		}
	}

	if keys == nil {
		return nameAsKeys(member)
	}
	return keys
}

// otherBranches returns a branch for each key that is mapped to the parent itself, or to something that the schema
// does not have. Only the parent's rules are known for those.
func (f family) otherBranches(children []*Node) []*jsondoc.Value {
	isChilds := map[string]bool{}
	for _, child := range children {
		for _, key := range mappedKeys(f.parent, child) {
			isChilds[key] = true
		}
	}

	name := discriminatorOf(f.parent.Value)
	property := f.schema.ExactShape(f.parent).Property(name)

	var branches []*jsondoc.Value
	for _, m := range mappingOf(f.parent) {
		if value := tagValue(m.Key, property); value != nil && !isChilds[m.Key] {
			branches = append(branches, f.schema.tagRequirer(name, []*jsondoc.Value{value})(nil))
		}
	}

	return branches
}

// baseOf returns a parent's constraints, apart from its union.
func baseOf(parent *jsondoc.Value) *jsondoc.Value {
	return parent.MapChildren(func(keyword string, value *jsondoc.Value) *jsondoc.Value {
		if keyword == "oneOf" || keyword == "anyOf" || !IsConstraint(keyword, value) {
			return nil
		}
		return value
	})
}

func referenceTo(pointer string) string {
	address := url.URL{Fragment: pointer}
	return "#" + address.EscapedFragment()
}
