package schema

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"a2adesk/core/base/jsondoc"
)

// valuesPerWeight is how many values weigh as much as one problem, since a failure may keep its value in memory.
const valuesPerWeight = 64

// hasEnoughFailures reports whether no more problems would be listed, so that the other children can be skipped.
func (v *largeVisit) hasEnoughFailures() bool { return v.weight >= maxProblems }

func (v *largeVisit) tryChild(
	s *jsonschema.Schema, key func() string, child *jsondoc.Value,
) *jsonschema.ValidationError {
	if child.IsLarge() {
		return v.check.validate(s, child, append(slices.Clip(v.path), key()), nil)
	}

	failure := v.check.validateSmall(s, child)
	if failure != nil {
		moveUnder(failure, append(slices.Clip(v.path), key()))
	}
	return failure
}

// requireOfChild applies a subschema, which may be nil, to a child, and keeps its failure.
func (v *largeVisit) requireOfChild(s *jsonschema.Schema, key func() string, child *jsondoc.Value) {
	if s == nil {
		return
	}

	if failure := v.tryChild(s, key, child); failure != nil {
		v.failures = append(v.failures, failure)
		v.weight += countLeaves(failure)
		if !child.IsLarge() {
			v.weight += child.Count() / valuesPerWeight
		}
	}
}

// moveUnder puts a path before each location in a tree of failures.
func moveUnder(failure *jsonschema.ValidationError, path []string) {
	failure.InstanceLocation = slices.Concat(path, failure.InstanceLocation)
	for _, cause := range failure.Causes {
		moveUnder(cause, path)
	}
}

func countLeaves(failure *jsonschema.ValidationError) int {
	leaves := 0
	for _, cause := range failure.Causes {
		leaves += countLeaves(cause)
	}
	return max(leaves, 1)
}

func (v *largeVisit) applyArrayKeywords() {
	s := v.schema
	length := v.value.Len()
	if s.UnevaluatedItems != nil {
		panic(abort{needsWholeError{"unevaluatedItems"}})
	}

	if s.MinItems != nil && length < *s.MinItems {
		v.fail(&kind.MinItems{Got: length, Want: *s.MinItems})
	}
	if s.MaxItems != nil && length > *s.MaxItems {
		v.fail(&kind.MaxItems{Got: length, Want: *s.MaxItems})
	}
	if s.UniqueItems {
		v.requireUniqueItems()
	}

	v.applyItems()
	if s.Contains != nil {
		v.applyContains()
	}
}

func (v *largeVisit) applyItems() {
	s := v.schema
	first := s.PrefixItems
	rest := s.Items2020

	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		rest = items
	case []*jsonschema.Schema:
		first = items
		rest, _ = s.AdditionalItems.(*jsonschema.Schema)
		if extra := v.value.Len() - len(first); extra > 0 && s.AdditionalItems == false {
			v.fail(&kind.AdditionalItems{Count: extra})
		}
	}

	for i, item := range v.value.EachItem {
		itemSchema := rest
		if i < len(first) {
			itemSchema = first[i]
		}
		if itemSchema == nil || v.hasEnoughFailures() {
			return
		}

		v.requireOfChild(itemSchema, func() string { return strconv.Itoa(i) }, item)
	}
}

func (v *largeVisit) applyContains() {
	s := v.schema
	needed := 1
	if s.MinContains != nil {
		needed = *s.MinContains
	}

	enough := needed
	if s.MaxContains != nil {
		enough = max(needed, *s.MaxContains+1)
	}

	matches := 0
	for i, item := range v.value.EachItem {
		if matches == enough {
			break
		}
		if v.tryChild(s.Contains, func() string { return strconv.Itoa(i) }, item) == nil {
			matches++
		}
	}

	switch {
	case matches >= needed:
	case s.MinContains != nil:
		v.fail(&kind.MinContains{Want: needed})
	default:
		v.fail(&kind.Contains{})
	}
	if s.MaxContains != nil && matches > *s.MaxContains {
		v.fail(&kind.MaxContains{Want: *s.MaxContains})
	}
}

// requireUniqueItems keeps a hash table of its own, because a map would take several times the size of the items.
func (v *largeVisit) requireUniqueItems() {
	type slot struct {
		hash uint32
		// position counts from 1, so that 0 marks a free slot.
		position uint32
	}

	slots := make([]slot, v.value.Len()+v.value.Len()/4+1)
	size := uint64(len(slots))
	for i, item := range v.value.EachItem {
		v.check.validator.step()

		hash := hashOf(item)
		at := hash % size
		for ; slots[at].position != 0; at = (at + 1) % size {
			earlier := int(slots[at].position) - 1
			if slots[at].hash == uint32(hash>>32) && jsondoc.Equal(v.value.Item(earlier), item) {
				v.fail(&kind.UniqueItems{Duplicates: [2]int{earlier, i}})
				return
			}
		}

		slots[at] = slot{hash: uint32(hash >> 32), position: uint32(i + 1)}
	}
}

var hashSeed = maphash.MakeSeed()

// hashOf is the same for values that are equal, however they are spelled.
func hashOf(value *jsondoc.Value) uint64 {
	hash := uint64(value.Kind())
	switch value.Kind() {
	case jsondoc.Array:
		for _, item := range value.EachItem {
			hash = maphash.Comparable(hashSeed, [2]uint64{hash, hashOf(item)})
		}
	case jsondoc.Object:
		for key, member := range value.EachDistinctMember {
			hash += maphash.Comparable(hashSeed, [2]uint64{maphash.String(hashSeed, key), hashOf(member)})
		}
	case jsondoc.Number:
		if value.IsOversized() {
			panic(abort{errOversized})
		}
		hash = maphash.String(hashSeed, value.Rat().RatString())
	default:
		hash += maphash.String(hashSeed, value.Text())
	}

	return hash
}

func (v *largeVisit) applyObjectKeywords() {
	s := v.schema
	if s.UnevaluatedProperties != nil {
		panic(abort{needsWholeError{"unevaluatedProperties"}})
	}

	if s.MinProperties != nil || s.MaxProperties != nil {
		v.applyMemberCounts()
	}
	if missing := v.missing(s.Required); missing != nil {
		v.fail(&kind.Required{Missing: missing})
	}
	v.applyDependencies()

	appliesToEveryKey := len(s.PatternProperties) > 0 || s.PropertyNames != nil ||
		(s.AdditionalProperties != nil && s.AdditionalProperties != true)
	if appliesToEveryKey {
		v.applyToEachMember()
		return
	}

	for key, property := range s.Properties {
		if member := v.value.Get(key); member != nil {
			v.requireOfChild(property, func() string { return key }, member)
		}
	}
}

func (v *largeVisit) applyMemberCounts() {
	count := 0
	for range v.value.EachDistinctMember {
		v.check.validator.step()
		count++
	}

	s := v.schema
	if s.MinProperties != nil && count < *s.MinProperties {
		v.fail(&kind.MinProperties{Got: count, Want: *s.MinProperties})
	}
	if s.MaxProperties != nil && count > *s.MaxProperties {
		v.fail(&kind.MaxProperties{Got: count, Want: *s.MaxProperties})
	}
}

func (v *largeVisit) has(key string) bool { return v.value.Rank(key) >= 0 }

func (v *largeVisit) missing(keys []string) (missing []string) {
	for _, key := range keys {
		if !v.has(key) {
			missing = append(missing, key)
		}
	}
	return missing
}

func (v *largeVisit) applyDependencies() {
	for key, dependency := range v.schema.Dependencies {
		if !v.has(key) {
			continue
		}

		switch needs := dependency.(type) {
		case *jsonschema.Schema:
			v.require(needs)
		case []string:
			if missing := v.missing(needs); missing != nil {
				v.fail(&kind.Dependency{Prop: key, Missing: missing})
			}
		}
	}

	for key, needs := range v.schema.DependentSchemas {
		if v.has(key) {
			v.require(needs)
		}
	}

	for key, needs := range v.schema.DependentRequired {
		if missing := v.missing(needs); missing != nil && v.has(key) {
			v.fail(&kind.DependentRequired{Prop: key, Missing: missing})
		}
	}
}

func (v *largeVisit) applyToEachMember() {
	s := v.schema
	additional, _ := s.AdditionalProperties.(*jsonschema.Schema)

	for key, member := range v.value.EachDistinctMember {
		if v.hasEnoughFailures() {
			return
		}
		v.check.validator.step()

		name := func() string { return key }
		property, isKnown := s.Properties[key]
		v.requireOfChild(property, name, member)
		for pattern, matching := range s.PatternProperties {
			if pattern.MatchString(key) {
				isKnown = true
				v.requireOfChild(matching, name, member)
			}
		}

		switch {
		case isKnown:
		case s.AdditionalProperties == false:
			v.fail(&kind.AdditionalProperties{Properties: []string{key}})
			v.weight++
		default:
			v.requireOfChild(additional, name, member)
		}

		v.applyPropertyNames(key)
	}
}

func (v *largeVisit) applyPropertyNames(key string) {
	if v.schema.PropertyNames == nil {
		return
	}

	if failure := v.check.validateSmall(v.schema.PropertyNames, jsondoc.NewString(key)); failure != nil {
		v.fail(&kind.PropertyNames{Property: key}, failure.Causes...)
		v.weight++
	}
}
