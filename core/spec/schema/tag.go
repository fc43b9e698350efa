package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// A union is tagged if its objects all have one property, the tag, whose value tells them apart. That holds with or
// without the discriminator keyword, since discriminator.go spells that keyword out as constants.

// These bound the search for a union's tag.
const (
	maxTagCandidates = 50
	maxTagValues     = 1000
	maxTagDepth      = 4
	maxTagSteps      = 5000
)

// Tag is the property that names a variant of a union, with its value in that variant.
type Tag struct {
	Name  string
	Value *jsondoc.Value
}

// unionTag is the tag of a whole union.
type unionTag struct {
	name string
	// choices has the tag's values in each branch, by position. A branch that is not an object has none.
	choices [][]Choice
}

// branchOf returns the position of the branch that a value of the tag names, or -1.
func (t *unionTag) branchOf(value *jsondoc.Value) int {
	return slices.IndexFunc(t.choices, func(choices []Choice) bool { return hasChoice(choices, value) })
}

func hasChoice(choices []Choice, value *jsondoc.Value) bool {
	return slices.ContainsFunc(choices, func(c Choice) bool { return jsondoc.Equal(c.Value, value) })
}

// discriminatorOf returns the property that a subschema's discriminator names, or "". OpenAPI 2 gives only the name.
func discriminatorOf(subschema *jsondoc.Value) string {
	discriminator := subschema.Get("discriminator")
	if discriminator.Kind() == jsondoc.String {
		return discriminator.Str()
	}
	return discriminator.Get("propertyName").Str()
}

// unionsOf returns a subschema's own oneOf and anyOf lists.
func unionsOf(n *Node) []*jsondoc.Value {
	lists := []*jsondoc.Value{n.Get("oneOf"), n.Get("anyOf")}
	return slices.DeleteFunc(lists, func(list *jsondoc.Value) bool { return len(list.Items()) == 0 })
}

// tagOf returns a union's tag, or nil if it has none.
func (s *Schema) tagOf(union *jsondoc.Value) *unionTag {
	cached, ok := s.unionTags.Load(union)
	if !ok {
		cached = s.findTag(union)
		s.unionTags.Store(union, cached)
	}

	tag, _ := cached.(*unionTag)
	return tag
}

func (s *Schema) findTag(union *jsondoc.Value) *unionTag {
	branches := s.exactBranches(union)
	objects := slices.DeleteFunc(slices.Clone(branches), func(branch Shape) bool { return !branch.allowsObject() })
	owner := s.unionOwners[union]
	if len(objects) < 2 || owner == nil {
		return nil
	}

	var names []string
	if declared := discriminatorOf(owner.Value); declared != "" {
		names = append(names, declared)
	}
	for _, branch := range objects[0].withBranches() {
		names = append(names, branch.Names()...)
	}

	search := tagSearch{stepsLeft: maxTagSteps}
	for _, name := range firstN(names, maxTagCandidates) {
		if choices := search.inEach(branches, name, 0); choices != nil && areDisjoint(choices) {
			return &unionTag{name: name, choices: choices}
		}
	}

	return nil
}

// exactBranches returns the shape of each branch of a union, by position.
func (s *Schema) exactBranches(union *jsondoc.Value) []Shape {
	branches := make([]Shape, len(union.Items()))
	for i, item := range union.Items() {
		branches[i] = s.ExactShape(s.byValue[item])
	}
	return branches
}

func (s Shape) allowsObject() bool {
	_, isEnum := s.Enum()
	return s.DeclaredTypes()&Object != 0 && !isEnum
}

// areDisjoint reports whether no value is in two lists, and there are few enough to choose from.
func areDisjoint(lists [][]Choice) bool {
	seen := map[string]bool{}
	for _, choice := range slices.Concat(lists...) {
		key := ValueKey(choice.Value)
		if seen[key] || len(seen) == maxTagValues {
			return false
		}
		seen[key] = true
	}

	return true
}

// tagSearch finds the values that a property can have, also through nested unions.
type tagSearch struct {
	stepsLeft int
}

// inEach returns a property's values in each branch, or nil unless every object has a fixed set of them.
func (t *tagSearch) inEach(branches []Shape, name string, depth int) [][]Choice {
	lists := make([][]Choice, len(branches))
	for i, branch := range branches {
		if !branch.allowsObject() {
			continue
		}

		lists[i] = t.in(branch, name, depth)
		if len(lists[i]) == 0 {
			return nil
		}
	}

	return lists
}

// in returns a property's values in one object, or nil if they are not a fixed set.
func (t *tagSearch) in(object Shape, name string, depth int) []Choice {
	t.stepsLeft--
	if t.stepsLeft < 0 || depth > maxTagDepth {
		return nil
	}

	own := object.Property(name).Choices()
	if len(own) > maxTagValues {
		return nil
	}
	if len(own) == 1 {
		return own
	}

	for _, union := range object.OpenUnions() {
		if lists := t.inEach(object.schema.exactBranches(union), name, depth+1); lists != nil {
			return distinctBy(slices.Concat(lists...), func(c Choice) string { return ValueKey(c.Value) })
		}
	}

	return own
}

// distinctBy keeps the first of the items that have the same key.
func distinctBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated
	})
}

// TagValue returns the value that a property has because it is the tag of a chosen variant, or else nil.
func (s Shape) TagValue(name string) *jsondoc.Value {
	for _, tag := range s.tags {
		if tag.Name == name {
			return tag.Value
		}
	}
	return nil
}

// hasTagsOf reports whether a value has the tags of the shape's chosen variants. Only an object needs them.
func (s Shape) hasTagsOf(value *jsondoc.Value) bool {
	return value.Kind() != jsondoc.Object || !slices.ContainsFunc(s.tags, func(tag Tag) bool {
		return !jsondoc.Equal(value.Get(tag.Name), tag.Value)
	})
}

// isRuledOutByTag reports whether a branch of a union contradicts a tag that an enclosing union has chosen.
func (s Shape) isRuledOutByTag(branch Shape) bool {
	return slices.ContainsFunc(s.tags, func(tag Tag) bool {
		search := tagSearch{stepsLeft: maxTagSteps}
		choices := search.in(branch, tag.Name, 0)
		return !branch.allowsObject() || len(choices) > 0 && !hasChoice(choices, tag.Value)
	})
}
