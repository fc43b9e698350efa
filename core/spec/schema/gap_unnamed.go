package schema

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// mentioned returns the names in the conditions and shared unions, which values may have though the shape does not name them.
func (a alternative) mentioned() map[string]bool {
	names := map[string]bool{}
	seen := map[*node]bool{}
	var visit func(subschemas ...*jsondoc.Value)

	conditions := func(n *node) {
		visit(n.Get("if"), n.Get("then"), n.Get("else"))
		for _, keyword := range []string{"dependencies", "dependentSchemas", "dependentRequired"} {
			for _, m := range n.Get(keyword).Members() {
				names[m.Key] = true
				for _, name := range m.Value.Items() {
					names[name.Str()] = true
				}
				visit(m.Value)
			}
		}
	}

	visit = func(subschemas ...*jsondoc.Value) {
		for _, start := range a.nodesOf(subschemas...) {
			shape := a.schema.allOf(start)
			for _, name := range shape.Names() {
				names[name] = true
			}

			for _, n := range shape.parts {
				if !seen[n] {
					seen[n] = true
					conditions(n)
					visit(slices.Concat(n.Get("oneOf").Items(), n.Get("anyOf").Items())...)
				}
			}
		}
	}

	for _, n := range a.parts {
		conditions(n)
	}

	for _, union := range a.shared {
		visit(union.Items()...)
	}

	return names
}

func (s Shape) patternRules() (patterns []jsondoc.Member) {
	for _, byPattern := range s.values("patternProperties") {
		patterns = append(patterns, byPattern.Members()...)
	}
	return patterns
}

// otherFieldGaps compares the rules for the members that neither side names.
func (c *comparison) otherFieldGaps(inner, outer Shape) (gaps []Gap) {
	compare := func(own, demanded Shape, keyword string) {
		if demanded.declared() == 0 && own.declared() != 0 {
			gaps = append(gaps, gapAt(Allowed, "fields that it does not name", inner, outer, keyword))
		} else if len(gaps) < maxGaps {
			gaps = append(gaps, c.under(anyMember, own, demanded)...)
		}
	}

	own := jsondoc.NewObject(inner.patternRules()...)
	demanded := jsondoc.NewObject(outer.patternRules()...)
	compare(inner.otherRules(), outer.otherRules(), "additionalProperties")

	for _, m := range own.Members() {
		if demanded.Get(m.Key) == nil {
			compare(inner.rulesOf(m.Value), outer.otherRules(), "patternProperties")
		}
	}

	for _, m := range demanded.Members() {
		if same := own.Get(m.Key); same != nil {
			compare(inner.rulesOf(same), outer.rulesOf(m.Value), "patternProperties")
			continue
		}

		// A name that matches a new pattern may have been under any of the inner's rules.
		compare(inner.otherRules(), outer.rulesOf(m.Value), "patternProperties")
		for i := 0; i < own.Len() && !c.spent(); i++ {
			compare(inner.rulesOf(own.Members()[i].Value), outer.rulesOf(m.Value), "patternProperties")
		}
	}

	if names := outer.values("propertyNames"); len(names) > 0 && (own.Len() > 0 || inner.otherRules().declared() != 0) {
		ownNames := inner.rulesOf(inner.values("propertyNames")...)
		ownNames.excluded = Any &^ String
		if hasBreak(c.within(alternative{Shape: ownNames}, outer.rulesOf(names...))) {
			gaps = append(gaps, gapAt(Allowed, "some names for its fields", inner, outer, "propertyNames"))
		}
	}

	return gaps
}

func dependencyGaps(inner, outer Shape) (gaps []Gap) {
	required := inner.Required()
	for _, rule := range outer.values("dependentRequired") {
		for _, m := range rule.Members() {
			for _, name := range m.Value.Items() {
				kept := required[name.Str()] || slices.ContainsFunc(inner.values("dependentRequired"), func(own *jsondoc.Value) bool {
					return jsondoc.Index(own.Get(m.Key).Items(), name) >= 0
				})
				if !kept && len(gaps) < maxGaps {
					demand := "have " + human.Line(name.String(), 60) + " when it has " + human.Line(jsondoc.NewString(m.Key).String(), 60)
					gaps = append(gaps, gapAt(Demanded, demand, inner, outer, "dependentRequired"))
				}
			}
		}
	}

	return gaps
}
