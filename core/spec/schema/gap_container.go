package schema

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/jsondoc"
)

// rulesOf is "of" with no union folded away.
func (s Shape) rulesOf(subschemas ...*jsondoc.Value) Shape {
	return s.schema.allOf(s.nodesOf(subschemas...)...)
}

// memberRules is Property as the validator reads it: each part's additionalProperties sees only that part's names.
func (s Shape) memberRules(name string) Shape {
	var all []*jsondoc.Value
	for _, n := range s.parts {
		before := len(all)
		if named := s.keyword(n, "properties").Get(name); named != nil {
			all = append(all, named)
		}

		for _, m := range s.keyword(n, "patternProperties").Members() {
			if s.schema.nameMatches(m.Key, name) {
				all = append(all, m.Value)
			}
		}

		if rest := s.keyword(n, "additionalProperties"); rest != nil && len(all) == before {
			all = append(all, rest)
		}
	}

	if len(all) == 0 {
		all = s.values("unevaluatedProperties")
	}

	return s.rulesOf(all...)
}

// otherRules returns the rules for members that no part names or has a pattern for.
func (s Shape) otherRules() Shape {
	if rules := s.values("additionalProperties"); len(rules) > 0 {
		return s.rulesOf(rules...)
	}
	return s.rulesOf(s.values("unevaluatedProperties")...)
}

// itemRules is Item with no union folded away.
func (s Shape) itemRules(index int) Shape {
	var all []*jsondoc.Value
	for _, n := range s.parts {
		prefix := s.keyword(n, "prefixItems")
		rest := s.keyword(n, "items")
		if rest.Kind() == jsondoc.Array {
			prefix = rest
			rest = s.keyword(n, "additionalItems")
		}

		if rule := cmp.Or(prefix.At(jsondoc.Item("", index)), rest); rule != nil {
			all = append(all, rule)
		}
	}

	if len(all) == 0 {
		all = s.values("unevaluatedItems")
	}

	return s.rulesOf(all...)
}

func (c *comparison) listGaps(inner, outer Shape) []Gap {
	count := inner.ItemCount()
	gaps := countGaps(inner, outer, "Items", "item", count)
	unique := func(s Shape) bool { return slices.ContainsFunc(s.values("uniqueItems"), (*jsondoc.Value).IsTrue) }
	if unique(outer) && !unique(inner) && count.Max > 1 {
		gaps = append(gaps, gapAt(Demanded, "have no item twice", inner, outer, "uniqueItems"))
	}

	tuple := max(inner.TupleLen(), outer.TupleLen())
	for i := range min(tuple+1, count.Max) {
		key := anyItem
		if i < tuple {
			key = "[" + strconv.Itoa(i) + "]"
		}
		gaps = append(gaps, c.under(key, inner.itemRules(i), outer.itemRules(i))...)
	}

	return gaps
}

func (c *comparison) objectGaps(inner alternative, outer Shape) (gaps []Gap) {
	named := map[string]bool{}
	required := inner.Required()
	for _, name := range inner.Names() {
		named[name] = true
		gaps = append(gaps, c.fieldGaps(name, inner.Shape, outer)...)
	}

	mentioned := inner.mentioned()
	for _, name := range outer.Names() {
		switch rules := inner.memberRules(name); {
		case named[name], outer.memberRules(name).declared() == 0 && rules.declared() == 0:
		case c.strict, mentioned[name], rules.declared() != 0 && slices.ContainsFunc(rules.parts, demands):
			gaps = append(gaps, c.fieldGaps(name, inner.Shape, outer)...)
		case outer.fieldClause(name).Text != "": // Otherwise it is only required.
			gaps = append(gaps, fieldGap(FieldUnnamed, name, inner.Shape, outer))
		}
	}

	for _, name := range outer.requiredNames() {
		if !required[name] {
			gaps = append(gaps, fieldGap(FieldRequired, name, inner.Shape, outer))
		}
	}

	return slices.Concat(gaps, c.otherFieldGaps(inner.Shape, outer), dependencyGaps(inner.Shape, outer),
		countGaps(inner.Shape, outer, "Properties", "field", Span{len(required), Unbounded}))
}

func demands(n *node) bool { return slices.ContainsFunc(n.Members(), isDemand) }

func (c *comparison) fieldGaps(name string, inner, outer Shape) []Gap {
	own := inner.memberRules(name)
	demanded := outer.memberRules(name)
	switch {
	case own.declared() == 0:
		return nil
	case demanded.declared() == 0:
		return []Gap{fieldGap(FieldAllowed, name, inner, outer)}
	case len(outer.values("propertyNames")) > 0:
		had, err := c.admits(inner.rulesOf(inner.values("propertyNames")...), jsondoc.NewString(name))
		if has, _ := c.admits(outer.rulesOf(outer.values("propertyNames")...), jsondoc.NewString(name)); !has && (had || err != nil) {
			return []Gap{fieldGap(FieldAllowed, name, inner, outer)}
		}
	}

	return c.under(name, own, demanded)
}
