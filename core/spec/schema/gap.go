package schema

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/limit"
)

// GapKind says in what way one schema, the inner, allows what another, the outer, does not.
type GapKind int

// The kinds of gap. Each says what the gap's Detail is.
const (
	// Allowed is values that only the inner allows, such as `"half"` or "text".
	Allowed GapKind = iota
	// Demanded is what only the outer demands of a value, such as "be at least 1".
	Demanded
	// FieldAllowed is a field that the outer forbids, and FieldRequired one that only the outer requires.
	FieldAllowed
	FieldRequired
	// FieldUnnamed is an optional field of the outer that the inner does not name. Values made for
	// the inner lack it, so they pass.
	FieldUnnamed
	// Undecided is why it could not be told whether there is a gap.
	Undecided
)

// Gap is one way in which a value that passes an inner schema may fail an outer one.
type Gap struct {
	Kind   GapKind
	Detail string
	// Inner and Outer are the rule in each schema.
	Inner, Outer Clause

	path *pathStep
}

// Clause is a keyword of a schema. If the schema has none, it is the subschema that lacks it, with no text.
type Clause struct{ Pointer, Text string }

// pathStep is a list, so that the gaps of a shared definition can be put under many places cheaply.
type pathStep struct {
	key  string
	next *pathStep
}

// The steps of a path that are not names.
const (
	anyItem   = "[]"
	anyMember = "*"
)

// Path names the place in a value, such as "rooms[].adults". It is empty for the whole.
func (g Gap) Path() string {
	var path strings.Builder
	for step := g.path; step != nil; step = step.next {
		if path.Len() > 0 && !strings.HasPrefix(step.key, "[") {
			path.WriteByte('.')
		}
		path.WriteString(step.key)
	}
	return path.String()
}

// maxGaps is enough to act on.
const maxGaps = 100

// Gaps lists how a value that passes s may fail another schema. What cannot be proved to pass is a
// gap. Two things are taken on trust: a value has no field that s neither names nor describes, and is
// of the type that keywords such as properties imply.
func (s *Schema) Gaps(outer *Schema) []Gap {
	c := &comparison{
		inner: s, outer: outer, known: map[pairKey][]Gap{}, likeness: map[[2]*node]bool{},
		steps: 20_000 + 200*(len(s.nodes)+len(outer.nodes)), deadline: time.Now().Add(limit.Validation),
	}

	if c.alike(s.root, outer.root) {
		return nil
	}

	gaps := c.between(s.allOf(s.root), outer.allOf(outer.root))
	if c.spent() { // Any gap may then be for want of time.
		return []Gap{{Kind: Undecided, Detail: "the schemas are too intricate to compare"}}
	}

	return gaps
}

type comparison struct {
	inner, outer *Schema
	// strict takes nothing on trust, for a proof that no value at all is in a gap.
	strict bool
	// known holds the gaps of each pair. One that is being compared has none, which ends a recursion.
	known map[pairKey][]Gap
	// learnt lists known's keys in order.
	learnt   []pairKey
	likeness map[[2]*node]bool
	steps    int
	deadline time.Time
}

type pairKey struct {
	inner, outer string
	swapped      bool
	strict       bool
}

// allOf is the shape of some subschemas with no union folded away, since a comparison must be exact.
func (s *Schema) allOf(nodes ...*node) Shape { return Shape{schema: s}.flat(nodes...) }

func (s Shape) identity() string {
	var pointers strings.Builder
	for _, n := range s.parts {
		pointers.WriteString(n.at + "\x00")
	}
	return pointers.String()
}

func (c *comparison) spent() bool {
	c.steps--
	if c.steps%64 == 0 && time.Now().After(c.deadline) {
		c.steps = -1
	}
	return c.steps < 0
}

// between compares two shapes whose unions are all open, once.
func (c *comparison) between(inner, outer Shape) []Gap {
	key := pairKey{inner.identity(), outer.identity(), inner.schema != c.inner, c.strict}
	gaps, found := c.known[key]
	if !found {
		c.known[key], c.learnt = nil, append(c.learnt, key)
		gaps = distinct(c.within(alternative{Shape: inner}, outer))
		c.known[key] = gaps
	}
	return gaps
}

// distinct keeps a rule's gap at the first place that it turns up, and cuts those that break nothing first.
func distinct(gaps []Gap) (kept []Gap) {
	seen := map[Gap]bool{}
	for _, wanted := range []bool{true, false} {
		for _, gap := range gaps {
			anywhere := gap
			anywhere.path = nil
			if gap.breaks() == wanted && len(kept) < maxGaps && !seen[anywhere] {
				kept = append(kept, gap)
				seen[anywhere] = true
			}
		}
	}

	return kept
}

// forgetSince drops what was learnt in an attempt that failed, since it may rest on that attempt's success.
func (c *comparison) forgetSince(mark int) {
	for _, key := range c.learnt[mark:] {
		if !hasBreak(c.known[key]) {
			delete(c.known, key)
		}
	}
	c.learnt = c.learnt[:mark]
}

// under compares the rules for one member or item.
func (c *comparison) under(key string, inner, outer Shape) []Gap {
	gaps := slices.Clone(c.between(inner, outer))
	for i := range gaps {
		gaps[i].path = &pathStep{key, gaps[i].path}
	}
	return gaps
}

func (g Gap) breaks() bool { return g.Kind != FieldUnnamed }

func hasBreak(gaps []Gap) bool { return slices.ContainsFunc(gaps, Gap.breaks) }
