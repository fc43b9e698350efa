package contract

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// These bound the search for invalid inputs.
const (
	maxInvalidCases = 2000
	// maxBreakAttempts is how many valid inputs are tried as the start for breaking one constraint alone.
	maxBreakAttempts = 6
)

// invalidCase is an input that breaks exactly one constraint, as the validator has confirmed.
type invalidCase struct {
	// title describes the input, as in "nights = 0, below the minimum of 1". It never shows a password.
	title string
	// pointer points to the value that is wrong, or to where it is missing.
	pointer string
	// keyword is the schema keyword that is broken, such as "minimum".
	keyword string
	input   *jsondoc.Value
	// base is the valid row that it was made from.
	base row
	// isOptionalNull is set if the only fault is a null in a field that could have been left out.
	isOptionalNull bool
	// isConvertible is set if the only fault is how a valid value is written, as in "5" for 5.
	isConvertible bool
}

// node is a position in a valid input, with the part of the schema that applies there.
type node struct {
	pointer string
	name    string
	// path is the pointer with the unions' alternatives, since two of those may each have a field of one name.
	path       string
	shape      schema.Shape
	value      *jsondoc.Value
	isOptional bool
}

func (n node) member(name string) node {
	return node{
		pointer: jsondoc.Child(n.pointer, name),
		name:    name,
		path:    jsondoc.Child(n.path, name),
		shape:   n.shape.Property(name),
		value:   n.value.Get(name),
	}
}

func (n node) item(index int) node {
	return node{
		pointer: jsondoc.Item(n.pointer, index),
		name:    n.name,
		path:    jsondoc.Item(n.path, index),
		shape:   n.shape.Item(index),
		value:   n.value.Item(index),
	}
}

// attempt is one way to break a constraint at a node.
type attempt struct {
	keyword string
	// remark says what is wrong. It also tells apart the constraints that share a node and a keyword.
	remark string
	// showsValue is set if the title has the value between the field and the remark.
	showsValue bool
	// isOptional is set if the constraint is not reported as untried when the attempt fails.
	isOptional bool
	// isConvertible is set if the values are valid ones, written in another way.
	isConvertible bool
	// values are tried in turn at the node. Nil removes what is there.
	values func() []*jsondoc.Value
}

func these(values ...*jsondoc.Value) func() []*jsondoc.Value {
	return func() []*jsondoc.Value { return values }
}

// breaker walks valid inputs, and breaks each constraint in the first of them that lets it be broken alone.
type breaker struct {
	*model
	base  row
	input *jsondoc.Value

	cases []invalidCase
	// constraints holds those that have been met so far, and constraintsByKey finds them.
	constraints      []*constraint
	constraintsByKey map[string]*constraint
	// seen holds the nodes that have been walked, and the inputs that have been made.
	seen map[string]bool
}

type constraint struct {
	title      string
	attempts   int
	isBroken   bool
	isOptional bool
}

// invalidCases breaks each constraint once, starting from an input as close to a base as it can. Rows are further
// valid inputs, which may meet conditions that no single choice does. Each field's first case comes before any
// field's second, so that a budget cuts evenly.
func (m *model) invalidCases(base row, rows []row) (cases []invalidCase, untried []omission) {
	b := &breaker{model: m, constraintsByKey: map[string]*constraint{}, seen: map[string]bool{}}

	mayOpenMore := func(c *choice) bool {
		return (c.kind == listed || m.isConditional) && !c.isFiller && !c.slot.isRepeat
	}

	b.walkRow(base)
	for _, c := range m.choices {
		changes := c.context.changesFrom(m.minimal)
		if mayOpenMore(c) && len(changes) > 0 {
			if near := base.with(changes...).with(c); m.isSound(near, nil) {
				b.walkRow(near)
			} else {
				b.walkRow(c.context)
			}
		}
	}

	b.walkRow(m.full)
	for _, r := range rows {
		if m.isConditional {
			b.walkRow(r)
		}
	}

	for _, c := range b.constraints {
		if !c.isBroken && !c.isOptional {
			untried = append(untried, omission{title: c.title, reason: "No input was found that breaks only this"})
		}
	}
	if len(b.cases) >= maxInvalidCases {
		untried = append(untried, omission{title: "further invalid inputs", reason: tooLargeReason})
	}

	return inTurns(b.cases), untried
}

// inTurns orders cases so that the fields take turns.
func inTurns(cases []invalidCase) []invalidCase {
	var turns [][]invalidCase
	counts := map[string]int{}

	for _, c := range cases {
		turn := counts[c.pointer]
		counts[c.pointer]++

		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], c)
	}

	return slices.Concat(turns...)
}

func (b *breaker) walkRow(r row) {
	b.base = r
	b.input = r.input()
	b.walk(node{shape: b.schema.Shape(), value: b.input})
}

// isNew reports whether a key has not been seen before, and remembers it.
func (b *breaker) isNew(key string) bool {
	wasSeen := b.seen[key]
	b.seen[key] = true

	return !wasSeen
}

func (b *breaker) walk(n node) {
	var key strings.Builder
	for _, subschema := range n.shape.Nodes() {
		key.WriteString(subschema.Pointer + " ")
	}

	isFull := len(b.cases) >= maxInvalidCases
	if isFull || b.err() != nil || !b.isNew(key.String()+n.path+" "+n.value.String()) {
		return
	}

	declared := n
	n = b.narrowed(n)

	switch choices := n.shape.Choices(); {
	case len(choices) > 0:
		b.breakEnum(n, choices)
	case n.value.Kind() == jsondoc.Number:
		b.breakNumber(n)
	case n.value.Kind() == jsondoc.String:
		b.breakText(n)
	case n.value.Kind() == jsondoc.Array:
		b.breakList(n)
		b.walkItems(n)
	case n.value.Kind() == jsondoc.Object:
		b.breakObject(n)
		b.walkMembers(n)
	}

	b.breakNot(n)

	// The root keeps its type, because before A2A 1.0 a data part can only hold an object.
	if n.pointer != "" {
		b.breakType(declared)
		b.breakSpelling(n)
	}
}

// narrowed returns a node with the alternatives and the conditions that its value has settled.
func (b *breaker) narrowed(n node) node {
	for range maxUnionDepth {
		n.shape = b.given(n.shape, n.value)

		variants := n.shape.Variants()
		i := b.variantOf(variants, n.value)
		if i < 0 {
			break
		}

		n.shape = variants[i].Shape
		n.path += fmt.Sprintf("(%d)", i)
	}

	return n
}

func (b *breaker) walkMembers(n node) {
	required := n.shape.Required()
	for _, name := range n.value.Keys() {
		member := n.member(name)
		member.isOptional = !required[name]

		if n.shape.TagValue(name) == nil {
			b.walk(member)
			continue
		}

		member.path = member.pointer // The alternatives share their tag.
		b.try(member, attempt{
			keyword:    "enum",
			remark:     notAChoiceRemark,
			showsValue: true,
			values:     these(jsondoc.NewString(notAChoice)),
		})
	}
}

// walkItems breaks the items of a tuple, or a list's first. It repeats one of those faults in a later item, since
// an agent may look only at the first.
func (b *breaker) walkItems(n node) {
	known := len(b.cases)
	for i := range min(n.value.Len(), n.shape.TupleLen()+1) {
		b.walk(n.item(i))
	}

	if len(b.cases) == known || n.shape.TupleLen() > 0 {
		return
	}

	made := len(b.cases)
	first := b.cases[known]
	wrongItem := first.input.At(jsondoc.Item(n.pointer, 0))
	validItems := firstN(n.value.Items(), max(n.value.Len()-1, 1))

	b.try(n, attempt{
		keyword:    first.keyword,
		remark:     "has a valid item, and then a wrong one",
		isOptional: true,
		values:     these(appendItem(jsondoc.NewArray(validItems...), wrongItem)),
	})

	for i := made; i < len(b.cases); i++ { // It is the same constraint, and so the same finding.
		b.cases[i].pointer = first.pointer
	}
}

// try makes a case of the first of an attempt's values that breaks only its constraint, unless there is one already.
func (b *breaker) try(n node, a attempt) {
	field := describePointer(n.pointer)

	key := n.path + " " + a.keyword + " " + a.remark
	c := b.constraintsByKey[key]
	if c == nil {
		c = &constraint{title: field + " " + a.remark, isOptional: a.isOptional}
		if a.showsValue {
			c.title = withRemark(field, a.remark)
		}

		b.constraintsByKey[key] = c
		b.constraints = append(b.constraints, c)
	}

	if c.isBroken || c.attempts == maxBreakAttempts {
		return
	}
	c.attempts++

	for _, value := range a.values() {
		input := setAt(b.input, n.pointer, value)
		if breach, ok := b.breach(input); !ok || !breaksOnly(a.keyword, breach) {
			continue
		}

		c.isBroken = true
		if !b.isNew(input.String()) {
			return
		}

		title := c.title
		if a.showsValue {
			title = withRemark(field+" = "+b.shown(input, n.pointer), a.remark)
		}

		b.cases = append(b.cases, invalidCase{
			title:          title,
			pointer:        n.pointer,
			keyword:        a.keyword,
			input:          input,
			base:           b.base,
			isOptionalNull: n.isOptional && value.Kind() == jsondoc.Null,
			isConvertible:  a.isConvertible,
		})
		return
	}
}

// shown returns a value as a title shows it.
func (b *breaker) shown(input *jsondoc.Value, pointer string) string {
	value := input.At(pointer)
	if b.schema.HasSecrets() && !jsondoc.Equal(b.schema.WithoutSecrets(input).At(pointer), value) {
		return "a password"
	}

	return human.Line(value.String(), 40)
}

// equivalentKeywords gives the other keywords under which the validator may report the same constraint.
var equivalentKeywords = map[string][]string{
	"enum":                 {"const"},
	"type":                 {"enum", "const"},
	"minimum":              {"exclusiveMinimum"},
	"maximum":              {"exclusiveMaximum"},
	"multipleOf":           {"type"},
	"additionalProperties": {"false"},
	"maxItems":             {"false", "additionalItems"},
	"required":             {"dependentRequired", "dependency"},
	"not":                  {"false"},
	"contains":             {"minContains"},
}

// nestedKeywords hold a subschema, and the validator reports whichever of its keywords failed.
var nestedKeywords = []string{"contains", "propertyNames"}

// breaksOnly reports whether the validator found one problem, and that is with a keyword.
func breaksOnly(keyword string, breach schema.Breach) bool {
	if len(breach.Problems) != 1 {
		return false
	}

	// Many validators ignore formats, so only a case about a format may break one.
	if slices.Contains(breach.Keywords, "format") != (keyword == "format") {
		return false
	}

	isMeant := func(broken string) bool {
		return broken == keyword || slices.Contains(equivalentKeywords[keyword], broken)
	}

	return slices.Contains(nestedKeywords, keyword) || slices.ContainsFunc(breach.Keywords, isMeant)
}
