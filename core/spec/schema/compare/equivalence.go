package compare

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

type nodePair struct {
	source *schema.Node
	target *schema.Node
}

// areEquivalent reports whether a source subschema and a target one differ only in their annotations.
func (c *comparison) areEquivalent(source, target *schema.Node) bool {
	p := c.newProof()
	if !p.sameNodes(source, target) {
		return false
	}

	p.commit()
	return true
}

// findEquivalent returns the subschema of a shape that has some keywords exactly as a subschema of
// the other schema has them, or nil. It must have the first keyword.
func (c *comparison) findEquivalent(shape schema.Shape, other *schema.Node, keywords ...string) *schema.Node {
	for _, n := range shape.Nodes() {
		if shape.Keyword(n, keywords[0]) == nil {
			continue
		}

		pair := nodePair{source: n, target: other}
		if shape.Schema() != c.source {
			pair = nodePair{source: other, target: n}
		}

		if c.haveSameKeywords(pair, keywords) {
			return n
		}
	}

	return nil
}

type keywordsPair struct {
	nodePair
	keywords string
}

func (c *comparison) haveSameKeywords(pair nodePair, keywords []string) bool {
	key := keywordsPair{nodePair: pair, keywords: strings.Join(keywords, " ")}
	if same, isKnown := c.keywordMatches[key]; isKnown {
		return same
	}

	p := c.newProof()
	same := p.sameKeywords(keywords, pair)
	if same {
		p.commit()
	}

	c.keywordMatches[key] = same
	return same
}

// proof is one attempt to show that subschemas have the same constraints, written in the same way.
type proof struct {
	*comparison
	// assumed holds the pairs that are equivalent if the proof succeeds.
	assumed map[nodePair]bool
}

func (c *comparison) newProof() proof {
	return proof{comparison: c, assumed: map[nodePair]bool{}}
}

// commit records the assumptions of a proof that succeeded.
func (p proof) commit() {
	for pair := range p.assumed {
		p.equivalent[pair] = true
	}
}

func (p proof) sameNodes(source, target *schema.Node) bool {
	pair := nodePair{source: source, target: target}
	if equivalent, known := p.equivalent[pair]; known {
		return equivalent
	}
	if p.assumed[pair] {
		return true
	}

	p.assumed[pair] = true
	if p.takeStep() && p.sameConstraints(source, target) {
		return true
	}

	p.equivalent[pair] = false
	return false
}

func (p proof) sameConstraints(source, target *schema.Node) bool {
	// The drafts disagree on whether the keywords beside a reference count.
	draftsDisagree := (p.source.Draft() < 2019) != (p.target.Draft() < 2019)
	if len(source.Refs) > 0 && draftsDisagree {
		return false
	}
	if source.IsFalse() != target.IsFalse() {
		return false
	}

	for _, m := range target.Members() {
		if schema.IsConstraint(m.Key, m.Value) && !schema.IsConstraint(m.Key, source.Get(m.Key)) {
			return false
		}
	}

	for _, m := range source.Members() {
		if schema.IsConstraint(m.Key, m.Value) && !p.sameKeyword(m.Key, source, target) {
			return false
		}
	}

	return true
}

func (p proof) sameKeywords(keywords []string, pair nodePair) bool {
	for _, keyword := range keywords {
		if !p.sameKeyword(keyword, pair.source, pair.target) {
			return false
		}
	}
	return true
}

func (p proof) sameKeyword(keyword string, source, target *schema.Node) bool {
	a := source.Get(keyword)
	b := target.Get(keyword)
	if a == nil || b == nil {
		return a == b
	}

	hasRefs := len(source.Refs) > 0 || len(target.Refs) > 0
	switch {
	case slices.Contains(schema.RefKeywords, keyword) && hasRefs:
		return slices.EqualFunc(source.Refs, target.Refs, p.sameNodes)
	case slices.Contains(schema.SubschemaKeywords, keyword):
		if a.Kind() == jsondoc.Array {
			return b.Kind() == jsondoc.Array && slices.EqualFunc(a.Items(), b.Items(), p.sameSubschemas)
		}
		return p.sameSubschemas(a, b)
	case slices.Contains(schema.SubschemaMapKeywords, keyword):
		return p.sameSubschemaMaps(a, b)
	default:
		return jsondoc.Equal(a, b)
	}
}

func (p proof) sameSubschemaMaps(a, b *jsondoc.Value) bool {
	if a.Len() != b.Len() {
		return false
	}

	for _, m := range a.Members() {
		if !p.sameSubschemas(m.Value, b.Get(m.Key)) {
			return false
		}
	}

	return true
}

func (p proof) sameSubschemas(a, b *jsondoc.Value) bool {
	source := p.source.NodeOf(a)
	target := p.target.NodeOf(b)
	if source == nil || target == nil {
		return jsondoc.Equal(a, b) // A dependency may be a list of names.
	}
	return p.sameNodes(source, target)
}
