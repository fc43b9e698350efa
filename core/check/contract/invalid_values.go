package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	notAChoice       = "not-a-choice"
	notAChoiceRemark = "which is not one of the choices"
)

// wrongTypeValues are values that no framework coerces, as many would coerce "5" to a number or 5 to a string.
var wrongTypeValues = jsondoc.MustParse(`["wrong type", {"wrong": "type"}, ["wrong", "type"]]`).Items()

func (b *breaker) breakType(n node) {
	var types schema.Types
	for _, variant := range n.shape.Variants() {
		types |= variant.Shape.Types()
	}
	if types == 0 {
		types = n.shape.DeclaredTypes()
	}

	wrong := slices.DeleteFunc(slices.Clone(wrongTypeValues), types.Allows)
	if types&schema.Array != 0 {
		slices.Reverse(wrong) // Try the string last, because some frameworks take it as a list of one.
	}

	isEnum := n.shape.Choices() != nil
	if !isEnum && len(wrong) > 0 {
		b.try(n, attempt{keyword: "type", remark: "of the wrong type", showsValue: true, values: these(wrong...)})
	}

	if !n.shape.Nullable() && (isEnum || types&schema.Null == 0) {
		null := these(jsondoc.NewNull())
		b.try(n, attempt{keyword: "type", remark: "though it cannot be null", showsValue: true, values: null})
	}
}

// breakSpelling writes a valid value in a way that a lenient agent converts back.
func (b *breaker) breakSpelling(n node) {
	try := func(keyword, remark string, values ...*jsondoc.Value) {
		b.try(n, attempt{
			keyword:       keyword,
			remark:        remark,
			showsValue:    true,
			isOptional:    true,
			isConvertible: true,
			values:        these(values...),
		})
	}

	text := n.value.Str()
	number, err := strconv.Atoi(text)

	switch kind := n.value.Kind(); {
	case kind == jsondoc.Number || kind == jsondoc.Bool:
		try("type", "written as text", jsondoc.NewString(n.value.String()))
	case kind != jsondoc.String:
	case err == nil:
		try("type", "written as a number", jsondoc.NewInt(number))
	case len(n.shape.Choices()) > 0:
		otherCases := jsondoc.NewStrings(strings.ToUpper(text), strings.ToLower(text))
		try("enum", "in the wrong letter case", otherCases.Items()...)
	case b.matches(n.shape, jsondoc.NewString("42")):
		try("type", "written as a number", jsondoc.NewInt(42))
	}
}

func (b *breaker) breakEnum(n node, choices []schema.Choice) {
	first := choices[0].Value
	values := []*jsondoc.Value{jsondoc.NewString(notAChoice)}

	switch first.Kind() {
	case jsondoc.Number:
		values = []*jsondoc.Value{jsondoc.NewInt(len(choices) + 1), jsondoc.NewInt(7), jsondoc.NewInt(977)}
	case jsondoc.Bool:
		values = slices.Insert(values, 0, jsondoc.NewBool(first.IsFalse()))
	case jsondoc.String: // The field may limit the length too.
		values = append(values, corrupt(first.Str())...)
	default:
	}

	b.try(n, attempt{keyword: "enum", remark: notAChoiceRemark, showsValue: true, values: these(values...)})

	// A condition may leave only some of the field's choices.
	if others := otherChoices(n.shape, choices); len(others) > 0 {
		n.path += others[0].String()

		const remark = "which is ruled out here"
		b.try(n, attempt{keyword: "enum", remark: remark, showsValue: true, values: these(others...)})
	}
}

// otherChoices returns the values that one of a shape's enums lists, and that another rules out.
func otherChoices(shape schema.Shape, choices []schema.Choice) []*jsondoc.Value {
	var others []*jsondoc.Value
	for _, enum := range shape.Values("enum") {
		if enum.Len() <= len(choices) {
			continue
		}

		for _, value := range firstN(enum.Items(), maxEnumValues) {
			isValue := func(c schema.Choice) bool { return jsondoc.Equal(c.Value, value) }
			if !slices.ContainsFunc(choices, isValue) && value.Kind() != jsondoc.Null {
				others = append(others, value)
			}
		}
	}

	return others
}

func (b *breaker) breakNumber(n node) {
	for _, edge := range n.shape.Edges() {
		if isTooLarge(edge.Limit) {
			continue
		}

		remark := "below " + describeLimit(edge)
		switch {
		case jsondoc.Equal(edge.Outside, edge.Limit):
			remark = "at " + describeLimit(edge) + ", which is exclusive"
		case edge.Upper:
			remark = "above " + describeLimit(edge)
		}

		b.try(n, attempt{keyword: boundName(edge), remark: remark, showsValue: true, values: these(edge.Outside)})
	}

	step := n.shape.Step(n.shape.Types())
	if step == nil || n.value.Rat() == nil {
		return
	}

	// The value may be the highest, so each attempt also looks below it.
	below := numberOf(n.value.Rat().Sub(n.value.Rat(), step))
	between := these(n.shape.OffStep(n.value), n.shape.OffStep(below))
	if step.IsInt() && step.Num().BitLen() > 1 { // A whole number breaks the step and not the type.
		near := floatOf(n.value)
		between = these(nearestMultiple(near+1, nil), nearestMultiple(near-1, nil))
	}

	const remark = "between the numbers that are allowed"
	b.try(n, attempt{keyword: "multipleOf", remark: remark, showsValue: true, values: between})
}

// measure describes how the size of a text, a list or an object is limited and changed.
type measure struct {
	// keywordSuffix ends its keywords, as in minLength.
	keywordSuffix string
	unit          string
	// largest is the largest limit that is tried.
	largest int
	resize  func(size int) []*jsondoc.Value
}

// breakSize goes one step past each limit on a size.
func (b *breaker) breakSize(n node, allowed schema.Span, m measure) {
	try := func(keywordPrefix, relation string, limit, size int) {
		b.try(n, attempt{
			keyword: keywordPrefix + m.keywordSuffix,
			remark:  fmt.Sprintf("has %s, %s of %s", human.Count(size, m.unit), relation, human.Number(limit)),
			values:  func() []*jsondoc.Value { return m.resize(size) },
		})
	}

	if allowed.Min > 0 && allowed.Min <= m.largest {
		try("min", "below the minimum", allowed.Min, allowed.Min-1)
	}
	if allowed.Max <= m.largest {
		try("max", "above the maximum", allowed.Max, allowed.Max+1)
	}
}

func (b *breaker) breakText(n node) {
	text := n.value.Str()
	b.breakSize(n, n.shape.Length(), measure{
		keywordSuffix: "Length",
		unit:          "character",
		largest:       maxCharacters,
		resize:        func(length int) []*jsondoc.Value { return b.textsOfLength(n.shape, text, length) },
	})

	if patterns := n.shape.Patterns(); len(patterns) > 0 {
		n.path += strings.Join(patterns, " ")
		b.try(n, attempt{
			keyword:    "pattern",
			remark:     "which breaks the pattern",
			showsValue: true,
			values:     these(corrupt(text)...),
		})

		// An agent may match only the start.
		longer := jsondoc.NewString(resize(text, len([]rune(text))+1)[1])
		b.try(n, attempt{
			keyword:    "pattern",
			remark:     "which goes on after the pattern",
			showsValue: true,
			isOptional: true,
			values:     these(longer, jsondoc.NewString(text+"!")),
		})
	}

	format := n.shape.Format()
	if schema.FormatExample(format) == "" {
		return
	}

	// A pattern may imply the format, and a validator may not know it.
	b.try(n, attempt{
		keyword:    "format",
		remark:     "which is not a valid " + format,
		showsValue: true,
		isOptional: len(n.shape.Patterns()) > 0,
		values:     these(slices.Insert(corrupt(text), 0, jsondoc.NewString("not valid ("))...),
	})

	if _, isDate := leadingDate(text); isDate {
		b.try(n, attempt{
			keyword:    "format",
			remark:     "a day that does not exist",
			showsValue: true,
			isOptional: true,
			values:     these(jsondoc.NewString(text[:4] + "-02-30" + text[10:])),
		})
	}
}

// corrupt returns variations of a valid text that are likely to break its pattern or format. Some keep its length,
// which may have limits of its own.
func corrupt(valid string) []*jsondoc.Value {
	runes := []rune(valid)
	afterFirst := string(runes[min(len(runes), 1):])

	return jsondoc.NewStrings(
		"!"+afterFirst,
		strings.Repeat("!", len(runes)),
		valid+"!",
		strings.Repeat("a", len(runes)),
		strings.Repeat("0", len(runes)),
		strings.Repeat("Z", len(runes)),
		" ",
		"",
	).Items()
}

// breakNot sends what a schema rules out with "not".
func (b *breaker) breakNot(n node) {
	for i, ruledOut := range n.shape.Values("not") {
		shape := b.schema.ShapeOf(ruledOut)
		n.path += strconv.Itoa(i)

		b.try(n, attempt{
			keyword: "not",
			remark:  "is what the schema rules out",
			values: func() []*jsondoc.Value {
				if n.value.Kind() != jsondoc.Object {
					return []*jsondoc.Value{cmp.Or(b.plausible(shape, n.name), n.value)}
				}

				// A field's value must pass its own subschema, and the one under "not" too.
				object := n.value
				for _, name := range shape.Names() {
					field := n.shape.Property(name).AndExact(shape.Property(name).Nodes()...)
					object = object.With(name, b.plausible(field, name))
				}

				return []*jsondoc.Value{object}
			},
		})
	}
}
