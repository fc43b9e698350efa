package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// valueDemands are the keywords that limit a value and hold no subschema.
var valueDemands = []string{
	"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "minContains", "maxContains",
	"minProperties", "maxProperties", "required", "dependentRequired",
}

func isDemand(m jsondoc.Member) bool {
	switch {
	case m.Value == nil, m.Key == "$defs", m.Key == "definitions", m.Key == "contentSchema":
		return false
	case m.Key == "format":
		return m.Value.Str() != "password"
	}

	return slices.Contains(valueDemands, m.Key) || slices.Contains(refKeywords, m.Key) ||
		slices.Contains(directKeywords, m.Key) || slices.Contains(namedKeywords, m.Key)
}

// likening is one attempt to show that subschemas make the same demands in the same way.
type likening struct {
	*comparison
	// assumed holds the pairs that are alike if all the others are.
	assumed map[[2]*node]bool
}

// alike reports whether a subschema of the inner schema and one of the outer differ only in their notes.
func (c *comparison) alike(inner, outer *node) bool {
	return c.liken(func(l likening) bool { return l.nodes(inner, outer) })
}

// shares returns the part of a shape that has some keywords just as a subschema of the other side has them, or nil.
func (c *comparison) shares(inner Shape, outer *node, keywords ...string) *node {
	for _, n := range inner.parts {
		a := n
		b := outer
		if inner.schema != c.inner {
			a, b = b, a
		}

		if inner.keyword(n, keywords[0]) != nil && c.liken(func(l likening) bool {
			return !slices.ContainsFunc(keywords, func(keyword string) bool { return !l.keyword(keyword, a, b) })
		}) {
			return n
		}
	}

	return nil
}

func (c *comparison) liken(attempt func(likening) bool) bool {
	l := likening{c, map[[2]*node]bool{}}
	if !attempt(l) {
		return false
	}

	for pair := range l.assumed {
		c.likeness[pair] = true
	}
	return true
}

func (l likening) nodes(a, b *node) bool {
	pair := [2]*node{a, b}
	if alike, known := l.likeness[pair]; known || l.assumed[pair] {
		return alike || !known
	}

	l.assumed[pair] = true
	differs := func(m jsondoc.Member) bool { return isDemand(m) && !l.keyword(m.Key, a, b) }
	isNew := func(m jsondoc.Member) bool { return isDemand(m) && !isDemand(jsondoc.Pair(m.Key, a.Get(m.Key))) }
	// The drafts disagree on whether the rules beside a reference count.
	readAlike := len(a.refs) == 0 || l.inner.draft < 2019 == (l.outer.draft < 2019)
	if l.spent() || !readAlike || a.IsFalse() != b.IsFalse() || slices.ContainsFunc(b.Members(), isNew) || slices.ContainsFunc(a.Members(), differs) {
		l.likeness[pair] = false
		return false
	}

	return true
}

func (l likening) keyword(name string, a, b *node) bool {
	x := a.Get(name)
	y := b.Get(name)
	switch {
	case x == nil || y == nil:
		return x == y
	case slices.Contains(refKeywords, name) && len(a.refs)+len(b.refs) > 0:
		return slices.EqualFunc(a.refs, b.refs, l.nodes)
	case slices.Contains(directKeywords, name) && x.Kind() == jsondoc.Array:
		return y.Kind() == jsondoc.Array && slices.EqualFunc(x.Items(), y.Items(), l.subschemas)
	case slices.Contains(directKeywords, name):
		return l.subschemas(x, y)
	case slices.Contains(namedKeywords, name):
		return x.Len() == y.Len() && !slices.ContainsFunc(x.Members(), func(m jsondoc.Member) bool { return !l.subschemas(m.Value, y.Get(m.Key)) })
	}

	return jsondoc.Equal(x, y)
}

func (l likening) subschemas(x, y *jsondoc.Value) bool {
	if a, b := l.inner.byValue[x], l.outer.byValue[y]; a != nil && b != nil {
		return l.nodes(a, b)
	}
	return jsondoc.Equal(x, y) // A dependency may be a list of names.
}
