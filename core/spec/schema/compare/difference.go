package compare

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Kind says in what way the source schema allows something that the target does not.
type Kind int

// The kinds of difference. Each comment says what the difference's Detail is.
const (
	// ValuesAllowed describes values that only the source allows, such as `"half"` or "text".
	ValuesAllowed Kind = iota
	// Constrained describes a constraint that only the target has, such as "be at least 1".
	Constrained
	// FieldAllowed names a field that the target forbids.
	FieldAllowed
	// FieldRequired names a field that only the target requires.
	FieldRequired
	// FieldUnnamed names an optional field of the target that the source does not name. Values made
	// for the source lack it, so they pass.
	FieldUnnamed
	// Undecided gives the reason why the comparison could not tell whether there is a difference.
	Undecided
)

// Difference is one way in which a value that passes the source schema may fail the target.
type Difference struct {
	Kind   Kind
	Detail string
	// Source is the rule in the source schema.
	Source Clause
	// Target is the rule in the target schema.
	Target Clause

	path *pathStep
}

// Clause is a keyword of a schema. If the keyword is absent, Pointer is to the subschema that lacks
// it and Text is empty.
type Clause struct {
	Pointer string
	Text    string

	// value stands in for Text until the comparison is over, since most differences are dropped and it may be long.
	value *jsondoc.Value
}

func (c *Clause) spellOut() {
	if c.value != nil {
		c.Text = c.value.String()
		c.value = nil
	}
}

// pathStep is a linked list, so that a shared definition's differences are cheap to put under many paths.
type pathStep struct {
	key  string
	next *pathStep
}

// The steps of a path that are not names.
const (
	anyItem   = "[]"
	anyMember = "*"
)

// Path names the position in a value, such as "rooms[].adults". It is empty for the whole value.
func (d Difference) Path() string {
	var path strings.Builder
	for step := d.path; step != nil; step = step.next {
		if path.Len() > 0 && !strings.HasPrefix(step.key, "[") {
			path.WriteByte('.')
		}
		path.WriteString(step.key)
	}
	return path.String()
}

func (d Difference) isBreaking() bool { return d.Kind != FieldUnnamed }

func anyBreaking(diffs []Difference) bool { return slices.ContainsFunc(diffs, Difference.isBreaking) }

// maxDifferences is as many as a person can act on.
const maxDifferences = 100

// distinct keeps each difference only at the first path where it occurs. The breaking ones come
// first, so that the limit cuts the others.
func distinct(diffs []Difference) []Difference {
	var kept []Difference
	seen := map[Difference]bool{}
	keep := func(breaking bool) {
		for _, diff := range diffs {
			key := diff
			key.path = nil
			if diff.isBreaking() == breaking && len(kept) < maxDifferences && !seen[key] {
				kept = append(kept, diff)
				seen[key] = true
			}
		}
	}

	keep(true)
	keep(false)
	return kept
}

// keywordDifference makes a difference that points to the first of some keywords that each shape has.
func keywordDifference(kind Kind, detail string, source, target schema.Shape, keywords ...string) Difference {
	return Difference{
		Kind:   kind,
		Detail: detail,
		Source: keywordClause(source, keywords...),
		Target: keywordClause(target, keywords...),
	}
}

// fieldDifference makes a difference that points to a field as a whole.
func fieldDifference(kind Kind, name string, source, target schema.Shape) Difference {
	return Difference{
		Kind:   kind,
		Detail: name,
		Source: fieldClause(source, name),
		Target: fieldClause(target, name),
	}
}

// keywordClause finds the first of some keywords, in the most specific subschema that has it.
func keywordClause(shape schema.Shape, keywords ...string) Clause {
	nodes := shape.Nodes()
	if len(nodes) == 0 {
		return Clause{}
	}

	for _, keyword := range keywords {
		for _, n := range slices.Backward(nodes) {
			if value := shape.Keyword(n, keyword); value != nil {
				return Clause{Pointer: jsondoc.Child(n.Pointer, keyword), value: value}
			}
		}
	}

	return Clause{Pointer: nodes[0].Pointer}
}

// fieldClause finds where a field is described. Its text is the field's type.
func fieldClause(shape schema.Shape, name string) Clause {
	for _, n := range shape.Nodes() {
		if subschema := shape.Keyword(n, "properties").Get(name); subschema != nil {
			return Clause{
				Pointer: jsondoc.Child(n.Pointer, "properties", name),
				Text:    shape.Schema().ShapeOf(subschema).TypeName(),
			}
		}
	}
	return keywordClause(shape)
}
