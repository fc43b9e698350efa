// Package compare finds how a value that passes one JSON Schema, the source, may fail another, the
// target. It works on exact shapes, in which no union is folded away.
package compare

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
)

// Schemas lists how a value that passes source may fail target. Whatever cannot be proved to pass is
// a difference. It makes two assumptions: a value has only the fields that source names or describes,
// and it has the type that keywords such as properties imply.
func Schemas(source, target *schema.Schema) []Difference {
	c := &comparison{
		source:         source,
		target:         target,
		cache:          map[cacheKey][]Difference{},
		equivalent:     map[nodePair]bool{},
		keywordMatches: map[keywordsPair]bool{},
		choiceVerdicts: map[choicesKey]choiceVerdict{},
		listKeys:       map[*jsondoc.Value]map[string]bool{},
		unionIndexes:   map[unionPosition]*unionIndex{},
		stepsLeft:      20_000 + stepsFor(source) + stepsFor(target),
		deadline:       time.Now().Add(limit.ValidationTimeout),
	}

	if c.areEquivalent(source.Root(), target.Root()) {
		return nil
	}

	diffs := c.compareCached(source.ExactShape(source.Root()), target.ExactShape(target.Root()))
	if !c.takeStep() { // Any of the differences may be due to the budget running out.
		return []Difference{{Kind: Undecided, Detail: "the schemas are too intricate to compare"}}
	}

	for i := range diffs {
		diffs[i].Source.spellOut()
		diffs[i].Target.spellOut()
	}

	return diffs
}

// stepsFor returns what a schema adds to the budget: much for each subschema, and a little for each value in it.
func stepsFor(s *schema.Schema) int { return 200*len(s.Nodes()) + 10*s.Root().Count() }

type comparison struct {
	source *schema.Schema
	target *schema.Schema
	// strict drops the two assumptions of Schemas, for a proof that must hold for every value.
	strict bool
	// cache holds the differences of each pair of shapes. A pair that is still being compared has
	// none, which ends a recursion.
	cache map[cacheKey][]Difference
	// cacheOrder lists the cache's keys in the order in which they were added.
	cacheOrder []cacheKey
	// equivalent caches whether two subschemas differ only in their annotations.
	equivalent map[nodePair]bool
	// keywordMatches caches the same for some keywords of two subschemas.
	keywordMatches map[keywordsPair]bool

	// These keep a long list from being read again for each entry of another.
	choiceVerdicts map[choicesKey]choiceVerdict
	listKeys       map[*jsondoc.Value]map[string]bool
	unionIndexes   map[unionPosition]*unionIndex

	stepsLeft int
	deadline  time.Time
}

type cacheKey struct {
	source string
	target string
	// swapped is set if a shape of the target schema is on the source side.
	swapped bool
	strict  bool
}

// nodesKey identifies some subschemas within their schema.
func nodesKey(nodes []*schema.Node) string {
	var key strings.Builder
	for _, n := range nodes {
		key.WriteString(n.Pointer)
		key.WriteByte(0)
	}
	return key.String()
}

// takeStep charges one step to the budget, and reports whether it was within the budget and deadline.
func (c *comparison) takeStep() bool {
	c.stepsLeft--
	if c.stepsLeft%64 == 0 && time.Now().After(c.deadline) {
		c.stepsLeft = -1
	}
	return c.stepsLeft >= 0
}

// compareCached compares two shapes whose unions are all open, unless it has done so before.
func (c *comparison) compareCached(source, target schema.Shape) []Difference {
	key := cacheKey{
		source:  nodesKey(source.Nodes()),
		target:  nodesKey(target.Nodes()),
		swapped: source.Schema() != c.source,
		strict:  c.strict,
	}
	if diffs, found := c.cache[key]; found {
		return diffs
	}

	c.cache[key] = nil
	c.cacheOrder = append(c.cacheOrder, key)

	diffs := distinct(c.compareShapes(alternative{Shape: source}, target))
	c.cache[key] = diffs
	return diffs
}

// rollBackCache drops the successes that were cached during a failed attempt, since they may have
// assumed that the attempt would succeed. The mark is the length of cacheOrder before the attempt.
func (c *comparison) rollBackCache(mark int) {
	for _, key := range c.cacheOrder[mark:] {
		if !anyBreaking(c.cache[key]) {
			delete(c.cache, key)
		}
	}
	c.cacheOrder = c.cacheOrder[:mark]
}

// compareChild compares the shapes of one member or item, and puts its key at the start of each path.
func (c *comparison) compareChild(key string, source, target schema.Shape) []Difference {
	diffs := slices.Clone(c.compareCached(source, target))
	for i := range diffs {
		diffs[i].path = &pathStep{key: key, next: diffs[i].path}
	}
	return diffs
}

// nodesOf returns the nodes of those values that are subschemas in a shape's schema.
func nodesOf(shape schema.Shape, subschemas ...*jsondoc.Value) []*schema.Node {
	var nodes []*schema.Node
	for _, subschema := range subschemas {
		if n := shape.Schema().NodeOf(subschema); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// exactShapeOf returns the exact shape of some subschemas in the schema of another shape.
func exactShapeOf(shape schema.Shape, subschemas ...*jsondoc.Value) schema.Shape {
	return shape.Schema().ExactShape(nodesOf(shape, subschemas...)...)
}

// keywordShape returns the exact shape of the subschemas that a shape has under a keyword.
func keywordShape(shape schema.Shape, keyword string) schema.Shape {
	return exactShapeOf(shape, shape.Values(keyword)...)
}

func allowsNothing(shape schema.Shape) bool { return shape.DeclaredTypes() == 0 }
